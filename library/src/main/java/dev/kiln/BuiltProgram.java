package dev.kiln;

import dev.kiln.internal.cl.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** A {@code cl_program} that is ready on one device, shared by the cache and its users. */
final class BuiltProgram {
  final long handle;
  final String rawLog;
  final Map<String, List<Parameter>> signatures;
  private final Device device;
  private final AtomicInteger references = new AtomicInteger(1);

  BuiltProgram(Device device, long handle, String rawLog, Map<String, List<Parameter>> signatures) {
    this.device = device;
    this.handle = handle;
    this.rawLog = rawLog;
    this.signatures = signatures;
  }

  /** Adds a reference; false if the program is already gone. */
  boolean retain() {
    return references.getAndUpdate(count -> count == 0 ? 0 : count + 1) != 0;
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      device.release(Call.RELEASE_PROGRAM, handle);
    }
  }
}
