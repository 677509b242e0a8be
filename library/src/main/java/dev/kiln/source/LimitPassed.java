package dev.kiln.source;

/** Ends an expansion that has grown too far. {@link Expander} adds the file and line. */
final class LimitPassed extends RuntimeException {
  private static final long serialVersionUID = 1;

  LimitPassed(String what, long limit) {
    super(what + " the limit of " + limit, null, false, false);
  }
}
