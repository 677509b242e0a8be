package dev.kiln.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites the logs of all drivers into one form. */
final class BuildLog {
  private static final int MAX_EXCERPT = 200;

  /** Compiled only once a log has something to say. */
  private static final class Forms {
    private static final String SEVERITY = "(?:(fatal error|error|warning|note|remark): )?";

    /** PoCL puts the severity first, and adds where a macro was spelled. */
    static final Pattern MESSAGE =
        Pattern.compile(
            SEVERITY
                + "(\\S.*?):(\\d{1,9}):(\\d{1,9})(?: <Spelling=.{0,1000}?>)?: "
                + SEVERITY
                + "(.*)",
            Pattern.DOTALL);

    static final Pattern CARET = Pattern.compile("[\\s|~]*+\\^[\\s~]*+");

    static final Pattern NOISE =
        Pattern.compile(
            String.join(
                "|",
                "(Compilation|Linking|Device build) (started|done|failed)",
                "Options used by backend compiler:.*",
                "Kernel [\"<].*[\">] was (not|successfully) vectorized.*",
                "Done\\.",
                "remark: <unknown>:0:0: .*",
                "Error executing LLVM compilation action\\.",
                "Device .* failed to build the program(, log:)?",
                "(\\d+ warnings? and )?\\d+ (error|warning)s? generated\\.",
                ".*is a kernel, so overriding noinline attribute.*"),
            Pattern.DOTALL);
  }

  private final LineMap map;
  private final List<String> out = new ArrayList<>();
  private final Set<String> seen = new HashSet<>();

  /** Whether the last message was a repeat, whose notes are then repeats too. */
  private boolean repeating;

  private BuildLog(LineMap map) {
    this.map = map;
  }

  static String explain(String log, LineMap map) {
    String text = log.replace("\0", "");
    return text.isBlank() ? "" : new BuildLog(map).rewrite(text.lines().toList());
  }

  private String rewrite(List<String> lines) {
    boolean excerpted = false;
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).stripTrailing();
      boolean aboveCaret = i + 1 < lines.size() && Forms.CARET.matcher(lines.get(i + 1)).matches();
      if (line.isEmpty() || Forms.NOISE.matcher(line).matches()) {
        continue;
      }
      if (excerpted
          && (aboveCaret || line.charAt(0) <= ' ' || Forms.CARET.matcher(line).matches())) {
        continue; // the driver's own excerpt
      }
      Matcher message = Forms.MESSAGE.matcher(line);
      if (message.matches()) {
        excerpted = add(message);
      } else {
        excerpted = false;
        if (out.isEmpty() || !out.getLast().equals(line)) {
          out.add(line);
        }
      }
    }
    return String.join("\n", out);
  }

  /** Returns whether the driver's excerpt of this message is unwanted. */
  private boolean add(Matcher message) {
    String severity = message.group(message.group(1) != null ? 1 : 5);
    int line = Integer.parseInt(message.group(3));
    int column = Integer.parseInt(message.group(4));
    LineMap.Place place = map.find(message.group(2), line);
    if (place == null) {
      place = new LineMap.Place(message.group(2), line, null);
    }
    String position = place.name() + ":" + place.line() + ":" + column;
    String heading =
        position + ": " + (severity == null ? "note" : severity) + ": " + message.group(6);
    if (severity != null && !severity.equals("note")) {
      repeating = !seen.add(heading);
    }
    if (!repeating) {
      out.add(heading);
      if (place.text() != null) {
        addExcerpt(place.text(), column);
      }
    }
    return repeating || place.text() != null;
  }

  /** Columns count bytes. Tabs are kept, so the caret lines up whatever their width. */
  private void addExcerpt(String text, int column) {
    byte[] bytes = text.getBytes(UTF_8);
    int caret = new String(bytes, 0, Math.clamp(column - 1L, 0, bytes.length), UTF_8).length();
    caret = Math.min(caret, text.length());
    int from = text.length() <= MAX_EXCERPT ? 0 : Math.max(0, caret - MAX_EXCERPT / 2);
    out.add(text.substring(from, Math.min(text.length(), from + MAX_EXCERPT)));
    var marker = new StringBuilder();
    text.substring(from, caret).codePoints().forEach(c -> marker.append(c == '\t' ? '\t' : ' '));
    out.add(marker + "^");
  }
}
