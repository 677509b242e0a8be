package dev.kiln;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.kiln.internal.probe.ChildCommand;
import dev.kiln.internal.store.Store;
import dev.kiln.internal.threads.Threads;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * A process of the lowest priority that builds the programs left for it in the cache, stores their
 * binaries and ends. It may outlive the process that started it, by 15 minutes at most, and shares
 * no stream with it. One runs at a time for each cache. {@link BackgroundStore} says why it exists.
 */
final class StoreHelper {
  private static final long LIFETIME_MILLIS = Long.getLong("kiln.store.lifetime", 15 * 60_000);
  private static final Path NICE = Path.of("/usr/bin/nice");

  private final Path root;
  private final Store pending;
  private final Set<String> tried = new HashSet<>();

  private StoreHelper(Path root) {
    this.root = root;
    this.pending = DiskSlot.store(root, DiskSlot.PENDING);
  }

  /** Starts a helper, unless Kiln's classes lie where another JVM cannot be pointed to them. */
  static void start(Path root) {
    ProcessBuilder builder = ChildCommand.inPlace(StoreHelper.class);
    if (builder == null) {
      return;
    }
    if (Files.isExecutable(NICE)) {
      builder.command().addAll(0, List.of(NICE.toString(), "-n", "19"));
    }
    builder.environment().put("KILN_CACHE_DIR", root.toString());
    for (String rule : Devices.rules().encode()) {
      builder.command().add(URLEncoder.encode(rule, UTF_8)); // Whatever the locale.
    }
    try {
      builder.redirectOutput(Redirect.DISCARD).start().getOutputStream().close();
    } catch (IOException e) {
      // The driver's own cache serves until somebody calls Program.store.
    }
  }

  /** Works on the cache that the environment names. The arguments are the rules for devices. */
  public static void main(String[] arguments) throws IOException {
    // A driver may hang at any step. What is still waiting then is left to the next helper.
    CompletableFuture.delayedExecutor(LIFETIME_MILLIS, TimeUnit.MILLISECONDS)
        .execute(() -> Runtime.getRuntime().halt(1));
    Devices.replaceRules(
        DeviceRules.decode(
            Arrays.stream(arguments).map(rule -> URLDecoder.decode(rule, UTF_8)).toList()));
    var helper = new StoreHelper(Store.root());
    Path lock = helper.root.resolve(DiskSlot.PENDING).resolve("kiln-helper");
    // The system drops the lock however the process ends.
    try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE)) {
      boolean working = channel.tryLock() != null;
      while (working) {
        working = helper.storeAll();
      }
    }
  }

  /** Returns whether there was anything to do, in which case more may have come meanwhile. */
  private boolean storeAll() {
    int before = tried.size();
    for (Store.Entry file : pending.list()) {
      String key = file.key().orElse("");
      if (file.payload(ProgramEntry.VERSION).map(job -> job.length == 0).orElse(true)) {
        continue;
      }
      for (Device device : Devices.all()) {
        if (key.startsWith(DriverIdentity.CURRENT.of(device))
            && device.refusal().isEmpty()
            && tried.add(key)) {
          Threads.startOnLargeStack("store", () -> store(device, key))
              .exceptionally(_ -> false)
              .join();
        }
      }
    }
    return tried.size() > before;
  }

  private boolean store(Device device, String key) {
    ProgramEntry job = ProgramEntry.decode(pending.read(key).orElse(null));
    if (job == null) {
      return false;
    }
    var slot = new DiskSlot(root, key, job.request().name());
    slot.noteCompiled(); // If the driver crashes on this program, the next helper gets past it.
    DriverContext context = DriverContext.acquire(List.of(device));
    BuiltProgram program = Compiler.compile(context, device, job.request());
    try {
      byte[] binary = Compiler.binary(program);
      // A cache that was cleared or removed meanwhile stays so.
      return pending.delete(key) && slot.write(job.withCode(binary));
    } finally {
      program.release();
      context.release();
    }
  }
}
