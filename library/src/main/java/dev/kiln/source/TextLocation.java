package dev.kiln.source;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Text given as a string. It lies in no folder. */
record TextLocation(String name, String text) implements Location {
  TextLocation {
    Objects.requireNonNull(name, "name");
    Objects.requireNonNull(text, "text");
  }

  @Override
  public @Nullable Location child(String path) {
    return null;
  }

  @Override
  public @Nullable Location sibling(String path) {
    return null;
  }

  @Override
  public SourceFile read(@Nullable SourceFile previous) {
    return previous != null ? previous : new SourceFile(name, this, null, text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TextLocation that && name.equals(that.name) && text.equals(that.text);
  }

  @Override
  public int hashCode() {
    return 31 * name.hashCode() + text.hashCode();
  }
}
