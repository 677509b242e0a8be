package dev.kiln.internal.cl;

import java.lang.foreign.MemorySegment;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The OpenCL functions of one platform, each looked up on first use.
 *
 * <p>A function's presence proves nothing: loaders export every name and jump through a null
 * pointer where the driver lacks it. Callers compare {@link Call#since} with the version that the
 * platform reports.
 */
public final class Driver {
  /** Makes calls on a table's behalf. */
  public interface Detour {
    /** Makes one call, and returns its result. */
    long call(Call call, long[] arguments);
  }

  private final Function<Call, MemorySegment> lookup;
  private final @Nullable MemorySegment[] functions = new MemorySegment[Call.values().length];
  private final boolean serial;
  private final @Nullable Detour detour;

  Driver(Function<Call, MemorySegment> lookup, boolean serial) {
    this(lookup, serial, null);
  }

  private Driver(Function<Call, MemorySegment> lookup, boolean serial, @Nullable Detour detour) {
    this.lookup = lookup;
    this.serial = serial || detour != null;
    this.detour = detour;
  }

  /** A table for one platform; if {@code serial}, one thread at a time enters the driver. */
  public Driver forPlatform(boolean serial) {
    return new Driver(lookup, serial, detour);
  }

  /** A table that hands all of its calls to the detour. */
  public Driver through(Detour by) {
    return new Driver(lookup, serial, by);
  }

  // Racing threads store equal, immutable values.
  @SuppressWarnings("EnumOrdinal") // An EnumMap is not safe to race on.
  private MemorySegment function(Call call) {
    MemorySegment function = functions[call.ordinal()];
    if (function == null) {
      function = lookup.apply(call);
      functions[call.ordinal()] = function;
    }
    return function;
  }

  /** Calls with any number of arguments. */
  public long call(Call call, long... arguments) {
    if (detour != null) {
      return detour.call(call, arguments);
    }
    if (serial) {
      synchronized (Driver.class) {
        return Native.call(function(call), arguments);
      }
    }
    return Native.call(function(call), arguments);
  }

  /** Calls with up to four arguments and no allocation, for a function that returns a status. */
  public int call4(Call call, long a, long b, long c, long d) {
    return (int)
        (serial ? call(call, a, b, c, d) : Native.call9(function(call), a, b, c, d, 0, 0, 0, 0, 0));
  }

  /** Calls with up to nine arguments and no allocation, for a function that returns a status. */
  public int call9(
      Call call, long a, long b, long c, long d, long e, long f, long g, long h, long i) {
    return (int)
        (serial
            ? call(call, a, b, c, d, e, f, g, h, i)
            : Native.call9(function(call), a, b, c, d, e, f, g, h, i));
  }
}
