package dev.kiln;

/** Something that can run work: an OpenCL {@link Device}, or plain Java. */
public sealed interface Engine permits Device, JavaEngine {
  /** Plain Java on this machine's cores. It needs no driver. */
  Engine JAVA = new JavaEngine();

  /** A name to show to people. */
  String name();
}
