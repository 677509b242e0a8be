package dev.kiln.fuzz;

import dev.kiln.Engine;
import dev.kiln.OclgrindLogTarget;
import dev.kiln.ProgramEntryTarget;
import dev.kiln.RulesTarget;
import dev.kiln.SignaturesTarget;
import dev.kiln.SpirVTarget;
import dev.kiln.VersionTarget;
import dev.kiln.array.ArrayStepsTarget;
import dev.kiln.cli.ImageStepsTarget;
import dev.kiln.cli.devices.ProfileTarget;
import dev.kiln.cli.run.ArgumentsTarget;
import dev.kiln.cli.tune.FormulaTarget;
import dev.kiln.internal.dispatch.CostsTarget;
import dev.kiln.internal.probe.VerdictsTarget;
import dev.kiln.internal.store.EntryTarget;
import dev.kiln.media.ImageTarget;
import dev.kiln.media.StackTarget;
import dev.kiln.npy.NpyTarget;
import dev.kiln.select.ScoresTarget;
import dev.kiln.source.BuildLogTarget;
import dev.kiln.source.IncludesTarget;
import dev.kiln.source.OptionsTarget;
import dev.kiln.tune.TuningsTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The targets by name, and Jazzer's way in to them. */
public final class Fuzzer {
  static final Map<String, Supplier<Target>> TARGETS = new LinkedHashMap<>();

  static {
    TARGETS.put("includes", IncludesTarget::new);
    TARGETS.put("options", OptionsTarget::new);
    TARGETS.put("build-logs", BuildLogTarget::new);
    TARGETS.put("signatures", SignaturesTarget::new);
    TARGETS.put("spirv", SpirVTarget::new);
    TARGETS.put("versions", VersionTarget::new);
    TARGETS.put("rules", RulesTarget::new);
    TARGETS.put("oclgrind-logs", OclgrindLogTarget::new);
    TARGETS.put("entries", EntryTarget::new);
    TARGETS.put("programs", ProgramEntryTarget::new);
    TARGETS.put("verdicts", VerdictsTarget::new);
    TARGETS.put("scores", ScoresTarget::new);
    TARGETS.put("tunings", TuningsTarget::new);
    TARGETS.put("costs", CostsTarget::new);
    TARGETS.put("arguments", ArgumentsTarget::new);
    TARGETS.put("npy", NpyTarget::new);
    TARGETS.put("netpbm", ImageTarget::netpbm);
    TARGETS.put("png", () -> ImageTarget.written("png"));
    TARGETS.put("jpeg", () -> ImageTarget.written("jpeg"));
    TARGETS.put("bmp", () -> ImageTarget.written("bmp"));
    TARGETS.put("tiff", () -> ImageTarget.written("tiff"));
    TARGETS.put("stacks", StackTarget::new);
    TARGETS.put("image-steps", ImageStepsTarget::new);
    TARGETS.put("arrays", () -> new ArrayStepsTarget(Engine.JAVA));
    TARGETS.put("device-arrays", () -> new ArrayStepsTarget(Fixtures.device()));
    TARGETS.put("profiles", ProfileTarget::new);
    TARGETS.put("formulas", FormulaTarget::new);
  }

  private static @Nullable Target chosen;

  private Fuzzer() {}

  /**
   * Takes {@code FOLDER COUNT [TARGET...]}. Writes the seeds of those targets, or of COUNT at
   * random, and prints their names.
   */
  public static void main(String[] args) throws IOException {
    List<String> names = new ArrayList<>(List.of(args).subList(2, args.length));
    if (names.isEmpty()) {
      names.addAll(TARGETS.keySet());
      Collections.shuffle(names);
      names = names.subList(0, Math.min(names.size(), Integer.parseInt(args[1])));
    }
    if (!TARGETS.keySet().containsAll(names)) {
      System.err.println("The targets are: " + String.join(" ", TARGETS.keySet()));
      System.exit(2);
    }
    for (String name : names) {
      Path corpus = Files.createDirectories(Path.of(args[0], name));
      List<byte[]> seeds = named(name).seeds();
      for (int i = 0; i < seeds.size(); i++) {
        Files.write(corpus.resolve("seed-" + i), seeds.get(i));
      }
      System.out.println(name);
    }
  }

  static Target named(String name) {
    return Objects.requireNonNull(TARGETS.get(name), name).get();
  }

  public static void fuzzerInitialize(String[] args) {
    chosen = named(args[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    Objects.requireNonNull(chosen).check(input);
  }
}
