/**
 * Arrays with shapes, and NumPy's operations on them. Start at {@link dev.kiln.array.NdArray}.
 *
 * <table class="striped">
 * <caption>NumPy's names</caption>
 * <tr><th>NumPy<th>Kiln
 * <tr><td>{@code a.shape}, {@code a.ndim}, {@code a.size}, {@code a.dtype}<td>{@code shape()},
 * {@code rank()}, {@code size()}, {@code type()}
 * <tr><td>{@code a[i, j]}, {@code a.item()}<td>{@code get(i, j)}, {@code get()}
 * <tr><td>{@code a[:, j]}, {@code a[1:9:2]}, {@code a[::-1]}, {@code a[:, None]}<td>{@code at(1,
 * j)}, {@code slice(0, 1, 9, 2)}, {@code flip(0)}, {@code newAxis(1)}
 * <tr><td>{@code a[...] = b}<td>{@code assign(b)}, {@code fill(number)}
 * <tr><td>{@code a.T}, {@code transpose}, {@code moveaxis}, {@code reshape}, {@code
 * broadcast_to}<td>{@code transpose()}, {@code transpose(axes...)}, {@code moveAxis}, {@code
 * reshape}, {@code broadcastTo}
 * <tr><td>{@code astype}, {@code copy}, {@code ascontiguousarray}<td>{@code astype}, {@code copy},
 * {@code dense}
 * <tr><td>{@code arange}, {@code concatenate}, {@code stack}, {@code take}, {@code
 * take_along_axis}<td>{@code range}, {@code concatenate}, {@code stack}, {@code take}, {@code
 * takeAlong}
 * <tr><td>{@code +}, {@code -}, {@code *}, {@code /}, {@code //}, {@code %}, {@code **}, {@code
 * -a}<td>{@code plus}, {@code minus}, {@code times}, {@code dividedBy}, {@code floorDividedBy},
 * {@code mod}, {@code pow}, {@code negated}
 * <tr><td>{@code <}, {@code <=}, {@code >}, {@code >=}, {@code ==}, {@code !=}<td>{@code
 * lessThan}, {@code atMost}, {@code greaterThan}, {@code atLeast}, {@code equalTo}, {@code
 * notEqualTo}
 * <tr><td>{@code &}, {@code |}, {@code ^}, {@code logical_not}, {@code isnan}<td>{@code and},
 * {@code or}, {@code xor}, {@code not}, {@code isNaN}
 * <tr><td>{@code where(c, a, b)}<td>{@code c.choose(a, b)}
 * <tr><td>{@code minimum}, {@code maximum}, {@code clip}, {@code abs}, {@code sqrt}, {@code exp},
 * {@code log}, {@code sin}, {@code floor} and the like<td>The same, or {@code Math}'s name, as in
 * {@code asin}
 * <tr><td>{@code a.real}, {@code a.imag}, {@code conj}, {@code a + 1j * b}<td>{@code real()},
 * {@code imaginary()}, {@code conjugate()}, {@code NdArray.complex(a, b)}
 * <tr><td>{@code sum}, {@code prod}, {@code mean}, {@code min}, {@code max}<td>{@code sum}, {@code
 * product}, {@code mean}, {@code min}, {@code max}, each with any axes, or none for all
 * <tr><td>{@code var}, {@code var(ddof=1)}, {@code std}<td>{@code variance}, {@code
 * sampleVariance}, {@code standardDeviation}
 * <tr><td>{@code a.max(1, keepdims=True)}<td>{@code a.max(1).newAxis(1)}
 * <tr><td>{@code argmin}, {@code argmax}, {@code cumsum}<td>{@code argMin}, {@code argMax}, {@code
 * cumulativeSum}
 * <tr><td>{@code sort}, {@code argsort(kind='stable')}<td>{@code sort}, {@code argSort}
 * <tr><td>{@code a @ b}, {@code convolve(a, b, 'same')}<td>{@code matmul}, {@code convolve(b,
 * Overlap.SAME)}
 * <tr><td>{@code fft.fft}, {@code fft.ifft}, {@code fft.fftn(a, axes=(0, 1))}<td>{@code fft()},
 * {@code inverseFft()}, {@code fft(0, 1)}
 * <tr><td>{@code fft.rfft}, {@code fft.irfft(a, n)}<td>{@code realFft()}, {@code
 * inverseRealFft(n)}, each also with axes
 * <tr><td>{@code median}, {@code quantile}, {@code partition} and {@code argpartition} for the
 * greatest k<td>{@code median}, {@code quantile}, {@code quantiles}, {@code greatest}, {@code
 * argGreatest}
 * <tr><td>{@code bincount(keys, a, groups)}, {@code minimum.at}, {@code add.reduceat}<td>{@code
 * a.sumBy(keys, groups)}, {@code a.groupBy(keys, groups).reduce(...)}
 * <tr><td>{@code unique}, {@code unique_counts}, {@code searchsorted}, and with {@code
 * side='right'}<td>{@code unique}, {@code uniqueCounts}, {@code searchSorted}, {@code
 * searchSortedRight}
 * <tr><td>{@code default_rng(seed)} with {@code random}, {@code standard_normal}, {@code
 * integers}<td>{@code Philox.of(seed)} with {@code uniform}, {@code normal}, {@code integers}
 * </table>
 *
 * <table class="striped">
 * <caption>Differences from NumPy</caption>
 * <tr><th>Case<th>In Kiln
 * <tr><td>Conditions<td>There is no boolean type. They are {@code UCHAR}s of 0 and 1, so the sum
 * of one is a {@code ULONG}
 * <tr><td>A floating value outside an integer type<td>Stops at the type's limit, and NaN becomes 0
 * <tr><td>Sums, means and variances<td>Are gathered as doubles, which is more exact. On one
 * engine, a call repeats bit for bit
 * <tr><td>A {@code LONG} compared with a {@code ULONG}<td>Both are rounded to doubles first
 * <tr><td>Complex elements<td>Have {@code plus}, {@code minus}, {@code times}, {@code dividedBy},
 * {@code abs}, sums, means, {@code matmul} and transforms, but no other functions
 * </table>
 *
 * <p>A quantile lies on the straight line between the two nearest elements, and is NaN if there is
 * a NaN or no element. Among the greatest few, NaN is the greatest of all, and of equals the
 * earlier comes first.
 */
@NullMarked
package dev.kiln.array;

import org.jspecify.annotations.NullMarked;
