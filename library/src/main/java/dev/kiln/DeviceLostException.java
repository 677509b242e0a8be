package dev.kiln;

import dev.kiln.internal.cl.Call;

/** A device failed while it ran queued work. Its contexts and their contents are lost. */
public final class DeviceLostException extends OpenClException {
  DeviceLostException(String message, Call call, int code, Device device) {
    super(message, call, code, device);
  }
}
