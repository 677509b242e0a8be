/** Kiln beside its peers, in one run. */
@NullMarked
package dev.kiln.bench;

import org.jspecify.annotations.NullMarked;
