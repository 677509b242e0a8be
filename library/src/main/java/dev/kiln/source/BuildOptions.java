package dev.kiln.source;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An immutable set of compiler options. Sets that mean the same are equal and give the same {@link
 * #arguments()}, so they share a cached program. Defines and include folders belong to {@link
 * Source}.
 *
 * <table class="striped">
 * <caption>The drivers' spellings</caption>
 * <tr><th>{@code Flag}<th>Driver's spelling<th>Refused with
 * <tr><td>{@code SINGLE_PRECISION_CONSTANTS}<td>{@code -cl-single-precision-constant}<td>
 * <tr><td>{@code DENORMALS_ARE_ZERO}<td>{@code -cl-denorms-are-zero}<td>
 * <tr><td>{@code CORRECTLY_ROUNDED_DIVIDE_SQRT}<td>{@code
 * -cl-fp32-correctly-rounded-divide-sqrt}<td>{@code UNSAFE_MATH}, {@code FAST_RELAXED_MATH}
 * <tr><td>{@code NO_OPTIMIZATION}<td>{@code -cl-opt-disable}<td>
 * <tr><td>{@code MAD}<td>{@code -cl-mad-enable}<td>
 * <tr><td>{@code NO_SIGNED_ZEROS}<td>{@code -cl-no-signed-zeros}<td>
 * <tr><td>{@code UNSAFE_MATH}<td>{@code -cl-unsafe-math-optimizations}<td>
 * <tr><td>{@code FINITE_MATH}<td>{@code -cl-finite-math-only}<td>
 * <tr><td>{@code FAST_RELAXED_MATH}<td>{@code -cl-fast-relaxed-math}<td>
 * <tr><td>{@code UNIFORM_WORK_GROUPS}<td>{@code -cl-uniform-work-group-size}<td>
 * <tr><td>{@code NO_WARNINGS}<td>{@code -w}<td>{@code WARNINGS_AS_ERRORS}
 * <tr><td>{@code WARNINGS_AS_ERRORS}<td>{@code -Werror}<td>
 * <tr><td>{@code DEBUG_INFO}<td>{@code -g}<td>
 * </table>
 *
 * <p>A build throws {@code IllegalArgumentException} if the device lacks the language version or
 * {@code CORRECTLY_ROUNDED_DIVIDE_SQRT}, and {@code BuildException} if it refuses a raw option.
 * {@code UNIFORM_WORK_GROUPS} and {@code DEBUG_INFO} are left out where it lacks them. A raw option
 * is one word without quotes or backslashes.
 */
public final class BuildOptions {
  /** No options: the driver's default language, and nothing that changes results. */
  public static final BuildOptions NONE =
      new BuildOptions(null, EnumSet.noneOf(Flag.class), List.of());

  /** A version of OpenCL C. */
  public enum Language {
    CL1_1(1, 1),
    CL1_2(1, 2),
    CL2_0(2, 0),
    CL3_0(3, 0),
    CL3_1(3, 1);

    private final int major;
    private final int minor;

    Language(int major, int minor) {
      this.major = major;
      this.minor = minor;
    }

    /** The number before the dot. */
    public int major() {
      return major;
    }

    /** The number after the dot. */
    public int minor() {
      return minor;
    }

    /** The driver's spelling, such as {@code -cl-std=CL1.2}. */
    public String argument() {
      return "-cl-std=CL" + major + "." + minor;
    }
  }

  /** An option that is on or off. */
  public enum Flag {
    /** Treats {@code 1.0} as a {@code float}. */
    SINGLE_PRECISION_CONSTANTS("-cl-single-precision-constant"),
    /** Lets denormal numbers be flushed to zero. */
    DENORMALS_ARE_ZERO("-cl-denorms-are-zero"),
    /** Rounds {@code float} division and square root correctly. Not every device can. */
    CORRECTLY_ROUNDED_DIVIDE_SQRT("-cl-fp32-correctly-rounded-divide-sqrt"),
    /** Turns optimisation off. */
    NO_OPTIMIZATION("-cl-opt-disable"),
    /** Lets {@code a * b + c} be computed with less accuracy. */
    MAD("-cl-mad-enable"),
    /** Lets the sign of zero be ignored. */
    NO_SIGNED_ZEROS("-cl-no-signed-zeros"),
    /** Allows rewrites that break IEEE 754. Implies {@link #MAD} and {@link #NO_SIGNED_ZEROS}. */
    UNSAFE_MATH("-cl-unsafe-math-optimizations"),
    /** Assumes that no value is infinite or NaN. */
    FINITE_MATH("-cl-finite-math-only"),
    /** Implies {@link #UNSAFE_MATH} and {@link #FINITE_MATH}, and relaxes built-in functions. */
    FAST_RELAXED_MATH("-cl-fast-relaxed-math"),
    /** Requires the local size to divide the global size, as OpenCL C 1.x always does. */
    UNIFORM_WORK_GROUPS("-cl-uniform-work-group-size"),
    /** Suppresses warnings. */
    NO_WARNINGS("-w"),
    /** Fails the build on a warning. */
    WARNINGS_AS_ERRORS("-Werror"),
    /** Generates debug information. */
    DEBUG_INFO("-g");

    private final String argument;

    Flag(String argument) {
      this.argument = argument;
    }

    /** The driver's spelling. */
    public String argument() {
      return argument;
    }

    private boolean implies(Flag other) {
      boolean partOfUnsafe = other == MAD || other == NO_SIGNED_ZEROS;
      return (this == UNSAFE_MATH && partOfUnsafe)
          || (this == FAST_RELAXED_MATH
              && (partOfUnsafe || other == UNSAFE_MATH || other == FINITE_MATH));
    }
  }

  private final @Nullable Language language;
  private final EnumSet<Flag> flags;
  private final List<String> extras;
  private final List<String> arguments;

  private BuildOptions(@Nullable Language language, EnumSet<Flag> flags, List<String> extras) {
    refuseBoth(flags, Flag.NO_WARNINGS, Flag.WARNINGS_AS_ERRORS);
    refuseBoth(flags, Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT, Flag.FAST_RELAXED_MATH);
    refuseBoth(flags, Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT, Flag.UNSAFE_MATH);
    var spelled = new ArrayList<String>();
    if (language != null) {
      spelled.add(language.argument());
    }
    EnumSet<Flag> implied = EnumSet.noneOf(Flag.class);
    for (Flag flag : flags) {
      for (Flag other : Flag.values()) {
        if (flag.implies(other)) {
          implied.add(other);
        }
      }
    }
    for (Flag flag : flags) {
      if (!implied.contains(flag)) {
        spelled.add(flag.argument);
      }
    }
    spelled.addAll(extras);
    implied.addAll(flags);
    this.language = language;
    this.flags = implied;
    this.extras = List.copyOf(extras);
    this.arguments = List.copyOf(spelled);
  }

  /**
   * Returns the given flags.
   *
   * @throws IllegalArgumentException if two contradict each other
   */
  public static BuildOptions of(Flag... flags) {
    return NONE.with(flags);
  }

  /** Returns the options as a driver spells them, one to a string; see {@link #raw}. */
  public static BuildOptions parse(String... options) {
    BuildOptions parsed = NONE;
    for (String option : options) {
      parsed = parsed.raw(option);
    }
    return parsed;
  }

  /**
   * Returns these options and the given flags.
   *
   * @throws IllegalArgumentException if two contradict each other
   */
  public BuildOptions with(Flag... more) {
    EnumSet<Flag> all = flags.clone();
    Collections.addAll(all, more);
    return new BuildOptions(language, all, extras);
  }

  /**
   * Returns these options and a language version.
   *
   * @throws IllegalArgumentException if another version is already chosen
   */
  public BuildOptions with(Language version) {
    if (language != null && language != version) {
      throw contradiction(language.argument(), version.argument());
    }
    return new BuildOptions(version, flags, extras);
  }

  /**
   * Returns these options and one more as the driver spells it, such as {@code -cl-nv-verbose}. A
   * spelling of a {@link Flag} or {@link Language} becomes that.
   *
   * @throws IllegalArgumentException if it is not exactly one option, contradicts another, or is a
   *     define or include option, which belong to {@link Source}
   */
  public BuildOptions raw(String option) {
    String word = option.strip();
    for (Flag flag : Flag.values()) {
      if (flag.argument.equals(word)) {
        return with(flag);
      }
    }
    for (Language version : Language.values()) {
      if (version.argument().equalsIgnoreCase(word)) {
        return with(version);
      }
    }
    RawOptions.check(word);
    // Kiln always asks for argument information itself.
    if (word.equals("-cl-kernel-arg-info")
        || (!extras.isEmpty() && extras.getLast().equals(word))) {
      return this;
    }
    var all = new ArrayList<>(extras);
    all.add(word);
    return new BuildOptions(language, flags, all);
  }

  /** The language version, or empty for the driver's default. */
  public Optional<Language> language() {
    return Optional.ofNullable(language);
  }

  /** Whether the flag is set, or implied by one that is. */
  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  /** The flags that are set or implied. */
  public Set<Flag> flags() {
    return Collections.unmodifiableSet(flags);
  }

  /** The options that have no typed form, in the order given. */
  public List<String> extras() {
    return extras;
  }

  /** The language, the flags that no other implies, then the extras. None holds a space. */
  public List<String> arguments() {
    return arguments;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BuildOptions options && arguments.equals(options.arguments);
  }

  @Override
  public int hashCode() {
    return arguments.hashCode();
  }

  /** The arguments, joined by spaces. */
  @Override
  public String toString() {
    return String.join(" ", arguments);
  }

  private static void refuseBoth(Set<Flag> flags, Flag first, Flag second) {
    if (flags.contains(first) && flags.contains(second)) {
      throw contradiction(first.argument, second.argument);
    }
  }

  private static IllegalArgumentException contradiction(String first, String second) {
    return new IllegalArgumentException(
        "Build options " + first + " and " + second + " contradict each other; choose one");
  }
}
