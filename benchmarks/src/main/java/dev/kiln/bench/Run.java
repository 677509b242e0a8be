package dev.kiln.bench;

import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import dev.kiln.select.Selector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.ObjectMapper;

/** One run of the benchmarks: its options, its way of timing, and its output. */
final class Run {
  /** Something to time. */
  interface Task {
    void run() throws Exception;
  }

  static final ObjectMapper JSON = new ObjectMapper();

  private static final double BATCH_MILLIS = 2;

  /** Calls after which the JIT has compiled a short task. */
  private static final int WARM_CALLS = 6_000;

  final boolean quick;

  /** The time that each contender gets for a case. */
  final double secondsEach;

  private final List<Comparison> rows = new ArrayList<>();
  private final boolean json;

  /** The name of the group that is running. */
  String group = "";

  /** Whether a case has failed without ending the run. */
  boolean failed;

  private final String device;
  private final List<String> cases;

  Run(boolean quick, double secondsEach, boolean json, String device, List<String> cases) {
    this.cases = cases;
    this.secondsEach = secondsEach;
    this.quick = quick;
    this.json = json;
    this.device = device;
  }

  /** The device that was asked for, or else the first GPU and the first CPU device. */
  List<Device> devices() {
    if (!device.isEmpty()) {
      return Selector.standard().engine(device) instanceof Device found
          ? List.of(found)
          : List.of();
    }
    List<Device> devices = new ArrayList<>();
    for (DeviceType type : List.of(DeviceType.GPU, DeviceType.CPU)) {
      Devices.preferred().stream()
          .filter(d -> d.capabilities().type() == type)
          .findFirst()
          .ifPresent(devices::add);
    }
    return devices;
  }

  /** Whether the Java engine was asked for, or no engine in particular. */
  boolean includesJava() {
    return device.isEmpty() || devices().isEmpty();
  }

  /** Whether a case's name contains one of the texts that were asked for, if any were. */
  boolean includes(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return cases.isEmpty()
        || cases.stream().anyMatch(text -> lower.contains(text.toLowerCase(Locale.ROOT)));
  }

  static boolean isGpu(Device device) {
    return device.capabilities().type() == DeviceType.GPU;
  }

  /** The built {@code kiln} launcher. */
  static String command() {
    return System.getProperty("kiln.command", "kiln");
  }

  /** The command that runs one of the benchmarks' classes in a new JVM. */
  static List<String> java(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    command.addAll(List.of(arguments));
    return command;
  }

  /**
   * Each task's median time in milliseconds. The tasks take turns, so that a change in the
   * machine's load falls on all of them, and the first quarter of the time is warm-up.
   */
  double[] race(Task... tasks) throws Exception {
    long budget = (long) (1e9 * secondsEach * tasks.length);
    rounds(tasks, budget / 4, 2);
    List<double[]> rounds = rounds(tasks, 3 * budget / 4, quick ? 3 : 7);
    double[] medians = new double[tasks.length];
    Arrays.setAll(
        medians, task -> median(rounds.stream().mapToDouble(round -> round[task]).toArray()));
    return medians;
  }

  /** As {@link #race}, for tasks that may be too short to time one at a time. */
  double[] raceInBatches(Task... tasks) throws Exception {
    int[] repeats = new int[tasks.length];
    var batches = new Task[tasks.length];
    for (int i = 0; i < tasks.length; i++) {
      repeats[i] = (int) Math.ceil(BATCH_MILLIS / warmUp(tasks[i]));
      batches[i] = repeated(repeats[i], tasks[i]);
    }
    double[] medians = race(batches);
    Arrays.setAll(medians, i -> medians[i] / repeats[i]);
    return medians;
  }

  /** Runs a task until the JIT is done with it, and returns its least time. */
  double warmUp(Task task) throws Exception {
    repeated(2, task).run(); // These may build kernels, which must not use up the time.
    double least = Double.MAX_VALUE;
    double spent = 0;
    for (int calls = 0;
        calls < WARM_CALLS && spent < Math.max(least < 0.1 ? 400 : 0, 500 * secondsEach);
        calls++) {
      double once = millis(task);
      least = Math.min(least, once);
      spent += once;
    }
    return least;
  }

  static Task repeated(int times, Task task) {
    return () -> {
      for (int i = 0; i < times; i++) {
        task.run();
      }
    };
  }

  private static List<double[]> rounds(Task[] tasks, long nanos, int least) throws Exception {
    List<double[]> rounds = new ArrayList<>();
    for (long start = System.nanoTime();
        rounds.size() < least || System.nanoTime() - start < nanos; ) {
      double[] round = new double[tasks.length];
      for (int i = 0; i < tasks.length; i++) {
        round[i] = millis(tasks[i]);
      }
      rounds.add(round);
    }
    return rounds;
  }

  static double millis(Task task) throws Exception {
    long start = System.nanoTime();
    task.run();
    return (System.nanoTime() - start) / 1e6;
  }

  static double median(double[] values) {
    Arrays.sort(values);
    return values[values.length / 2];
  }

  static void check(boolean right, String what) {
    if (!right) {
      throw new IllegalStateException("wrong output: " + what);
    }
  }

  /** Prints a comparison, where {@code target} is the least acceptable peer's time over Kiln's. */
  void report(
      String name,
      String deviceName,
      String peer,
      double kilnMillis,
      double peerMillis,
      double target) {
    var row = new Comparison(group, name, deviceName, peer, kilnMillis, peerMillis, target);
    rows.add(row);
    System.out.println(json ? JSON.valueToTree(row).toString() : row.line());
  }

  /** Times and reports a case in which Kiln has to be level with JOCL. */
  void againstJocl(String name, Device on, Task kiln, Task jocl) throws Exception {
    double[] millis = raceInBatches(kiln, jocl);
    report(name, on.name(), "JOCL", millis[0], millis[1], 1);
  }

  /** Repeats the rows that missed their targets, the worst first. */
  void rankMisses() {
    List<Comparison> missed =
        rows.stream()
            .filter(Comparison::missed)
            .sorted(Comparator.comparingDouble(Comparison::attainment))
            .toList();
    if (!json && !missed.isEmpty()) {
      System.out.printf("%n%d of %d missed, the worst first:%n", missed.size(), rows.size());
      missed.forEach(row -> System.out.println(row.line()));
    }
  }

  /** Tells of something that was left out, apart from the results. */
  static void note(String text) {
    System.err.println("bench: " + text);
  }
}
