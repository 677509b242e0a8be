package dev.kiln.source;

import java.io.Serial;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A recipe for a program's text: where it starts, where its headers are, its defines and its build
 * options. Immutable and safe to share between threads; each method that changes something returns
 * a new source.
 *
 * <p>Files are read by {@link #expand()}, not before, and every call sees them as they then are.
 *
 * <p>Serializing expands the source, so that the copy needs no files, and builds and reports errors
 * as this one does. Defines added to the copy cannot change which headers it has. The serialized
 * form suits only the same version of Kiln.
 *
 * <p>Includes mean what they do to a C preprocessor, with guards, {@code #pragma once}, recursion,
 * computed names, {@code #include_next}, {@code __has_include} and {@code #line}. Four things are
 * not supported:
 *
 * <ul>
 *   <li>A header name computed from a driver's macro other than {@code __OPENCL_VERSION__} and
 *       {@code __OPENCL_C_VERSION__}. Choose the header with {@code #if} instead.
 *   <li>A header's include guard that is predefined through a driver's environment variable. Use
 *       {@code define}.
 *   <li>A header name from a macro that has several definitions and is restored by a {@code
 *       _Pragma("pop_macro(...)")} amid code or inside another macro. Put the pragma on a line of
 *       its own.
 *   <li>An include spelled with trigraphs.
 * </ul>
 *
 * <table class="striped">
 * <caption>Limits on a source</caption>
 * <tr><th>Limit on<th>Value
 * <tr><td>one file, and the expanded text<td>64 MiB
 * <tr><td>nesting of includes, and of macro arguments in a directive<td>200
 * <tr><td>includes in one program<td>100,000
 * <tr><td>directives in one program, with a header's counted at each include<td>1,000,000
 * <tr><td>tokens that macros make in the directives that decide includes; a long token counts as
 * several<td>1,000,000
 * <tr><td>tests of driver macros on which one include depends<td>1,500
 * <tr><td>steps to combine such tests<td>1,000,000
 * <tr><td>ways in which driver macros can vary one computed include<td>256
 * </table>
 */
public final class Source implements Serializable {
  private static final long serialVersionUID = 1;

  private record Shipped(
      String name, String text, LineMap lines, boolean selfContained, List<String> options)
      implements Serializable {
    @Serial
    private Object readResolve() {
      var source = of(name, text).options(BuildOptions.parse(options.toArray(new String[0])));
      source.last = new ExpandedText(text, lines, new Lookups(null), selfContained);
      return source;
    }
  }

  private final Recipe recipe;
  private final BuildOptions options;
  private volatile @Nullable ExpandedText last;

  private Source(Recipe recipe, BuildOptions options) {
    this.recipe = recipe;
    this.options = options;
  }

  private static Source startingAt(Location root) {
    return new Source(new Recipe(root), BuildOptions.NONE);
  }

  /** A program with the given text, called {@code <source>} in messages. */
  public static Source of(String text) {
    return of("<source>", text);
  }

  /** A program with the given text, called {@code name} in messages and by {@code __FILE__}. */
  public static Source of(String name, String text) {
    return startingAt(new TextLocation(name, text));
  }

  /** The program in a UTF-8 file. Quoted includes are looked for beside it first. */
  public static Source file(Path file) {
    return startingAt(new FileLocation(file));
  }

  /**
   * The program in a UTF-8 resource of {@code owner}'s module or class loader. The name is relative
   * to {@code owner}'s package unless it starts with a slash. Quoted includes are looked for beside
   * it first.
   */
  public static Source resource(Class<?> owner, String name) {
    return startingAt(ResourceLocation.of(owner, name));
  }

  /** Also looks for headers in {@code folder}, after the folders already given. */
  public Source includeFolder(Path folder) {
    return new Source(recipe.including(new FileLocation(folder)), options);
  }

  /** Also looks for headers in a folder of resources, named as for {@link #resource}. */
  public Source includeResources(Class<?> owner, String folder) {
    return new Source(recipe.including(ResourceLocation.of(owner, folder)), options);
  }

  /** Defines a macro as {@code 1}, as {@code -D name} does. */
  public Source define(String name) {
    return define(name, "1");
  }

  /**
   * Defines a macro as a piece of program text, replacing an earlier define of that name.
   *
   * @param name an identifier, with parameters if the macro takes any, as in {@code SQUARE(x)}
   * @throws SourceException if the name is not of that form, or the text would not stay on its line
   */
  public Source define(String name, String replacement) {
    return new Source(recipe.defining(name, replacement), options);
  }

  /** Defines an integer constant, an {@code int} if it fits and otherwise a {@code long}. */
  public Source define(String name, long value) {
    return define(name, Literals.of(value));
  }

  /** Defines a {@code float} constant with exactly this value. */
  public Source define(String name, float value) {
    return define(name, Literals.of(value));
  }

  /** Defines a {@code double} constant with exactly this value. */
  public Source define(String name, double value) {
    return define(name, Literals.of(value));
  }

  /** Defines a macro as {@code 1} or {@code 0}, to be tested by {@code #if}. */
  public Source define(String name, boolean value) {
    return define(name, value ? "1" : "0");
  }

  /** Defines a string literal that holds {@code text}, whatever characters that has. */
  public Source defineString(String name, String text) {
    return define(name, Literals.quote(text));
  }

  /** Replaces the build options. */
  public Source options(BuildOptions options) {
    var source = new Source(recipe, Objects.requireNonNull(options, "options"));
    source.last = last;
    return source;
  }

  /** The build options. */
  public BuildOptions options() {
    return options;
  }

  /** What messages call the main text. */
  public String name() {
    return recipe.root().name();
  }

  /**
   * Returns the text for a driver, as the files now stand. While none has changed, this costs one
   * status call per file.
   *
   * @throws SourceException if a file that is surely needed is missing or unreadable, if comments
   *     or conditionals are left open, or if a limit of size or nesting is passed
   */
  public Expansion expand() {
    List<String> extras = options.extras();
    boolean tracked = true;
    for (int i = 0; i < extras.size(); i++) {
      tracked &= RawOptions.isTracked(extras.get(i));
    }
    return new Expansion(current(), tracked);
  }

  /**
   * Returns this source with its files as they now stand. It never reads a file again, so headers
   * that this source does not reach are missing from it, whatever is defined later.
   *
   * @throws SourceException as {@link #expand()} does
   */
  public Source snapshot() {
    return new Source(recipe.frozenAt(current().lookups), options);
  }

  private ExpandedText current() {
    ExpandedText known = last;
    if (known == null || !known.lookups.areUnchanged()) {
      known = recipe.expand();
      last = known;
    }
    return known;
  }

  @Serial
  private Object writeReplace() {
    ExpandedText now = current();
    return new Shipped(name(), now.text, now.lines, now.selfContained, options.arguments());
  }

  /** Sources are equal if they name the same text, folders, defines and options. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Source source
        && recipe.equals(source.recipe)
        && options.equals(source.options);
  }

  @Override
  public int hashCode() {
    return 31 * recipe.hashCode() + options.hashCode();
  }

  @Override
  public String toString() {
    return name();
  }
}
