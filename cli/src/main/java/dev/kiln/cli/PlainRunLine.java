package dev.kiln.cli;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the usual forms of a {@code kiln run} line without picocli, whose reflection takes as long
 * as all the rest of a small job. It reports nothing: any other option, and any mistake, is left
 * for picocli to deal with.
 */
final class PlainRunLine {
  private final RunCommand command = new RunCommand();
  private final Set<String> seen = new HashSet<>();

  private PlainRunLine() {}

  /** The command with its options set, or null if the line is not plainly one. */
  static @Nullable RunCommand parse(String... args) {
    try {
      var line = new PlainRunLine();
      return args.length > 0 && args[0].equals("run") && line.read(args) ? line.command : null;
    } catch (InvalidPathException e) {
      return null;
    }
  }

  private boolean read(String[] args) {
    List<String> words = new ArrayList<>();
    for (int i = 1; i < args.length; i++) {
      String arg = args[i];
      int equals = arg.indexOf('=');
      boolean known;
      if (!arg.startsWith("-")) {
        known = words.add(arg);
      } else if (arg.equals("--json")) {
        command.json = true;
        known = seen.add(arg);
      } else if (arg.startsWith("--") && equals > 0) {
        known = set(arg.substring(0, equals), arg.substring(equals + 1));
      } else if (!arg.startsWith("--") && arg.length() > 2) {
        known = equals != 2 && set(arg.substring(0, 2), arg.substring(2));
      } else {
        known = i + 1 < args.length && set(arg, args[++i]);
      }
      if (!known) {
        return false;
      }
    }
    if (words.size() < 2 || !seen.contains("--global")) {
      return false;
    }
    command.job.file = Path.of(words.get(0));
    command.job.name = words.get(1);
    command.job.arguments.addAll(words.subList(2, words.size()));
    return true;
  }

  private boolean set(String option, String value) {
    if (value.isEmpty() || (value.startsWith("-") && !option.equals("--option"))) {
      return false;
    }
    switch (option) {
      case "-I" -> command.flags.folders.add(Path.of(value));
      case "-D" -> command.flags.defines.add(value);
      case "--option" -> command.flags.options.add(value);
      case "--image" -> command.job.formats.add(value);
      case "--print" -> command.prints.add(value);
      case "--save" -> command.saves.add(value);
      default -> {
        return seen.add(option) && setOnce(option, value);
      }
    }
    return true;
  }

  private boolean setOnce(String option, String value) {
    switch (option) {
      case "--global" -> command.job.global = value;
      case "--local" -> command.job.local = value;
      case "--offset" -> command.job.offset = value;
      case "--device" -> command.device.spec = value;
      default -> {
        return false;
      }
    }
    return true;
  }
}
