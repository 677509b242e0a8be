package dev.kiln.tune;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The valid configurations, each known by a number whose digits are its values' positions. */
final class Space {
  static final long MAX_COMBINATIONS = 10_000_000;

  private final List<String> names;
  private final List<List<String>> values;
  private final int[] strides;

  /** In rising order, so the first values come first if they are valid. */
  final int[] points;

  Space(Map<String, List<String>> parameters, Predicate<Configuration> valid) {
    names = List.copyOf(parameters.keySet());
    values = new ArrayList<>(parameters.values());
    strides = new int[names.size()];
    long combinations = 1;
    for (int i = 0; i < strides.length; i++) {
      strides[i] = (int) combinations;
      combinations *= values.get(i).size();
      if (combinations > MAX_COMBINATIONS) {
        throw new IllegalArgumentException(
            "the parameters have more than the limit of " + MAX_COMBINATIONS + " combinations");
      }
    }
    points =
        IntStream.range(0, (int) combinations)
            .filter(point -> valid.test(configuration(point)))
            .toArray();
  }

  Configuration configuration(int point) {
    Map<String, String> chosen = new LinkedHashMap<>();
    for (int i = 0; i < strides.length; i++) {
      chosen.put(names.get(i), values.get(i).get(position(point, i)));
    }
    return new Configuration(chosen);
  }

  private int position(int point, int parameter) {
    return point / strides[parameter] % values.get(parameter).size();
  }

  /**
   * Numbers that place a point, such that near ones tend to be alike: each value's logarithm if its
   * parameter is all whole numbers, else its position. The sums and differences of pairs follow,
   * since it is mostly products and ratios, such as a group's size, that decide a kernel's speed.
   */
  float[] features(int point) {
    int count = strides.length;
    float[] features = new float[count * count];
    for (int i = 0; i < count; i++) {
      String value = values.get(i).get(position(point, i));
      boolean whole =
          value.length() < 19
              && !value.isEmpty()
              && value.chars().allMatch(c -> c >= '0' && c <= '9');
      features[i] =
          whole
              ? (float) Math.log(Math.max(0.5, (double) Long.parseLong(value)))
              : position(point, i);
    }
    int next = count;
    for (int i = 0; i < count; i++) {
      for (int j = 0; j < i; j++) {
        features[next++] = features[i] + features[j];
        features[next++] = features[i] - features[j];
      }
    }
    return features;
  }

  @Override
  public String toString() {
    return names + "=" + values;
  }
}
