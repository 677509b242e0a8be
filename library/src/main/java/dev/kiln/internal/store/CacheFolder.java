package dev.kiln.internal.store;

import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Where the platform keeps caches. */
final class CacheFolder {
  private CacheFolder() {}

  static Path locate(Properties properties, Map<String, String> environment) {
    String chosen = properties.getProperty("kiln.cache.dir", "");
    if (chosen.isEmpty()) {
      chosen = environment.getOrDefault("KILN_CACHE_DIR", "");
    }
    if (!chosen.isEmpty()) {
      return Path.of(chosen).toAbsolutePath();
    }
    String system = properties.getProperty("os.name", "");
    boolean windows = system.startsWith("Windows");
    Path base = Path.of(environment.getOrDefault(windows ? "LOCALAPPDATA" : "XDG_CACHE_HOME", ""));
    if (!base.isAbsolute()) {
      Path home = Path.of(environment.getOrDefault("HOME", ""));
      if (windows || !home.isAbsolute()) {
        home = Path.of(properties.getProperty("user.home", ""));
      }
      if (!home.isAbsolute()) {
        String user = properties.getProperty("user.name", "");
        return Path.of(properties.getProperty("java.io.tmpdir", ""), "kiln-" + user);
      }
      String unixFolder = system.startsWith("Mac") ? "Library/Caches" : ".cache";
      base = home.resolve(windows ? "AppData/Local" : unixFolder);
    }
    return base.resolve("kiln");
  }
}
