/**
 * Fused array operations that run on OpenCL and on Java. Start at {@link dev.kiln.ops.Ops}.
 *
 * <table class="striped">
 * <caption>Rules on every engine</caption>
 * <tr><th>Case<th>Result
 * <tr><td>A whole number that you give<td>must fit the type exactly. For an unsigned type, Java's
 * type of the same width gives the bits
 * <tr><td>A floating number that you give<td>rounds to the nearest. It is refused for an integer
 * type, and if it would become infinite
 * <tr><td>Integer overflow<td>wraps. {@code sum} and {@code dot} widen to 64 bits first; scans do
 * not
 * <tr><td>Integer {@code x / 0}, {@code x % 0}<td>0 and {@code x}. The least value over -1 is
 * itself, with remainder 0
 * <tr><td>Shift count<td>taken modulo the type's width
 * <tr><td>Floating to integer<td>rounds toward zero and stops at the type's limits; NaN gives 0
 * <tr><td>Floating {@code +}, {@code -}, {@code *}<td>IEEE 754, never fused; use {@code fma} for
 * that
 * <tr><td>Floating division, {@code sqrt}<td>correctly rounded in Java and where the device can;
 * else to OpenCL's accuracy
 * <tr><td>Other functions, denormals<td>as the engine has them. {@code pow} follows C, where a
 * power of 1 is always 1
 * <tr><td>Comparisons<td>false with NaN; -0 equals 0
 * <tr><td>{@code min}, {@code max}, {@code argMin}, {@code argMax}<td>NaN wins; -0 is below 0; the
 * first position of equals
 * <tr><td>Floating {@code sum}<td>within a small factor of pairwise summation's error bound; never
 * -0
 * <tr><td>Floating scans<td>grouped as suits the engine, with no such bound
 * <tr><td>Repeating a call<td>gives the same bits on the same engine, with data in the same form.
 * Name the engine to be sure of it
 * <tr><td>Sorting floats<td>as {@code Arrays.sort}: -0 before 0, NaN last, and NaNs in an order
 * given by their bits
 * <tr><td>No elements<td>sum and count 0, the identity for {@code reduce}, position -1; {@code
 * min} and {@code max} throw {@code NoSuchElementException}
 * <tr><td>Histogram over a range<td>the counts of {@code numpy.histogram(values, bins, (low,
 * high))}: a bin has its lower edge, and the last has {@code high} too
 * <tr><td>Scatter to one position twice<td>the last value wins
 * <tr><td>Position outside a table or output<td>{@code IndexOutOfBoundsException}, before anything
 * is written. The check is one more pass
 * </table>
 *
 * <p>Descriptions that differ only in their numbers share one compiled loop. That holds for up to
 * 64 numbers, where an integer divisor counts as four, but not for the number of bins.
 *
 * <p>The position of an NIO buffer stays. Vectors of three lanes have a fourth slot as padding, so
 * view a buffer of those with {@code as} first. A slice that does not start at the device's {@code
 * baseAlignment} is copied on the device, a piece at a time. An input is copied whole if the output
 * overlaps it in a way that the operation cannot work in place.
 */
@NullMarked
package dev.kiln.ops;

import org.jspecify.annotations.NullMarked;
