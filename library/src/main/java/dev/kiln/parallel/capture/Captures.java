package dev.kiln.parallel.capture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The paths that a translation reads at each call. The first is the body itself. A translation
 * holds for other numbers and arrays, but only for the classes and pinned values that it was made
 * for.
 */
public final class Captures {
  private final List<Path> paths = new ArrayList<>();

  public int size() {
    return paths.size();
  }

  /** The value of each path for a body, or null if the translation does not hold for it. */
  public @Nullable Object @Nullable [] read(Object body) {
    @Nullable Object[] values = new Object[paths.size()];
    var identities = new IdentityHashMap<Object, Integer>(0);
    for (int i = 0; i < values.length; i++) {
      Path path = paths.get(i);
      values[i] = i == 0 ? body : path.read(values, identities);
      if (!path.fits(values[i])) {
        return null;
      }
    }
    return values;
  }

  /** Whether a body has the very values that were read from an earlier one. */
  public boolean areStill(Object body, @Nullable Object[] values) {
    boolean same = paths.getFirst().fits(body);
    for (int i = 1; i < values.length && same; i++) {
      same = paths.get(i).isStill(body, values);
    }
    return same;
  }

  /** A captured number, character or boolean as a word of the IR. A missing one is 0. */
  public static long word(@Nullable Object value) {
    if (value instanceof Float || value instanceof Double) {
      return Double.doubleToRawLongBits(((Number) value).doubleValue());
    }
    if (value instanceof Number number) {
      return number.longValue();
    }
    return value instanceof Character letter ? letter : Boolean.TRUE.equals(value) ? 1 : 0;
  }

  /** Finds paths in the body that is being translated. Only it holds on to that body's data. */
  public static final class Sample {
    public final Captures captures = new Captures();
    public final Path root;
    private final Map<List<Object>, Path> known = new HashMap<>();
    private final IdentityHashMap<Object, Integer> identities = new IdentityHashMap<>();
    private @Nullable Object[] values = new Object[16];

    public Sample(Object body) {
      root = new Path(0, null, Object.class, Property.UNBOXED);
      root.classes.add(body.getClass());
      captures.paths.add(root);
      values[0] = body;
    }

    /** The path to a part of those of the parent's objects that have exactly the owner's class. */
    public Path path(@Nullable Path parent, Class<?> owner, Object part) {
      var path = new Path(captures.size(), parent, owner, part);
      Path earlier = known.get(path.key);
      if (earlier != null) {
        return earlier;
      }
      if (path.number == values.length) {
        values = Arrays.copyOf(values, 2 * values.length);
      }
      values[path.number] = path.read(values, identities);
      known.put(path.key, path);
      captures.paths.add(path);
      return path;
    }

    public Path path(int number) {
      return captures.paths.get(number);
    }

    /**
     * The classes of a path's objects, with null first. The translation then holds only for them.
     */
    public List<Class<?>> classes(Path path) {
      if (path.classes.isEmpty()) {
        Object value = values[path.number];
        @Nullable Object[] rows =
            path.plural
                ? (@Nullable Object[]) Objects.requireNonNull(value)
                : new @Nullable Object[] {value};
        for (Object row : rows) {
          if (!path.classes.contains(Path.classOf(row))) {
            path.classes.add(row == null ? 0 : path.classes.size(), Path.classOf(row));
          }
        }
        if (rows.length == 0) {
          path.classes.add(Path.NULL);
        }
      }
      return path.classes;
    }

    /** One of a path's objects that has this class. */
    public Object example(Path path, Class<?> type) {
      Object value = Objects.requireNonNull(values[path.number]);
      for (Object row : path.plural ? (@Nullable Object[]) value : new Object[0]) {
        if (row != null && row.getClass().equals(type)) {
          return row;
        }
      }
      return value;
    }

    /** The word of a number. The translation then holds only for that number. */
    public long pin(Path path) {
      path.pinned = values[path.number];
      return word(path.pinned);
    }
  }
}
