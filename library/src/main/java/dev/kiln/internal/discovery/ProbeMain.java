package dev.kiln.internal.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.DeviceType;
import dev.kiln.internal.cl.Disposable;
import dev.kiln.internal.cl.Driver;
import dev.kiln.internal.cl.Loader;
import dev.kiln.internal.cl.SignalGuard;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DeviceRules;
import dev.kiln.internal.device.PoclCache;
import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.probe.Request;
import dev.kiln.internal.threads.Threads;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The child process that loads drivers as its parent would, tests them, and reports each step. */
final class ProbeMain {
  private static final long PULSE_MILLIS = 200;

  private final Request request;
  private final List<ClDevice> devices = new ArrayList<>();
  private String step = "";

  private ProbeMain(Request request) {
    this.request = request;
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    var probe = new ProbeMain(Request.read(new DataInputStream(System.in)));
    Disposable.makeThisProcess();
    var _ = Threads.startOnLargeStack("probe", probe::report);
    // Writing fails once the parent is gone. Reading would tell as well, but on Windows a thread
    // that waits for input blocks the start-up code of every library that is loaded meanwhile.
    while (!System.out.checkError()) {
      Thread.sleep(PULSE_MILLIS);
      System.out.write('\n');
    }
    Runtime.getRuntime().halt(0);
  }

  private boolean report() {
    try {
      load();
      Optional<String> wrong = test();
      say(wrong.isPresent() ? Word.WRONG : Word.PASSED, wrong.orElse(""));
    } catch (RuntimeException | Error e) {
      say(Word.FAILED, "failed while " + step + ": " + e.getMessage());
    }
    return true;
  }

  private void load() {
    begin("loading");
    PoclCache.choose(request.libraries(), System.getenv()).apply();
    SignalGuard.protectAgainst(request.libraries());
    Driver loader = Loader.open(request.loaderNames()).orElse(null);
    begin("listing devices");
    if (loader != null) {
      var search = new DeviceSearch(List.of());
      search.throughLoader(loader);
      if (request.libraries().isEmpty()) {
        describe(request.loaderNames().getFirst(), search);
      }
    } else if (request.libraries().isEmpty()) {
      say(Word.LIBRARY, request.loaderNames().getFirst());
      say(Word.UNLOADABLE, "it cannot be loaded");
    }
    for (String library : request.libraries()) {
      var search = new DeviceSearch(List.of());
      boolean loaded = search.inDriver(library);
      describe(library, search);
      if (!loaded) {
        say(Word.UNLOADABLE, Loader.whyNot(library));
      }
    }
  }

  private void describe(String library, DeviceSearch search) {
    say(Word.LIBRARY, library);
    search.platforms.forEach(platform -> say(Word.PLATFORM, platform.name()));
    for (ClDevice device : search.devices) {
      say(Word.DEVICE, device.name());
      if (device.capabilities().type() == DeviceType.GPU) {
        say(Word.GPU, "");
      }
    }
    devices.addAll(search.devices);
  }

  /** A CPU driver's first build takes a second, which a program on the GPU should not wait for. */
  private Optional<String> test() {
    DeviceRules rules = DeviceRules.decode(request.rules());
    List<ClDevice> gpus = new ArrayList<>();
    List<ClDevice> others = new ArrayList<>();
    for (ClDevice device : devices) {
      if (rules.denial(device).isEmpty() && device.defect().isEmpty()) {
        boolean gpu = device.capabilities().type() == DeviceType.GPU && device.caveat().isEmpty();
        (gpu ? gpus : others).add(device);
      }
    }
    List<ClDevice> tested = new ArrayList<>(gpus);
    for (ClDevice device : others) {
      if (gpus.isEmpty() || request.thorough()) {
        tested.add(device);
      } else {
        say(Word.SPARED, device.name());
      }
    }
    for (ClDevice device : tested) {
      Optional<String> wrong = SelfTest.run(device, request.selfTest(), this::begin);
      if (wrong.isPresent()) {
        return wrong;
      }
    }
    return Optional.empty();
  }

  private void begin(String next) {
    step = next;
    say(Word.STEP, next);
  }

  private static void say(Word word, String text) {
    // A driver may have left a line unfinished.
    System.out.writeBytes(("\n" + Request.MARK + word.line(text) + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
