import org.jspecify.annotations.NullMarked;

/** An OpenCL runtime with no native code of its own. Start at {@link dev.kiln.Context}. */
@NullMarked
module dev.kiln {
  requires static transitive org.jspecify;

  exports dev.kiln;
  exports dev.kiln.source;
}
