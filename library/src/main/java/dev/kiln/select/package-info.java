/** Choosing a device. */
@NullMarked
package dev.kiln.select;

import org.jspecify.annotations.NullMarked;
