package dev.kiln.ops;

import dev.kiln.Buffer;
import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Drivers;
import dev.kiln.Engine;
import dev.kiln.Type;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;

/** An engine with a tuning, and the form that data takes there. Open it before use. */
final class Place implements AutoCloseable {
  enum Form {
    ARRAYS,
    SEGMENTS,
    BUFFERS
  }

  static final String ALL = "dev.kiln.ops.Place#all";
  static final String CHAINING = "dev.kiln.ops.Place#chaining";
  static final String ENGINES = "dev.kiln.ops.Place#engines";
  static final String TUNING = "kiln.ops.tuning";

  /** Tiles, runs and pieces so small that a few thousand elements cross all their boundaries. */
  static final String SMALL =
      "piece=4096,resident.piece=8192,run=3,window=4,sort.window=2,chunk=256,stream=16384,sort.narrow=5000,"
          + "map.group=32,map.waves=2,fold.group=32,fold.waves=2,scan.group=64,scan.items=8,"
          + "filter.group=64,filter.items=8,histogram.group=32,sort.group=64,sort.items=2,sort.few.items=2,sort.few.runs=2,sort.waves=2";

  /** The runs on these drivers follow the one on PoCL, which has tested Java. */
  private static final boolean JAVA_IS_DONE =
      System.getenv().getOrDefault("KILN_TEST_DRIVER", "").matches("rusticl|oclgrind");

  private final String name;
  private final boolean java;
  private final Form form;
  private final String tuning;
  private final List<Buffer<?>> buffers = new ArrayList<>();
  private String earlierTuning;
  private Context context;

  private Place(String name, boolean java, Form form, String tuning) {
    this.name = name;
    this.java = java;
    this.form = form;
    this.tuning = tuning;
  }

  static List<Place> engines() {
    var device = new Place("device, buffers", false, Form.BUFFERS, "");
    return JAVA_IS_DONE
        ? List.of(device)
        : List.of(new Place("Java, arrays", true, Form.ARRAYS, ""), device);
  }

  static List<Place> all() {
    List<Place> all = new ArrayList<>(engines());
    if (!JAVA_IS_DONE) {
      all.add(new Place("Java, segments", true, Form.SEGMENTS, ""));
    }
    String platform = Drivers.device().platform().name();
    if (platform.contains("CUDA")) {
      all.add(new Place("large tiles, buffers", false, Form.BUFFERS, "sort.few=0"));
      all.add(
          new Place(
              "small tiles, arrays",
              false,
              Form.ARRAYS,
              "chained=1,sort.chained=3000,ahead=8192,sort.few=1000," + SMALL));
    } else if (!platform.contains("rusticl")) {
      all.add(new Place("small runs, arrays", false, Form.ARRAYS, "family=cpu," + SMALL));
    }
    all.add(new Place("portable, buffers", false, Form.BUFFERS, "family=portable," + SMALL));
    return all;
  }

  /** Also the chained scan and sort at every length, on drivers whose work-groups keep running. */
  static List<Place> chaining() {
    List<Place> all = new ArrayList<>(all());
    String platform = Drivers.device().platform().name();
    if (platform.contains("CUDA")) {
      all.add(
          new Place(
              "chained, buffers", false, Form.BUFFERS, "chained=1,sort.chained=1,ahead=65536"));
    } else if (platform.contains("Portable")) {
      all.add(
          new Place(
              "chained, buffers",
              false,
              Form.BUFFERS,
              "family=portable,chained=1,sort.chained=1," + SMALL));
    }
    return all;
  }

  Place open() {
    earlierTuning = System.getProperty(TUNING, "");
    if (!tuning.isEmpty()) {
      System.setProperty(TUNING, earlierTuning.isEmpty() ? tuning : earlierTuning + "," + tuning);
    }
    context = java ? null : Context.open(Drivers.device());
    return this;
  }

  @Override
  public void close() {
    if (earlierTuning != null) {
      System.setProperty(TUNING, earlierTuning);
    }
    if (context != null) {
      context.close();
    }
  }

  /** Those of the types that are worth a build each; all of them in Java. */
  List<Type<?>> types(Type<?>... onDevices) {
    return Values.TYPES.stream()
        .filter(type -> java || (List.of(onDevices).contains(type) && computes(type)))
        .toList();
  }

  boolean computes(Type<?> type) {
    return java || type != Type.DOUBLE || Drivers.device().capabilities().hasDoubles();
  }

  boolean isJava() {
    return java;
  }

  /** Lengths at and beside the sizes that tiles, chunks and pieces have. */
  List<Integer> sizes() {
    if (!java && Drivers.isSimulator()) {
      return List.of(0, 7, 513, tuning.isEmpty() ? 2051 : 4099);
    }
    int most = tuning.isEmpty() ? 1 << 17 : 1 << 14;
    var sizes = new TreeSet<>(List.of(0, 1, 2, 7, most * 5 + 3));
    List<Integer> tiles = new ArrayList<>(List.of(384, 768, 1280, 1536, 2304, 6144, 8448));
    for (int power = 16; power <= most; power *= 2) {
      tiles.add(power);
    }
    tiles.forEach(tile -> sizes.addAll(List.of(tile - 1, tile, tile + 1)));
    return List.copyOf(sizes);
  }

  /** Runs a check for each length, and frees its buffers. */
  void eachSize(Consumer<Integer> check) {
    for (int size : sizes()) {
      try {
        check.accept(size);
      } catch (AssertionError e) {
        throw new AssertionError("at length " + size + ": " + e.getMessage(), e);
      }
      buffers.forEach(Buffer::close);
      buffers.clear();
    }
  }

  <T extends Operation<T>> T on(T operation) {
    return java ? operation.on(Engine.JAVA) : operation.on(context);
  }

  Device device() {
    return context.device();
  }

  /** The values in this place's form. */
  Object put(Values values) {
    Object array = values.toArray();
    return switch (form) {
      case ARRAYS -> array;
      case SEGMENTS -> {
        // An odd address shows any use of aligned access.
        MemorySegment bytes = Values.memoryOf(values.type(), array);
        yield MemorySegment.ofArray(new byte[(int) bytes.byteSize() + 1])
            .asSlice(1)
            .copyFrom(bytes);
      }
      case BUFFERS -> {
        buffers.add(context.copyOf(values.type(), Values.memoryOf(values.type(), array)));
        yield buffers.getLast();
      }
    };
  }

  /** What is now in something that {@link #put} gave. */
  Values get(Type<?> type, Object data) {
    if (data instanceof MemorySegment memory) {
      Object array = type.newArray(memory.byteSize() / type.byteSize());
      Values.memoryOf(type, array).copyFrom(memory);
      return Values.of(type, array);
    }
    Object array = data instanceof Buffer<?> buffer ? buffer.toArray() : data;
    return Values.of(type, array);
  }

  @Override
  public String toString() {
    return name;
  }
}
