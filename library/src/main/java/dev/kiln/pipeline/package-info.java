/** Stages on one or more devices, with several items in flight. */
@NullMarked
package dev.kiln.pipeline;

import org.jspecify.annotations.NullMarked;
