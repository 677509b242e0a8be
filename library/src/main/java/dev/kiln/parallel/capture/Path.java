package dev.kiln.parallel.capture;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A way from the body, or from a static field, to something that the body uses. A path that passes
 * through an array of objects is <em>plural</em>: its value is an {@code Object[]}, with one row
 * for each of those objects.
 */
public final class Path {
  /** Stands for null among {@link #classes}. */
  public static final Class<?> NULL = Void.class;

  public final int number;
  public final boolean plural;

  /** Equal for the same path in another attempt to translate the body. */
  public final List<Object> key = new ArrayList<>();

  /** The classes that its objects may have. It is empty for numbers. */
  public final List<Class<?>> classes = new ArrayList<>();

  /** The value that the translation was made for, if it was made for one. */
  @Nullable Object pinned;

  private final @Nullable Path parent;

  /** The class of the parent's objects that have this part. */
  private final Class<?> owner;

  /** A field, a property, or the position of a lambda's captured value. */
  private final Object part;

  Path(int number, @Nullable Path parent, Class<?> owner, Object part) {
    this.number = number;
    this.parent = parent;
    this.owner = owner;
    this.part = part;
    plural = part == Property.ELEMENTS || (parent != null && parent.plural);
    key.addAll(parent == null ? List.of() : parent.key);
    key.add(owner);
    key.add(part);
  }

  public boolean hasSeveralArrayTypes() {
    int found = 0;
    for (Class<?> type : classes) {
      found += type.isArray() ? 1 : 0;
    }
    return found > 1;
  }

  /** Its value, given those of the paths before it. */
  @Nullable Object read(@Nullable Object[] values, Map<Object, Integer> identities) {
    if (parent == null) {
      return partOf(null, identities);
    }
    Object source = values[parent.number];
    if (!parent.plural) {
      return partOf(source, identities);
    }
    @Nullable Object[] rows = (@Nullable Object[]) Objects.requireNonNull(source);
    if (part == Property.ELEMENTS || part == Property.STARTS) {
      return flatten(rows);
    }
    @Nullable Object[] column = new Object[rows.length];
    for (int i = 0; i < rows.length; i++) {
      if (part == Property.CLASS) {
        column[i] = parent.classes.indexOf(classOf(rows[i]));
      } else if (owner.equals(classOf(rows[i]))) {
        column[i] = partOf(rows[i], identities);
      }
    }
    return column;
  }

  /** The elements of many arrays, or where each one's start. An array that repeats counts once. */
  private @Nullable Object[] flatten(@Nullable Object[] rows) {
    List<@Nullable Object> elements = new ArrayList<>();
    var starts = new IdentityHashMap<Object, Integer>();
    @Nullable Object[] column = new Object[rows.length];
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] instanceof Object[] array && owner.equals(array.getClass())) {
        if (starts.putIfAbsent(array, elements.size()) == null) {
          elements.addAll(Arrays.asList(array));
        }
        column[i] = starts.get(array);
      }
    }
    return part == Property.STARTS ? column : elements.toArray();
  }

  private @Nullable Object partOf(@Nullable Object object, Map<Object, Integer> identities) {
    if (part instanceof Field field) {
      try {
        return field.get(object);
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e); // It was made accessible.
      }
    }
    Objects.requireNonNull(object);
    if (part instanceof Integer position) {
      return Lambdas.serialized(object).getCapturedArg(position);
    }
    if (part == Property.IDENTITY) {
      identities.putIfAbsent(object, identities.size());
      return identities.get(object);
    }
    return ((Property) part).of(object);
  }

  /** Whether it would read as it did, if all before it do. This allocates nothing. */
  @SuppressWarnings("ReferenceEquality") // Objects stand for themselves.
  boolean isStill(Object body, @Nullable Object[] values) {
    if (!(part instanceof Field field) || plural) {
      return !plural && part instanceof Property; // A property of one object never changes.
    }
    Object source = parent == null ? null : parent.number == 0 ? body : values[parent.number];
    Class<?> type = field.getType();
    try {
      if (!type.isPrimitive() || type == boolean.class) {
        return field.get(source) == values[number];
      }
      boolean isFloating = type == float.class || type == double.class;
      return Captures.word(values[number])
          == (isFloating
              ? Double.doubleToRawLongBits(field.getDouble(source))
              : field.getLong(source));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether the translation holds for this value. */
  boolean fits(@Nullable Object value) {
    if (pinned != null) {
      return pinned.equals(value);
    }
    if (!plural || classes.isEmpty()) {
      return classes.isEmpty() || classes.getFirst().equals(classOf(value));
    }
    for (Object row : (@Nullable Object[]) Objects.requireNonNull(value)) {
      if (!classes.contains(classOf(row))) {
        return false;
      }
    }
    return true;
  }

  static Class<?> classOf(@Nullable Object value) {
    return value == null ? NULL : value.getClass();
  }
}
