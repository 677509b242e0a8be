/** The Java engine: generated loops on all cores. Not exported. */
@NullMarked
package dev.kiln.ops.jvm;

import org.jspecify.annotations.NullMarked;
