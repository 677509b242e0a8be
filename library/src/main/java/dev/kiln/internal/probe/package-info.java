/** Tries drivers in child processes, and remembers which of them are safe to load. */
@NullMarked
package dev.kiln.internal.probe;

import org.jspecify.annotations.NullMarked;
