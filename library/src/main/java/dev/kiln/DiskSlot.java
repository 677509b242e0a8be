package dev.kiln;

import dev.kiln.internal.store.Store;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One program's place in the disk cache.
 *
 * <p>Its binary lies in one store. Until it does, another may have an entry under the same key: an
 * empty one notes that some process compiled the program, and a full one holds the source for
 * {@link StoreHelper}.
 */
final class DiskSlot {
  static final String BINARIES = "programs";
  static final String PENDING = "programs-pending";
  private static final byte[] NOTHING = {};

  final Path root;
  private final String key;
  private final String name;

  private volatile boolean filled;

  DiskSlot(Path root, String key, String name) {
    this.root = root;
    this.key = key;
    this.name = name;
  }

  static Store store(Path root, String kind) {
    return new Store(root, kind, ProgramEntry.VERSION, Store.DEFAULT_LIMIT);
  }

  /** The stored program, or null if there is no intact one that the driver takes. */
  @Nullable BuiltProgram load(DriverContext context, Device device) {
    Store binaries = store(root, BINARIES);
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

  boolean isFilled() {
    return filled;
  }

  /** Fetches and stores the binary, unless that is done. Call it on a large stack. */
  synchronized boolean fill(BuiltProgram program) {
    // Where fetching is dear, a small write first shows whether the result could be kept.
    if (filled || (Compiler.fetchesSlowly(program.device) && !noteCompiled())) {
      return filled;
    }
    byte[] binary = Compiler.binary(program);
    filled = write(entry(program, new BuildRequest(name, false, binary, program.options)));
    store(root, PENDING).delete(key);
    return filled;
  }

  /** Stores an entry that holds a binary. */
  boolean write(ProgramEntry entry) {
    return entry.request().code().length > 0 && store(root, BINARIES).write(key, entry.encode());
  }

  boolean wasCompiledBefore() {
    return store(root, PENDING).read(key).isPresent();
  }

  synchronized boolean noteCompiled() {
    return !filled && store(root, PENDING).write(key, NOTHING);
  }

  /** Leaves the source for the helper, and returns whether there is now work for it. */
  synchronized boolean leaveForHelper(BuiltProgram program, BuildRequest request) {
    return !filled && store(root, PENDING).write(key, entry(program, request).encode());
  }

  private static ProgramEntry entry(BuiltProgram program, BuildRequest request) {
    return new ProgramEntry(request, program.rawLog, program.signatures);
  }
}
