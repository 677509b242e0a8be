/** Devices, contexts, memory, programs and launches. */
@NullMarked
package dev.kiln;

import org.jspecify.annotations.NullMarked;
