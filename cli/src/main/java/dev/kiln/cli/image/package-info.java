/** Reading and writing image files, with sample values taken as they are stored. */
@NullMarked
package dev.kiln.cli.image;

import org.jspecify.annotations.NullMarked;
