package dev.kiln;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.kiln.internal.cl.Call;
import dev.kiln.internal.cl.Cl;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.InstalledDrivers;
import dev.kiln.internal.cl.Loader;
import dev.kiln.internal.cl.Query;
import dev.kiln.internal.cl.SignalGuard;
import dev.kiln.internal.cl.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** One search for devices, with the reasons for what it did not find. */
final class Discovery {
  private final List<Device> devices = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();

  Discovery(Map<String, String> environment) {
    if ("off".equalsIgnoreCase(environment.get("KILN_OPENCL"))) {
      notes.add("KILN_OPENCL is off");
    } else if (ValueLayout.ADDRESS.byteSize() != Long.BYTES) {
      notes.add("OpenCL needs a 64-bit JVM");
    } else {
      try {
        search(environment);
      } catch (IllegalCallerException denied) {
        notes.add(
            "native access is denied: start Java with --enable-native-access=" + moduleName());
      }
    }
  }

  List<Device> devices() {
    return List.copyOf(devices);
  }

  List<String> notes() {
    return List.copyOf(notes);
  }

  private static String moduleName() {
    Module module = Discovery.class.getModule();
    return module.isNamed() ? module.getName() : "ALL-UNNAMED";
  }

  private void search(Map<String, String> environment) {
    String chosen = environment.getOrDefault("KILN_OPENCL_LOADER", "");
    List<String> names =
        chosen.isEmpty() ? Loader.names(System.getProperty("os.name")) : List.of(chosen);
    Driver loader = Loader.open(names).orElse(null);
    if (loader == null) {
      notes.add("no OpenCL loader was found (looked for " + String.join(", ", names) + ")");
      return;
    }
    SignalGuard.protectAgainst(InstalledDrivers.libraries(environment));
    for (long handle : list(loader, "the OpenCL loader has no platform", Call.GET_PLATFORM_IDS)) {
      var platform = new Platform(loader, handle);
      String empty = "platform " + platform + " has no device";
      for (long device :
          list(platform.driver, empty, Call.GET_DEVICE_IDS, handle, Cl.DEVICE_TYPE_ALL)) {
        var info = new Query(platform.driver, Call.GET_DEVICE_INFO, device);
        devices.add(new Device(platform, device, CapabilityReader.read(info, Overrides.NONE)));
      }
    }
  }

  /** Asks for the number of handles and then for them; notes {@code empty} if there are none. */
  private long[] list(Driver driver, String empty, Call call, long... subject) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      long[] arguments = Arrays.copyOf(subject, subject.length + 3);
      arguments[subject.length + 2] = count.address();
      int status = (int) driver.call(call, arguments);
      SignalGuard.restore();
      int found = count.get(JAVA_INT, 0);
      if (status == Cl.SUCCESS && found > 0) {
        MemorySegment handles = arena.allocate(JAVA_LONG, found);
        arguments[subject.length] = found;
        arguments[subject.length + 1] = handles.address();
        status = (int) driver.call(call, arguments);
        if (status == Cl.SUCCESS) {
          return handles.toArray(JAVA_LONG);
        }
      }
      boolean normal =
          status == Cl.SUCCESS
              || status == Cl.DEVICE_NOT_FOUND
              || status == Cl.PLATFORM_NOT_FOUND_KHR;
      notes.add(
          normal ? empty : empty + " (" + call.symbol() + " gave " + Status.name(status) + ")");
      return new long[0];
    }
  }
}
