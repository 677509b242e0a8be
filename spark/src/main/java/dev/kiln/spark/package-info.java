/**
 * Kiln on Spark's executors: {@link dev.kiln.spark.RowKernel} for kernels, {@link
 * dev.kiln.spark.SparkOps} for array operations and {@link dev.kiln.spark.Camera} for the camera
 * pipeline. Spark does all scheduling.
 */
@NullMarked
package dev.kiln.spark;

import org.jspecify.annotations.NullMarked;
