package dev.kiln.source;

import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleReader;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A resource of a class's module or loader. One inside an archive is read once. One in a folder, as
 * during development, is tracked like any other file.
 */
final class ResourceLocation implements Location {
  private final Class<?> owner;
  private final String name;
  private volatile boolean missingForGood;

  private ResourceLocation(Class<?> owner, String path) {
    // Archives do not understand "." and "..".
    var parts = new ArrayDeque<String>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..") && !parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    this.owner = owner;
    this.name = String.join("/", parts);
  }

  static ResourceLocation of(Class<?> owner, String name) {
    String folder = name.startsWith("/") ? "" : owner.getPackageName().replace('.', '/');
    return new ResourceLocation(owner, folder + "/" + name);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Location child(String path) {
    return new ResourceLocation(owner, name + "/" + path);
  }

  @Override
  public Location sibling(String path) {
    return child("../" + path);
  }

  @Override
  public @Nullable SourceFile read(@Nullable SourceFile previous) {
    if (missingForGood) {
      return null;
    }
    if (previous != null) {
      Path file = previous.path();
      return file == null ? previous : new FileLocation(file).read(previous);
    }
    try {
      URL url = find(name);
      if (url == null) {
        missingForGood = onlyArchives();
        return null;
      }
      if (isFile(url)) {
        return new FileLocation(Path.of(url.toURI())).read(null);
      }
      URLConnection connection = url.openConnection();
      connection.setUseCaches(false); // the JDK's cache keeps a jar open, even once it is replaced
      try (InputStream in = connection.getInputStream()) {
        return new SourceFile(name, this, null, SourceFile.readText(name, in));
      }
    } catch (IOException | URISyntaxException e) {
      throw new SourceException(name + ": cannot be read: " + e, e);
    }
  }

  /** Whether the owner's resources include no folder, in which a new one could appear. */
  private boolean onlyArchives() throws IOException {
    ClassLoader loader = owner.getClassLoader();
    return !isFile(find(owner.getName().replace('.', '/') + ".class"))
        && (loader == null || !isFile(loader.getResource("")));
  }

  private static boolean isFile(@Nullable URL url) {
    return url != null && url.getProtocol().equals("file");
  }

  private @Nullable URL find(String resource) throws IOException {
    URL url = owner.getResource("/" + resource);
    Module module = owner.getModule();
    if (url != null || module.getLayer() == null) {
      return url;
    }
    // The owner named this resource, so it need not also open the package to Kiln.
    var resolved = module.getLayer().configuration().findModule(module.getName()).orElseThrow();
    try (ModuleReader reader = resolved.reference().open()) {
      Optional<URI> found = reader.find(resource);
      return found.isPresent() ? found.get().toURL() : null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceLocation that && owner == that.owner && name.equals(that.name);
  }

  @Override
  public int hashCode() {
    return 31 * owner.hashCode() + name.hashCode();
  }
}
