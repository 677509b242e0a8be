/** Searching for a kernel's fastest work-group size and compile-time parameters. */
@NullMarked
package dev.kiln.tune;

import org.jspecify.annotations.NullMarked;
