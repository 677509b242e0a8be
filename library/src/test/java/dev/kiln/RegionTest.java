package dev.kiln;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RegionTest {
  private static final Type<int[]> INT4 = Type.INT.vector(4);

  /** A region with what it should hold. */
  private static final class Model {
    final Region<int[]> region;
    final int[] values;

    Model(Region<int[]> region, Random random) {
      this.region = region;
      values = random.ints(4 * region.length()).toArray();
      region.write(values);
    }

    /** The places in {@link #values} of a box, in packed order. */
    int[] places(int[] at, int[] size) {
      int[] places = new int[4 * size[0] * size[1] * size[2]];
      for (int i = 0; i < places.length; i++) {
        int x = at[0] + i / 4 % size[0];
        int y = at[1] + i / 4 / size[0] % size[1];
        int z = at[2] + i / 4 / size[0] / size[1];
        places[i] = (int) (4 * ((z * region.height() + y) * region.width() + x)) + i % 4;
      }
      return places;
    }

    int[] corner(int[] size, Random random) {
      return new int[] {
        random.nextInt((int) region.width() - size[0] + 1),
        random.nextInt((int) region.height() - size[1] + 1),
        random.nextInt((int) region.depth() - size[2] + 1)
      };
    }

    Region<int[]> part(int[] at, int[] size) {
      return region.part(at[0], at[1], at[2], size[0], size[1], size[2]);
    }
  }

  @OnEachVariant
  void randomCopiesAmongBuffersAndImagesMatchAModel(Device device) {
    var random = new Random(5);
    try (var context = Context.open(device)) {
      List<Model> models =
          List.of(
              new Model(context.allocate(INT4, 7 * 5 * 3).planes(7, 5), random),
              new Model(context.allocate(INT4, 200).slice(11, 6 * 6 * 4).planes(6, 6), random),
              new Model(context.allocateImage(INT4, ImageShape.of(5, 6, 3)), random),
              new Model(context.allocateImage(INT4, ImageShape.of(8, 5, 4)), random));
      for (int step = 0; step < 100; step++) {
        Model from = models.get(random.nextInt(4));
        Model to = models.get(random.nextInt(4));
        int[] size = {random.nextInt(6), 1 + random.nextInt(5), 1 + random.nextInt(3)};
        int[] start = from.corner(size, random);
        int[] end = to.corner(size, random);
        int[] moved = from.places(start, size);
        for (int i = 0; i < moved.length; i++) {
          moved[i] = from.values[moved[i]];
        }
        assertThat(from.part(start, size).toArray()).as("step %d", step).isEqualTo(moved);
        from.part(start, size).copyTo(to.part(end, size));
        int[] places = to.places(end, size);
        for (int i = 0; i < moved.length; i++) {
          to.values[places[i]] = moved[i];
        }
        assertThat(to.region.toArray()).as("step %d", step).isEqualTo(to.values);
      }
    }
  }

  @OnEachVariant
  void largePartsAreWrittenAndRead(Device device) {
    var random = new Random(6);
    try (var context = Context.open(device)) {
      for (Region<int[]> whole :
          List.of(
              context.allocate(INT4, 30_000).slice(7, 101 * 93 * 3).planes(101, 93),
              context.allocateImage(INT4, ImageShape.of(101, 93)))) {
        var model = new Model(whole, random);
        for (int width : new int[] {3, 77, 101}) {
          int[] size = {width, 80, (int) Math.min(2, whole.depth())};
          int[] at = model.corner(size, random);
          int[] places = model.places(at, size);
          int[] values = random.ints(places.length).toArray();
          model.part(at, size).write(values);
          for (int i = 0; i < places.length; i++) {
            model.values[places[i]] = values[i];
          }
          assertThat(model.part(at, size).toArray()).isEqualTo(values);
          assertThat(whole.toArray()).isEqualTo(model.values);
        }
      }
    }
  }

  @Test
  void rectanglesOfRowsAreWrittenAndChecked() {
    try (var context = Context.open(Drivers.device())) {
      Buffer<int[]> buffer = context.allocate(Type.INT, 12);
      Region<int[]> rows = buffer.rows(4);
      rows.part(1, 1, 3, 2).part(1, 0, 2, 2).write(new int[] {1, 2, 3, 4});
      assertThat(buffer.toArray()).containsExactly(0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4);
      assertThatIndexOutOfBoundsException().isThrownBy(() -> rows.part(3, 0, 2, 1));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> buffer.rows(5))
          .withMessageContaining("rows of 5");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rows.part(0, 0, 2, 2).write(new int[3]))
          .withMessageContainingAll("12 bytes", "16");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> rows.part(0, 0, 2, 1).copyTo(rows.part(0, 0, 1, 2)));
    }
  }
}
