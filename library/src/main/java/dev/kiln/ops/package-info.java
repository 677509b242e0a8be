/** Fused array operations that run on OpenCL and on Java. Start at {@link dev.kiln.ops.Ops}. */
@NullMarked
package dev.kiln.ops;

import org.jspecify.annotations.NullMarked;
