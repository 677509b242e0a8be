/** The parts of {@code kiln tune}. */
@NullMarked
package dev.kiln.cli.tune;

import org.jspecify.annotations.NullMarked;
