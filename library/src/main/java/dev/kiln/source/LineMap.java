package dev.kiln.source;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Leads from a position in a driver's log to the user's line.
 *
 * <p>A driver that honours {@code #line} reports a label and a line of that file. One that does not
 * reports its own name for the text and a line of the whole text. No label is ever such a name, so
 * the name tells which kind a position is.
 */
final class LineMap implements Serializable {
  private static final long serialVersionUID = 1;

  /** A line as the user knows it, with its text if it has any. */
  record Place(String name, int line, @Nullable String text) {}

  /** Lines that follow a {@code #line}, from {@code start} in the text's body. */
  private record Run(int start, Lines file, int fileLine, Numbering numbering, String label)
      implements Serializable {
    Place at(int distance) {
      int line = fileLine + distance;
      return new Place(numbering.name(), line + numbering.offset(), file.line(line));
    }
  }

  private final List<Run> runs = new ArrayList<>();
  private final Map<String, String> labels = new HashMap<>();
  private final Set<String> usedLabels = new HashSet<>();
  private final boolean fullNames;
  private int prologueLines;
  private int bodyLines;

  /** Labels leave out the folder unless asked, so that a tree's text is the same wherever it is. */
  LineMap(boolean fullNames) {
    this.fullNames = fullNames;
  }

  /** The name to give in {@code #line} for a file. */
  String label(String name) {
    String label = labels.get(name);
    if (label == null) {
      int slash = fullNames ? -1 : Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\'));
      String base = name.substring(slash + 1);
      label = isDriversName(base) || base.isEmpty() ? "./" + base : base;
      while (!usedLabels.add(label)) {
        label = usedLabels.size() + "/" + label;
      }
      labels.put(name, label);
    }
    return label;
  }

  void add(int start, SourceFile file, int fileLine, Numbering numbering) {
    runs.add(new Run(start, file.lines(), fileLine, numbering, label(numbering.name())));
  }

  void finish(int prologueLines, int bodyLines) {
    this.prologueLines = prologueLines;
    this.bodyLines = bodyLines;
  }

  /** The user's line, or null if the position lies elsewhere, as in the driver's own headers. */
  @Nullable Place find(String name, int line) {
    boolean labelled = usedLabels.contains(name);
    if (!labelled && !isDriversName(name)) {
      return null;
    }
    Place beyondItsFile = null;
    int end = bodyLines + 1;
    for (int i = runs.size() - 1; i >= 0; i--) {
      Run run = runs.get(i);
      end = i + 1 < runs.size() && runs.get(i + 1).start > run.start ? runs.get(i + 1).start : end;
      int distance =
          line - (labelled ? run.fileLine + run.numbering.offset() : run.start + prologueLines);
      if (distance >= 0 && (!labelled || run.label.equals(name))) {
        if (distance < end - run.start) {
          return run.at(distance);
        }
        beyondItsFile = beyondItsFile == null ? run.at(distance) : beyondItsFile;
      }
    }
    return beyondItsFile;
  }

  /** NVIDIA's, Apple's, Mesa's and Oclgrind's, PoCL's, and Intel's, which is a counter. */
  private static boolean isDriversName(String name) {
    boolean counter = !name.isEmpty();
    for (int i = 0; counter && i < name.length(); i++) {
      counter = Token.isDigit(name.charAt(i));
    }
    return counter
        || name.equals("<kernel>")
        || name.equals("<program source>")
        || name.equals("input.cl")
        || (name.contains("/tempfile") && name.endsWith(".cl"));
  }
}
