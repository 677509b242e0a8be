package dev.kiln.source;

/**
 * A directive whose operand the host cannot work out. That is not yet an error: the driver may skip
 * it, or understand it.
 */
final class Undecidable extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String reason;

  Undecidable(String reason) {
    super(reason, null, false, false);
    this.reason = reason;
  }
}
