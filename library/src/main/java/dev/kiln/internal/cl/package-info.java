/** OpenCL calls through the foreign function API. Nothing here checks arguments. */
@NullMarked
package dev.kiln.internal.cl;

import org.jspecify.annotations.NullMarked;
