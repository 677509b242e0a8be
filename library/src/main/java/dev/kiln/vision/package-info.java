/** The camera pipeline: halve each frame and count its red pixels. */
@NullMarked
package dev.kiln.vision;

import org.jspecify.annotations.NullMarked;
