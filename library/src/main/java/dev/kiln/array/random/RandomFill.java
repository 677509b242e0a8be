package dev.kiln.array.random;

import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.array.memory.Shapes;
import dev.kiln.parallel.Parallel;
import java.util.function.Function;

/**
 * Makes arrays of a stream's numbers, a whole block at a time. The array is a view of those blocks,
 * so that no kernel has to test for its ends.
 *
 * @param place an array that lives where the new one will
 * @param start the index of its first number
 */
public record RandomFill(NdArray place, Draws draws, long start) {
  /** The blocks that one index makes on the JVM, a strip at a time. */
  private static final int STRETCH = 64 * PhiloxStrip.LENGTH;

  public NdArray uniformFloats(long[] shape) {
    return fill(Type.FLOAT, Draws.UNIFORM_FLOAT, shape, NumberWriter.UniformFloats::new);
  }

  public NdArray uniformDoubles(long[] shape) {
    return fill(Type.DOUBLE, Draws.UNIFORM_DOUBLE, shape, NumberWriter.UniformDoubles::new);
  }

  public NdArray normalFloats(long[] shape) {
    return fill(Type.FLOAT, Draws.NORMAL_FLOAT, shape, NumberWriter.NormalFloats::new);
  }

  public NdArray normalDoubles(long[] shape) {
    return fill(Type.DOUBLE, Draws.NORMAL_DOUBLE, shape, NumberWriter.NormalDoubles::new);
  }

  public NdArray integers(int low, int high, long[] shape) {
    return fill(Type.INT, Draws.INTEGER, shape, out -> new NumberWriter.Integers(out, low, high));
  }

  private NdArray fill(
      Type<?> type, int distribution, long[] shape, Function<Object, NumberWriter> into) {
    int inBlock = type.equals(Type.FLOAT) ? 4 : 2;
    long skipped = start % inBlock;
    long end = Math.addExact(skipped, Shapes.size(shape));
    long blocks = Math.ceilDiv(end, inBlock);
    NdArray all = place.newUninitialized(type, blocks * inBlock);
    if (blocks > 0) {
      write(into.apply(all.data()), distribution, start / inBlock, blocks);
    }
    return all.slice(0, skipped, end).reshape(shape);
  }

  private void write(NumberWriter numbers, int distribution, long first, long blocks) {
    Draws of = draws;
    if (place.context().isPresent()) {
      place
          .parallel()
          .forEachLong(
              blocks,
              i -> {
                PhiloxBlock block = of.block(distribution, first + i);
                numbers.put(i, block.first(), block.second());
              });
      return;
    }
    // Fetching the numbers from a device would take longer than making them here.
    Parallel.on(Engine.JAVA)
        .forEachLong(
            Math.ceilDiv(blocks, STRETCH),
            stretch -> {
              long end = Math.min(blocks, (stretch + 1) * STRETCH);
              var strip = new PhiloxStrip((int) Math.min(PhiloxStrip.LENGTH, blocks));
              for (long at = stretch * STRETCH; at < end; at += PhiloxStrip.LENGTH) {
                strip.draw(of, distribution, first + at);
                numbers.putAll(at, strip, (int) Math.min(PhiloxStrip.LENGTH, end - at));
              }
            });
  }
}
