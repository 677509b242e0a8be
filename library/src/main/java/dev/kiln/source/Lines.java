package dev.kiln.source;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file's lines, which are split only when a message quotes one. */
final class Lines implements Serializable {
  private static final long serialVersionUID = 1;

  private final String text;
  private transient volatile @Nullable List<String> split;

  Lines(String text) {
    this.text = text;
  }

  /** The text of a line, counted from 1, or null if there is no such line. */
  @Nullable String line(int number) {
    List<String> known = split;
    if (known == null) {
      known = text.lines().toList();
      split = known;
    }
    return number >= 1 && number <= known.size() ? known.get(number - 1) : null;
  }
}
