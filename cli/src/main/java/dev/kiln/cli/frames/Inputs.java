package dev.kiln.cli.frames;

import dev.kiln.cli.image.ImageKind;
import dev.kiln.cli.image.ImageSize;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Progress;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.PixelFormat;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out what each argument of {@code kiln frames} is, before any frame is read. */
public final class Inputs {
  private static final Map<String, PixelFormat> LAYOUTS =
      Map.of("rgba", PixelFormat.RGBA, "bgra", PixelFormat.BGRA, "rgb", PixelFormat.RGB);
  private static final Set<String> VIDEO =
      Set.of(
          "mp4", "m4v", "mov", "mkv", "webm", "avi", "ts", "mts", "m2ts", "mpg", "mpeg", "flv",
          "wmv", "ogv", "3gp", "gif", "webp", "h264", "264", "h265", "265", "hevc", "mjpeg", "mjpg",
          "y4m", "ivf", "mxf", "nut", "dv");

  private final List<Path> files = new ArrayList<>();
  private final List<FrameSource> sources = new ArrayList<>();
  private final @Nullable ImageSize rawSize;
  private final PixelFormat layout;

  /**
   * Expands folders and classifies files.
   *
   * @param arguments files, folders, and {@code -} for {@code standardInput}
   * @param rawSize the size of raw frames, if the user gave it
   * @param rawLayout their layout, if the user gave it
   * @throws CommandFailure if a folder has no frames, or raw frames are not described
   */
  public Inputs(
      List<Path> arguments,
      ReadableByteChannel standardInput,
      @Nullable ImageSize rawSize,
      @Nullable PixelFormat rawLayout) {
    this.rawSize = rawSize;
    for (Path argument : arguments) {
      boolean isFolder = !isStandardInput(argument) && Files.isDirectory(argument);
      files.addAll(isFolder ? list(argument) : List.of(argument));
    }
    layout = rawLayout != null ? rawLayout : layoutFromNames(files);
    var images = new ArrayList<Path>();
    for (Path file : files) {
      FrameSource source =
          isStandardInput(file)
              ? new StandardInputSource(standardInput, requireRawSize("standard input"))
              : sourceUnlessImage(file);
      if (source == null) {
        images.add(file);
      } else {
        addImages(images);
        sources.add(source);
      }
    }
    addImages(images);
  }

  private void addImages(List<Path> images) {
    if (!images.isEmpty()) {
      sources.add(new ImageSource(List.copyOf(images)));
      images.clear();
    }
  }

  private List<Path> list(Path folder) {
    var found = new ArrayList<Path>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        String extension = extension(entry);
        boolean holdsFrames =
            ImageKind.isImageExtension(extension) || (rawSize != null && isRaw(extension));
        if (holdsFrames && !name(entry).startsWith(".") && !Files.isDirectory(entry)) {
          found.add(entry);
        }
      }
    } catch (IOException e) {
      throw CommandFailure.badInput(folder.toString(), e);
    }
    if (found.isEmpty()) {
      throw CommandFailure.badInput(
          folder + ": the folder has no PNG, JPEG, BMP, TIFF, PPM or PGM files");
    }
    found.sort((a, b) -> NaturalOrder.compare(name(a), name(b)));
    return found;
  }

  private static PixelFormat layoutFromNames(List<Path> files) {
    PixelFormat layout = null;
    for (Path file : files) {
      PixelFormat named = LAYOUTS.get(extension(file));
      if (named != null && layout != null && named != layout) {
        throw CommandFailure.badInput(
            file + ": named as " + named + " after " + layout + " frames; give one --format");
      }
      layout = named != null ? named : layout;
    }
    return layout != null ? layout : PixelFormat.RGBA;
  }

  /** A file that cannot be opened goes with the images, to be reported in its turn. */
  private @Nullable FrameSource sourceUnlessImage(Path file) {
    String extension = extension(file);
    try {
      boolean isStream = !Files.readAttributes(file, BasicFileAttributes.class).isRegularFile();
      if (isStream || isRaw(extension)) {
        return rawSource(file);
      } else if (ImageKind.isImageExtension(extension)) {
        return null;
      } else if (VIDEO.contains(extension)) {
        return new VideoSource(file);
      } else if (rawSize != null) {
        return rawSource(file);
      }
      return ImageKind.of(file).isPresent() ? null : new VideoSource(file);
    } catch (IOException e) {
      return null;
    }
  }

  private RawSource rawSource(Path file) {
    ImageSize size = requireRawSize(file.toString());
    return new RawSource(file, new FrameFormat(size.width(), size.height(), layout));
  }

  private ImageSize requireRawSize(String input) {
    if (rawSize == null) {
      throw CommandFailure.badInput(input + ": raw frames need --size WxH, as in --size 1920x1080");
    }
    return rawSize;
  }

  private static boolean isStandardInput(Path argument) {
    return argument.toString().equals("-");
  }

  private static boolean isRaw(String extension) {
    return extension.equals("raw") || extension.equals("bin") || LAYOUTS.containsKey(extension);
  }

  private static String name(Path file) {
    return String.valueOf(file.getFileName());
  }

  private static String extension(Path file) {
    String name = name(file);
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  List<Path> files() {
    return files;
  }

  List<FrameSource> sources() {
    return sources;
  }

  /** Returns the layout of raw frames, to which images and video are decoded too. */
  PixelFormat layout() {
    return layout;
  }

  boolean isLive() {
    for (FrameSource source : sources) {
      if (source.isLive()) {
        return true;
      }
    }
    return false;
  }

  long expectedFrames() {
    long total = 0;
    for (FrameSource source : sources) {
      long frames = source.expectedFrames();
      if (frames == Progress.UNKNOWN) {
        return Progress.UNKNOWN;
      }
      total += frames;
    }
    return total;
  }
}
