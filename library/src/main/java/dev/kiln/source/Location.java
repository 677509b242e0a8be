package dev.kiln.source;

import org.jspecify.annotations.Nullable;

/** A place where a file or a folder may be. Equal locations have the same name and content. */
sealed interface Location permits TextLocation, FileLocation, ResourceLocation {
  /** What messages and {@code __FILE__} call it. */
  String name();

  /** The place of {@code path} within this folder, or null if there can be no such place. */
  @Nullable Location child(String path);

  /** The place of {@code path} beside this file, or null if there can be no such place. */
  @Nullable Location sibling(String path);

  /**
   * The file as it is now, or null if there is none.
   *
   * @param previous what this returned before, which is returned again if nothing has changed
   * @throws SourceException if the file is there but cannot be read
   */
  @Nullable SourceFile read(@Nullable SourceFile previous);
}
