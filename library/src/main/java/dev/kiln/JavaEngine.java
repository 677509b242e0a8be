package dev.kiln;

/** The type of {@link Engine#JAVA}. */
final class JavaEngine implements Engine {
  @Override
  public String name() {
    return "Java";
  }

  @Override
  public String toString() {
    return name();
  }
}
