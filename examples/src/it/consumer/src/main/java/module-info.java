module app {
  requires dev.kiln;
  requires java.desktop;

  // For its kernel.
  opens app to
      dev.kiln;
}
