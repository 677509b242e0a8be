/** What every subcommand needs of its process: streams, children and failures. */
@NullMarked
package dev.kiln.cli.io;

import org.jspecify.annotations.NullMarked;
