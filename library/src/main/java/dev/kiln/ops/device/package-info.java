/** The OpenCL engine: generated functions inside tuned kernels. Not exported. */
@NullMarked
package dev.kiln.ops.device;

import org.jspecify.annotations.NullMarked;
