/** The inputs and outputs of {@code kiln frames}. */
@NullMarked
package dev.kiln.cli.frames;

import org.jspecify.annotations.NullMarked;
