package dev.kiln;

/** The kind of a device. */
public enum DeviceType {
  /** A graphics processor. */
  GPU,
  /** A dedicated accelerator that runs OpenCL C. */
  ACCELERATOR,
  /** The host's processor, behind an OpenCL driver. */
  CPU,
  /** Fixed-function hardware, which may have only built-in kernels. */
  CUSTOM,
  /** A slow imitation for debugging, such as Oclgrind. */
  SIMULATOR
}
