package dev.kiln;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Status;

/** A driver refused or failed a call. */
public sealed class OpenClException extends RuntimeException
    permits BuildException, DeviceLostException {
  /** What NVIDIA's driver returns once a kernel has faulted. */
  private static final int NVIDIA_FAULT = -9999;

  final Call call;
  private final int code;
  private final transient Device device;

  OpenClException(String message, Call call, int code, Device device) {
    super(message);
    this.call = call;
    this.code = code;
    this.device = device;
  }

  static OpenClException of(Call call, int code, Device device) {
    String message = call.symbol() + " failed with " + Status.name(code) + " on " + device;
    boolean waiting = call == Call.WAIT_FOR_EVENTS || call == Call.FINISH || call == Call.FLUSH;
    boolean lost =
        switch (code) {
          case Cl.DEVICE_NOT_AVAILABLE, NVIDIA_FAULT -> true;
          case Cl.OUT_OF_RESOURCES,
              Cl.INVALID_COMMAND_QUEUE,
              Cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ->
              waiting;
          default -> false;
        };
    if (!lost) {
      return new OpenClException(message, call, code, device);
    }
    DriverContext.retireAllOn(device);
    return new DeviceLostException(
        message + ": the device failed or was reset, as when a kernel goes out of bounds",
        call,
        code,
        device);
  }

  /** The OpenCL function, such as {@code clCreateBuffer}. */
  public String call() {
    return call.symbol();
  }

  /** The status that it returned. */
  public int code() {
    return code;
  }

  /** The device that it was called for. */
  public Device device() {
    return device;
  }

  /** The same failure for a later caller, with a stack trace of its own. */
  OpenClException again() {
    var again =
        new DeviceLostException("the context failed earlier: " + getMessage(), call, code, device);
    again.initCause(this);
    return again;
  }

  boolean isOutOfMemory() {
    return code == Cl.MEM_OBJECT_ALLOCATION_FAILURE
        || code == Cl.OUT_OF_RESOURCES
        || code == Cl.OUT_OF_HOST_MEMORY;
  }
}
