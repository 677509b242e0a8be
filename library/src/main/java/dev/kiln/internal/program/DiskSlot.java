package dev.kiln.internal.program;

import dev.kiln.DeviceLostException;
import dev.kiln.OpenClException;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.device.Quirk;
import dev.kiln.internal.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** One program's place in the disk cache. */
public final class DiskSlot {
  public static final String BINARIES = "programs";

  private final Path root;
  private final String key;
  private final String name;

  private volatile boolean filled;

  DiskSlot(Path root, String key, String name) {
    this.root = root;
    this.key = key;
    this.name = name;
  }

  public static Store store(Path root) {
    return new Store(root, BINARIES, ProgramEntry.VERSION, Store.DEFAULT_LIMIT);
  }

  /** The stored program, or null if there is no intact one that the driver takes. */
  @Nullable BuiltProgram load(DriverContext context, ClDevice device) {
    Store binaries = store(root);
    ProgramEntry entry = ProgramEntry.decode(binaries.read(key).orElse(null));
    if (entry == null) {
      return null;
    }
    try {
      BuiltProgram program = Compiler.load(context, device, entry);
      filled = true;
      return program;
    } catch (DeviceLostException e) {
      throw e;
    } catch (OpenClException refused) {
      binaries.delete(key);
      return null;
    }
  }

  /** Whether this was asked before, by any process. An empty entry holds the place meanwhile. */
  boolean wasCompiledBefore() {
    Store binaries = store(root);
    if (binaries.read(key).isPresent()) {
      return true;
    }
    binaries.write(key, new byte[0]);
    return false;
  }

  public boolean isFilled() {
    return filled;
  }

  /** Fetches and stores the binary, unless that is done. Call it on a large stack. */
  public synchronized boolean fill(BuiltProgram program) {
    Store binaries = store(root);
    // Where fetching is dear, a small write first shows whether the result could be kept.
    if (filled || (program.device.has(Quirk.COMPILES_BINARIES_ON_REQUEST) && !canWrite(binaries))) {
      return filled;
    }
    var request = new BuildRequest(name, false, Compiler.binary(program), program.options);
    filled =
        request.code().length > 0
            && binaries.write(
                key, new ProgramEntry(request, program.rawLog, program.signatures).encode());
    return filled;
  }

  private boolean canWrite(Store binaries) {
    String trial = key + "\ntrial";
    boolean written = binaries.write(trial, new byte[0]);
    binaries.delete(trial);
    return written;
  }
}
