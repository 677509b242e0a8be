package dev.kiln;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What a record component is in OpenCL C, where its Java type does not tell.
 *
 * <p>A write of records that meets a null, or a value that does not fit, changes nothing.
 *
 * @see Type#struct
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.RECORD_COMPONENT, ElementType.FIELD, ElementType.METHOD})
public @interface StructField {
  /**
   * A scalar or vector type, such as {@code uint} or {@code float3}.
   *
   * <p>An integer may be held in a Java integer of the same width, as its bits, or in a wider one,
   * as its value. A {@code half} or {@code float} may be held in a wider floating type, and is
   * rounded; a {@code short} holds a half's bits. A vector is held in an array of its lanes, or in
   * a record with a component for each.
   */
  String type() default "";

  /** The number of elements of a fixed array, which is held as a buffer of them would be. */
  int length() default 0;

  /** The field's alignment in bytes, if an attribute changes it; 1 in a packed struct. */
  int alignment() default 0;
}
