package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

/** Asks for a device's image formats, which OpenCL tells only through a context. */
final class ImageFormats {
  private ImageFormats() {}

  static Set<ImageFormat> read(Device device, int dimensions, Access access) {
    if (dimensions != 2 && dimensions != 3) {
      throw new IllegalArgumentException("images have 2 or 3 dimensions, not " + dimensions);
    }
    if (device.capabilities().images().isEmpty()) {
      return Set.of();
    }
    long kind = dimensions == 2 ? Cl.MEM_OBJECT_IMAGE2D : Cl.MEM_OBJECT_IMAGE3D;
    long flags =
        switch (access) {
          case READ -> Cl.MEM_READ_ONLY;
          case WRITE -> Cl.MEM_WRITE_ONLY;
          case READ_WRITE -> Cl.MEM_READ_WRITE;
        };
    try (Context context = Context.open(device);
        Arena arena = Arena.ofConfined()) {
      long handle = context.workspace.driverContext.handle();
      MemorySegment count = arena.allocate(JAVA_INT);
      device.call(Call.GET_SUPPORTED_IMAGE_FORMATS, handle, flags, kind, 0, 0, count.address());
      int found = count.get(JAVA_INT, 0);
      if (found == 0) {
        return Set.of();
      }
      MemorySegment pairs = arena.allocate(JAVA_INT, 2L * found);
      device.call(Call.GET_SUPPORTED_IMAGE_FORMATS, handle, flags, kind, found, pairs.address(), 0);
      int[] codes = pairs.toArray(JAVA_INT);
      Set<ImageFormat> formats = new LinkedHashSet<>();
      for (int i = 0; i < codes.length; i += 2) {
        ImageFormat.ofCodes(codes[i], codes[i + 1]).ifPresent(formats::add);
      }
      return Collections.unmodifiableSet(formats);
    }
  }
}
