/** The {@code kiln} command: its entry point, subcommands and shared options. */
@NullMarked
package dev.kiln.cli;

import org.jspecify.annotations.NullMarked;
