package dev.kiln.cli.manual;

import java.util.StringJoiner;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Describes a command in roff. Picocli's own generator gives AsciiDoc, which would need Ruby. */
public final class ManPage {
  private final StringJoiner roff = new StringJoiner("\n");

  private ManPage() {}

  /** The template, with its line {@code @COMMANDS@} replaced by the options and subcommands. */
  public static String of(CommandSpec top, String template) {
    var page = new ManPage();
    page.roff.add(".SH OPTIONS");
    page.arguments(top);
    page.roff.add(".SH COMMANDS");
    page.subcommands(top);
    return template.replace("@COMMANDS@", page.roff.toString());
  }

  private void subcommands(CommandSpec parent) {
    for (CommandLine child : parent.subcommands().values()) {
      CommandSpec command = child.getCommandSpec();
      if (!command.usageMessage().hidden()) {
        roff.add(".SS " + escape(command.qualifiedName())).add(synopsis(command)).add(".PP");
        text(command.usageMessage().description());
        arguments(command);
        subcommands(command);
      }
    }
  }

  private static String synopsis(CommandSpec command) {
    var words = new StringJoiner(" ").add(bold(command.qualifiedName())).add("[options]");
    for (OptionSpec option : command.options()) {
      if (option.required()) {
        words.add(heading(option));
      }
    }
    for (PositionalParamSpec parameter : command.positionalParameters()) {
      if (!parameter.hidden()) {
        String word = heading(parameter) + (parameter.isMultiValue() ? "..." : "");
        words.add(parameter.arity().min() == 0 ? "[" + word + "]" : word);
      }
    }
    return words.toString();
  }

  private void arguments(CommandSpec command) {
    for (ArgSpec argument : command.args()) {
      if (!argument.hidden() && !argument.inherited()) {
        roff.add(".TP").add(heading(argument));
        text(argument.description());
      }
    }
  }

  private static String heading(ArgSpec argument) {
    String value = "\\fI" + escape(argument.paramLabel()) + "\\fR";
    return argument instanceof OptionSpec option
        ? bold(String.join(", ", option.names())) + (option.arity().max() == 0 ? "" : " " + value)
        : value;
  }

  private void text(String[] paragraphs) {
    for (String paragraph : paragraphs) {
      // After the empty glyph, a full stop or a quote cannot start a request.
      paragraph.lines().forEach(line -> roff.add("\\&" + escape(line)));
    }
  }

  private static String bold(String text) {
    return "\\fB" + escape(text) + "\\fR";
  }

  private static String escape(String text) {
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq");
  }
}
