package dev.kiln.ops;

import static dev.kiln.Type.INT;
import static dev.kiln.Type.UCHAR;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kiln.Drivers;
import dev.kiln.Engine;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Lengths that no {@code int} holds. */
@Tag("once")
class LongDataTest {
  private static final long LENGTH = (1L << 31) + 1001;

  @Test
  void positionsAndCountsPassTwoToThe31() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(LENGTH);
      for (Engine engine : List.of(Engine.JAVA, Drivers.device())) {
        bytes.set(JAVA_BYTE, LENGTH - 2, (byte) 7);
        assertThat(Ops.of(UCHAR).histogram(2).on(engine).apply(bytes))
            .containsExactly(LENGTH - 1, 0);
        var where = Ops.of(UCHAR).filter(x -> x.to(INT).equalTo(7)).map(_ -> Ops.index());
        long[] found = new long[2];
        assertThat(where.collect().on(engine).into(found, bytes)).isEqualTo(1);
        assertThat(found).containsExactly(LENGTH - 2, 0);
        Ops.of(UCHAR).scan().on(engine).into(bytes, bytes);
        assertThat(bytes.asSlice(LENGTH - 3).toArray(JAVA_BYTE)).containsExactly(0, 7, 7);
        bytes.set(JAVA_BYTE, LENGTH - 1, (byte) 0);
      }
    }
  }
}
