package dev.kiln;

import java.util.Optional;

/** What the user wants a device to pass for, so as to test for weaker hardware. */
record Overrides(
    Optional<DeviceType> type, Optional<Version> version, Optional<Version> languageVersion) {
  static final Overrides NONE = new Overrides(Optional.empty(), Optional.empty(), Optional.empty());
}
