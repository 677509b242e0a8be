package dev.kiln.pipeline;

/** An item could not be finished. All items before it were delivered, and none after it. */
public final class PipelineException extends RuntimeException {
  private final long item;

  PipelineException(String where, long item, Throwable cause) {
    super(
        "item "
            + item
            + " failed in "
            + where
            + ": "
            + (cause.getMessage() == null ? cause : cause.getMessage()),
        cause);
    this.item = item;
  }

  /** The item's number. */
  public long item() {
    return item;
  }
}
