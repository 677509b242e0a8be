package dev.kiln.internal.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.internal.cl.InstalledDrivers;
import dev.kiln.internal.cl.InstalledDrivers.Library;
import dev.kiln.internal.cl.LibraryFiles;
import dev.kiln.internal.store.Store;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The outcome of any set of drivers: remembered if that still holds, and else from a child. */
public final class Trials {
  /** The variables that change which devices drivers show, or how they work, start like this. */
  private static final List<String> DRIVER_VARIABLES =
      List.of(
          "POCL_",
          "RUSTICL_",
          "CLOVER_",
          "MESA_",
          "GALLIUM_",
          "CL_CONFIG_",
          "CUDA_VISIBLE_",
          "HIP_VISIBLE_",
          "ROCR_",
          "HSA_",
          "GPU_DEVICE_",
          "ZE_",
          "OPENCL_LAYERS",
          "LD_LIBRARY_PATH");

  /** It changes no device, and often differs between runs. */
  private static final String POCL_CACHE = "POCL_CACHE_DIR";

  /** Which remembered outcomes to set aside. */
  public enum Doubt {
    /** None. */
    NONE,
    /** The passes in which a device was spared the self-test. */
    SPARING,
    /** The passes. */
    PASSES,
    /** All. */
    ALL
  }

  final InstalledDrivers installed;
  final Duration limit;
  private final Class<?> main;
  private final List<String> rules;
  private final Doubt doubt;
  private final Verdicts verdicts;
  private final String setting;

  /** What children have found, which holds even if the disk cannot keep it. */
  private final Map<String, Outcome> found = new ConcurrentHashMap<>();

  private final List<Child.Running> children = new ArrayList<>();

  /**
   * Prepares trials.
   *
   * @param main the child's class, beside which lies {@code self-test.cl}
   * @param rules passed on to it
   * @param limit how long each step of a trial may take
   * @param circumstances what else may have caused a failure, which is tried again if they change
   */
  public Trials(
      InstalledDrivers installed,
      Map<String, String> environment,
      Class<?> main,
      List<String> rules,
      Duration limit,
      String circumstances,
      Doubt doubt) {
    this.installed = installed;
    this.main = main;
    this.rules = rules;
    this.limit = limit;
    this.doubt = doubt;
    this.verdicts = new Verdicts(Store.of("drivers", 1), limit.toMillis() + " " + circumstances);
    // The linker's index stands for the libraries that drivers depend on.
    this.setting =
        ("system " + System.getProperty("os.version") + stamp(List.of(LibraryFiles.LINKER_INDEX)))
            + ("; variables " + driverVariables(environment))
            + ("; rules " + rules);
  }

  private static Map<String, String> driverVariables(Map<String, String> environment) {
    Map<String, String> variables = new TreeMap<>();
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      for (String prefix : DRIVER_VARIABLES) {
        if (variable.getKey().startsWith(prefix) && !variable.getKey().equals(POCL_CACHE)) {
          variables.put(variable.getKey(), variable.getValue());
        }
      }
    }
    return variables;
  }

  /** Whether any child has been started. */
  boolean ranAny() {
    return !children.isEmpty();
  }

  @Nullable Outcome recall(List<Library> libraries, boolean withLoader) {
    String key = key(libraries, withLoader);
    Outcome outcome = found.get(key);
    if (outcome != null || doubt == Doubt.ALL) {
      return outcome;
    }
    outcome = verdicts.recall(key, System.currentTimeMillis());
    if (outcome == null || outcome.isBad()) {
      return outcome;
    }
    return doubt == Doubt.PASSES || (doubt == Doubt.SPARING && outcome.sparedAny())
        ? null
        : outcome;
  }

  CompletableFuture<Outcome> outcome(List<Library> libraries, boolean withLoader) {
    Outcome known = recall(libraries, withLoader);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    List<String> names = new ArrayList<>();
    libraries.forEach(library -> names.add(library.name()));
    String key = key(libraries, withLoader);
    boolean thorough = doubt != Doubt.NONE || verdicts.has(key);
    Request request;
    try (InputStream source = main.getResourceAsStream("self-test.cl")) {
      if (source == null) {
        throw new IOException("the resource self-test.cl is missing");
      }
      List<String> loader = withLoader ? installed.loaderNames() : List.of();
      request =
          new Request(loader, names, rules, new String(source.readAllBytes(), UTF_8), thorough);
    } catch (IOException e) {
      return CompletableFuture.completedFuture(Outcome.untried(String.valueOf(e.getMessage())));
    }
    Child.Running child = Child.start(main, request, limit);
    children.add(child);
    return child
        .outcome()
        .thenApply(outcome -> {
          found.put(key, outcome);
          if (outcome.end() == Outcome.Word.PASSED && doubt == Doubt.ALL) {
            // Or an old verdict on one of them would go on keeping it out.
            libraries.forEach(library -> verdicts.forget(key(List.of(library), false)));
          }
          verdicts.remember(key, outcome, installed.areListed(), System.currentTimeMillis());
          return outcome;
        });
  }

  /** Ends the children whose outcome is no longer needed. */
  void cancelRest() {
    for (Child.Running child : children) {
      child.outcome().cancel(false);
    }
  }

  void awaitChildren() {
    for (Child.Running child : children) {
      child.gone().join();
    }
  }

  private String key(List<Library> libraries, boolean withLoader) {
    var key = new StringBuilder();
    for (Library library : libraries) {
      key.append(library.name()).append(stamp(library.files())).append("; ");
    }
    if (withLoader) {
      key.append(installed.loaderNames()).append(stamp(installed.loaderFiles())).append("; ");
    }
    return key.append(setting).toString();
  }

  private static String stamp(List<File> files) {
    var stamp = new StringBuilder();
    for (File file : files) {
      stamp.append(" (").append(file).append(' ').append(file.length());
      stamp.append(' ').append(file.lastModified()).append(')');
    }
    return stamp.toString();
  }
}
