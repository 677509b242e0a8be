package dev.kiln.pipeline;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import dev.kiln.Engine;
import dev.kiln.Tolerance;
import dev.kiln.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Decides, once for each stage and device, whether a built-in kernel may stand in for source. */
final class BuiltIns {
  private record Use(Stage.BuiltIn builtIn, Engine engine) {}

  private final Settings settings;
  private final Map<Use, Boolean> verdicts = new HashMap<>();

  /** The stages as the user gave them, by name: a resolved stage has lost its built-in. */
  private final Map<String, Stage> originals = new HashMap<>();

  BuiltIns(List<Stage> stages, Settings settings) {
    this.settings = settings;
    stages.forEach(stage -> originals.put(stage.name, stage));
  }

  boolean canRun(Stage stage, Engine engine) {
    return stage.runsOn(engine) || resolve(stage, engine).builtIn != null;
  }

  /** The stage on that engine, with its built-in only if that is to be used there. */
  synchronized Stage resolve(Stage given, Engine engine) {
    Stage stage = Objects.requireNonNull(originals.get(given.name)).on(engine);
    Stage.BuiltIn builtIn = stage.builtIn;
    if (builtIn == null || !stage.hasBuiltInOn(engine)) {
      return stage.withoutBuiltIn();
    }
    return verdicts.computeIfAbsent(new Use(builtIn, engine), use -> judge(stage, use))
        ? stage
        : stage.withoutBuiltIn();
  }

  private boolean judge(Stage stage, Use use) {
    String fault;
    try {
      fault = compare(stage, use.engine);
    } catch (RuntimeException e) {
      fault = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    }
    String what = use.builtIn.name() + " on " + use.engine;
    settings.notify(
        fault == null
            ? new Notice(Notice.Kind.BUILT_IN_USED, use.engine, "stage " + stage + " uses " + what)
            : new Notice(
                Notice.Kind.BUILT_IN_REFUSED,
                use.engine,
                "stage " + stage + " does not use " + what + ": " + fault));
    return fault == null;
  }

  /** Why the built-in cannot be trusted, or null. Two rounds show one that fails to overwrite. */
  private @Nullable String compare(Stage stage, Engine engine) {
    List<Engine> references = new ArrayList<>(List.of(engine));
    references.addAll(settings.eligible());
    references.add(Engine.JAVA);
    Engine reference = references.stream().filter(stage::runsOn).findFirst().orElse(null);
    if (reference == null) {
      return "nothing here can run the stage's source to check it";
    }
    try (Arena arena = Arena.ofShared();
        Runner suspect = Runner.open(Segment.alone(stage));
        Runner trusted = Runner.open(Segment.alone(stage.withoutBuiltIn().on(reference)))) {
      var random = new SplittableRandom(1);
      var slot = new Slot(0, arena);
      for (int round = 0; round < 2; round++) {
        stage.reads.forEach(port -> randomize(port, slot.usePlain(port), random));
        suspect.issue(slot).run();
        Map<Port<?>, MemorySegment> got = slot.readOnly(stage.writes);
        trusted.issue(slot).run();
        for (Port<?> port : stage.writes) {
          String mismatch =
              Tolerance.DEFAULT
                  .firstMismatch(
                      port.type(), Objects.requireNonNull(got.get(port)), slot.homeOf(port))
                  .orElse(null);
          if (mismatch != null) {
            return "its results differ from the source's: " + mismatch;
          }
        }
      }
      return null;
    }
  }

  private static boolean holds(Port<?> port, Type<?> scalar) {
    return port.type().name().replaceAll("\\d", "").equals(scalar.name());
  }

  private static void randomize(Port<?> port, MemorySegment memory, SplittableRandom random) {
    int step = holds(port, Type.FLOAT) ? Float.BYTES : holds(port, Type.DOUBLE) ? Double.BYTES : 1;
    for (long at = 0; at < memory.byteSize(); at += step) {
      switch (step) {
        case Float.BYTES -> memory.set(JAVA_FLOAT, at, random.nextFloat());
        case Double.BYTES -> memory.set(JAVA_DOUBLE, at, random.nextDouble());
        default -> memory.set(JAVA_BYTE, at, (byte) random.nextInt());
      }
    }
  }
}
