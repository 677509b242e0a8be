package dev.kiln;

/** An OpenCL version, such as 1.2. */
public record Version(int major, int minor) implements Comparable<Version> {
  /** The first {@code major.minor} in a driver's version string; 1.0 if it has none. */
  static Version parse(String text) {
    for (int i = 1; i + 1 < text.length(); i++) {
      int major = Character.digit(text.charAt(i - 1), 10);
      int minor = Character.digit(text.charAt(i + 1), 10);
      if (text.charAt(i) == '.' && major >= 0 && minor >= 0) {
        return new Version(major, minor);
      }
    }
    return new Version(1, 0);
  }

  /** Whether this is that version or a later one. */
  public boolean atLeast(int major, int minor) {
    return this.major != major ? this.major > major : this.minor >= minor;
  }

  @Override
  public int compareTo(Version other) {
    return major != other.major
        ? Integer.compare(major, other.major)
        : Integer.compare(minor, other.minor);
  }

  @Override
  public String toString() {
    return major + "." + minor;
  }
}
