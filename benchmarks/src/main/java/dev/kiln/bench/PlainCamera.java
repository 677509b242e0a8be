package dev.kiln.bench;

import dev.kiln.source.Source;
import dev.kiln.vision.FrameFormat;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;

/** The camera pipeline as it is usually written: two kernels, one frame at a time. */
final class PlainCamera {
  private static final long[] GROUP = {8, 4};

  private final Jocl cl;
  private final cl_mem frame;
  private final cl_mem total;
  private final cl_kernel halve;
  private final cl_kernel count;
  private final long[] range;

  PlainCamera(Jocl cl, FrameFormat format) {
    this.cl = cl;
    FrameFormat half = format.halved();
    String source = Source.resource(PlainCamera.class, "plain-camera.cl").expand().text();
    frame = cl.buffer(format.byteSize());
    total = cl.buffer(Long.BYTES);
    cl_mem halved = cl.buffer(half.byteSize());
    halve = cl.kernel(source, "halve", frame, halved, format.width(), format.height());
    count = cl.kernel(source, "count", halved, total, half.width(), half.height());
    range =
        new long[] {
          Math.ceilDiv(half.width(), GROUP[0]) * GROUP[0],
          Math.ceilDiv(half.height(), GROUP[1]) * GROUP[1]
        };
  }

  long count(byte[] pixels) {
    long[] result = new long[1];
    cl.write(frame, Pointer.to(pixels), pixels.length);
    CL.clEnqueueFillBuffer(
        cl.queue, total, Pointer.to(result), Long.BYTES, 0, Long.BYTES, 0, null, null);
    CL.clEnqueueNDRangeKernel(cl.queue, halve, 2, null, range, GROUP, 0, null, null);
    CL.clEnqueueNDRangeKernel(cl.queue, count, 2, null, range, GROUP, 0, null, null);
    cl.read(total, Pointer.to(result), Long.BYTES);
    return result[0];
  }
}
