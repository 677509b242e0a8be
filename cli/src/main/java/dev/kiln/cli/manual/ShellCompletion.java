package dev.kiln.cli.manual;

import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** Picocli's completion script, for Bash and Zsh, with values spelt as the help spells them. */
public final class ShellCompletion {
  private static final List<String> DEVICES = List.of("auto", "java", "cpu", "gpu", "accelerator");

  private ShellCompletion() {}

  /** The script for a command, which this changes. */
  public static String of(CommandLine top) {
    addChoices(top.getCommandSpec());
    return AutoComplete.bash(top.getCommandName(), top);
  }

  private static void addChoices(CommandSpec command) {
    for (ArgSpec argument : List.copyOf(command.args())) {
      List<String> choices = choices(argument);
      if (choices.isEmpty()) {
        continue;
      }
      command.remove(argument);
      if (argument instanceof OptionSpec option) {
        command.add(option.toBuilder().completionCandidates(choices).build());
      } else if (argument instanceof PositionalParamSpec parameter) {
        command.add(parameter.toBuilder().completionCandidates(choices).build());
      }
    }
    command.subcommands().values().forEach(child -> addChoices(child.getCommandSpec()));
  }

  /** Picocli would offer an enum's constants in capitals. */
  private static List<String> choices(ArgSpec argument) {
    if (argument instanceof OptionSpec option && option.longestName().endsWith("-device")) {
      return DEVICES;
    }
    String label = argument.paramLabel();
    return label.matches("[a-z-]+(\\|[a-z-]+)+") ? List.of(label.split("\\|", -1)) : List.of();
  }
}
