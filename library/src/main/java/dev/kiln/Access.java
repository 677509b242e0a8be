package dev.kiln;

/** What the user of some memory does with it. */
public enum Access {
  /** Reads only. */
  READ,
  /** Overwrites all of it; the earlier contents need not be there. */
  WRITE,
  /** Reads and writes. */
  READ_WRITE
}
