package dev.kiln.bench;

import dev.kiln.Context;
import dev.kiln.Engine;
import dev.kiln.Type;
import dev.kiln.array.NdArray;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Checks and times work on arrays beside a formula of NumPy's, which runs in its own process. */
final class NumPyRace implements AutoCloseable {
  /** How far a result may be from NumPy's, as a share of its largest element. */
  private static final double TOLERANCE = 1e-3;

  final Run run;
  private final String peer;
  private final WorkFolder scratch;
  private final Process process;
  private final BufferedReader answers;
  private final Writer questions;

  NumPyRace(Run run) throws IOException {
    this(run, "NumPy");
  }

  /** With SciPy or CuPy as the peer, formulas may also use {@code ndi}. */
  NumPyRace(Run run, String peer) throws IOException {
    this.run = run;
    this.peer = peer;
    process =
        new ProcessBuilder("/usr/bin/python3", "-c", ProcessPeer.resource("formulas.py"), peer)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    answers = process.inputReader();
    questions = process.outputWriter();
    if (!"ready".equals(answers.readLine())) {
      throw new IOException("this group needs " + peer);
    }
    scratch = new WorkFolder();
  }

  /** The engines that were asked for. */
  List<Engine> engines() {
    List<Engine> engines = new ArrayList<>(run.devices());
    if (run.includesJava()) {
      engines.add(Engine.JAVA);
    }
    return engines;
  }

  /**
   * Reports a row for each engine, with the inputs already there.
   *
   * @param formula calls the inputs a, b and c
   */
  void compare(
      String name,
      String formula,
      double target,
      Function<NdArray[], NdArray> work,
      NdArray... inputs)
      throws Exception {
    load(inputs);
    NdArray expected = value(formula);
    List<Contender> contenders = new ArrayList<>();
    for (Engine engine : engines()) {
      NdArray[] there = Arrays.stream(inputs).map(one -> one.on(engine)).toArray(NdArray[]::new);
      check(name, work.apply(there), expected);
      contenders.add(Contender.of(() -> finish(work.apply(there))));
    }
    time(name, formula, target, contenders);
  }

  /** Reports a row for each engine's contender, whose result the caller has checked. */
  void time(String name, String formula, double target, List<Contender> ours) throws Exception {
    List<Contender> contenders = new ArrayList<>(ours);
    contenders.add(peer(formula));
    double[] millis = Contender.race(run, contenders);
    for (int i = 0; i < millis.length - 1; i++) {
      run.report(name, engines().get(i).name(), peer, millis[i], millis[millis.length - 1], target);
    }
  }

  /** Times a formula on the inputs that were loaded last. */
  Contender peer(String formula) {
    return calls -> ask("time", String.valueOf(calls), formula);
  }

  static void finish(NdArray result) {
    var _ = result.cells(); // This runs any steps that are left.
    result.context().ifPresent(Context::finish);
  }

  /** Gives the peer its a, b and c. */
  void load(NdArray... inputs) throws IOException {
    List<String> files = new ArrayList<>();
    for (NdArray input : inputs) {
      Path file = scratch.folder.resolve(files.size() + ".npy");
      input.save(file);
      files.add(file.toString());
    }
    ask("load", String.join("\t", files));
  }

  NdArray value(String formula) throws IOException {
    Path result = scratch.folder.resolve("result.npy");
    ask("save", result.toString(), formula);
    return NdArray.load(result);
  }

  static void check(String name, NdArray found, NdArray expected) {
    Run.check(Arrays.equals(found.shape(), expected.shape()), "the shape of " + name);
    NdArray right = expected.on(Engine.JAVA);
    NdArray result = found.on(Engine.JAVA);
    Run.check(
        expected.type().scalar().isFloating()
            ? largest(result.minus(right)) <= TOLERANCE * largest(right)
            : Arrays.equals(result.toArray(Type.LONG), right.toArray(Type.LONG)),
        name);
  }

  private static double largest(NdArray values) {
    return values.abs().max().get().doubleValue();
  }

  private double ask(String... words) throws IOException {
    questions.append(String.join("\t", words)).append('\n').flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException("NumPy ended during " + Arrays.toString(words));
    }
    return Double.parseDouble(answer);
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    scratch.close();
  }
}
