/** {@code kiln run}: arguments from text and files, one launch, and its results. */
@NullMarked
package dev.kiln.cli.run;

import org.jspecify.annotations.NullMarked;
