package dev.kiln.internal.probe;

import java.util.ArrayList;
import java.util.List;

/**
 * How one trial of some drivers went. It is the lines that the child reported, each a {@link Word}
 * and a text, and the last of them says how it ended.
 */
public record Outcome(List<String> lines) {
  private static final int MAX_TEXT = 1000;

  /** What a line tells. The ends come last. */
  public enum Word {
    /** The child begins a step, which has the whole time limit. */
    STEP,
    /** The lines that follow are about this library. */
    LIBRARY,
    /** The library is no driver that can be loaded. */
    UNLOADABLE,
    /** The library has this platform. */
    PLATFORM,
    /** The library has this device. */
    DEVICE,
    /** The library has a GPU. */
    GPU,
    /** This device was spared the self-test, since a GPU has passed it. */
    SPARED,
    /** The end: all is well. */
    PASSED,
    /** The end: a self-test gave a wrong result. */
    WRONG,
    /** The end: a call failed, perhaps for a passing reason such as a busy device. */
    FAILED,
    /** The end: the child died. */
    CRASHED,
    /** The end: something else killed the child, such as a lack of memory. */
    KILLED,
    /** The end: a step passed the time limit. */
    HUNG,
    /** The end: there was no child, so nothing is known. */
    UNTRIED;

    /** A line with this word. */
    public String line(String text) {
      String shortened = text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) : text;
      return name() + ' ' + shortened.replace('\n', ' ').replace('\r', ' ');
    }

    boolean begins(String line) {
      return line.startsWith(name() + ' ');
    }

    String textOf(String line) {
      return line.substring(name().length() + 1);
    }
  }

  static Outcome untried(String reason) {
    return new Outcome(List.of(Word.UNTRIED.line(reason)));
  }

  /** How it ended. */
  public Word end() {
    for (Word word : Word.values()) {
      if (word.compareTo(Word.PASSED) >= 0 && word.begins(lines.getLast())) {
        return word;
      }
    }
    return Word.UNTRIED;
  }

  /** The text of the last line. */
  public String detail() {
    return lines.getLast().substring(lines.getLast().indexOf(' ') + 1);
  }

  /** Whether the drivers must not be loaded. */
  public boolean isBad() {
    return end() != Word.PASSED && end() != Word.UNTRIED;
  }

  /** Whether some device was left to be tested at its first use. */
  boolean sparedAny() {
    for (String line : lines) {
      if (Word.SPARED.begins(line)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the child reported this. */
  public boolean has(Word word, String text) {
    return lines.contains(word.line(text));
  }

  /** The texts of the lines with this word that are about one library. */
  public List<String> about(String library, Word word) {
    List<String> texts = new ArrayList<>();
    int heading = lines.indexOf(Word.LIBRARY.line(library));
    for (int i = heading + 1; heading >= 0 && i < lines.size(); i++) {
      if (Word.LIBRARY.begins(lines.get(i))) {
        break;
      }
      if (word.begins(lines.get(i))) {
        texts.add(word.textOf(lines.get(i)));
      }
    }
    return texts;
  }
}
