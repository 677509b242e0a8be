package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.Query;
import java.util.List;
import java.util.Map;

/** One vendor's OpenCL implementation. Devices of one platform can share a context. */
public final class Platform {
  final Driver driver;
  final long handle;
  private final String name;
  private final String vendor;
  private final String versionText;
  private final Version version;
  private final boolean embeddedProfile;
  private final List<String> extensions;
  private final Map<String, String> extensionVersions;

  Platform(Driver loader, long handle) {
    var info = new Query(loader, Call.GET_PLATFORM_INFO, handle);
    this.handle = handle;
    this.name = info.text(Cl.PLATFORM_NAME).orElse("");
    this.vendor = info.text(Cl.PLATFORM_VENDOR).orElse("");
    this.versionText = info.text(Cl.PLATFORM_VERSION).orElse("");
    this.version = Version.parse(versionText);
    this.embeddedProfile =
        info.text(Cl.PLATFORM_PROFILE).orElse("").strip().equals("EMBEDDED_PROFILE");
    this.extensions = Answers.words(info, Cl.PLATFORM_EXTENSIONS, " ");
    this.extensionVersions =
        version.atLeast(3, 0)
            ? Answers.versionsByName(info, Cl.PLATFORM_EXTENSIONS_WITH_VERSION)
            : Map.of();
    // Oclgrind crashes when two threads enter it.
    this.driver = loader.forPlatform(name.equals("Oclgrind"));
  }

  /** The platform's name. */
  public String name() {
    return name;
  }

  /** The platform's vendor. */
  public String vendor() {
    return vendor;
  }

  /** The version string as the driver gives it. */
  public String versionText() {
    return versionText;
  }

  /** The OpenCL version of the platform's functions. */
  public Version version() {
    return version;
  }

  /** Whether it has only the profile for small devices. */
  public boolean embeddedProfile() {
    return embeddedProfile;
  }

  /** The extensions that all of its devices have. */
  public List<String> extensions() {
    return extensions;
  }

  /** The version of each extension, from OpenCL 3.0 on. */
  public Map<String, String> extensionVersions() {
    return extensionVersions;
  }

  @Override
  public String toString() {
    return name;
  }
}
