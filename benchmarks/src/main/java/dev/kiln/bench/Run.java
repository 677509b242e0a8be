package dev.kiln.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kiln.Device;
import dev.kiln.DeviceType;
import dev.kiln.Devices;
import dev.kiln.select.Selector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** One run of the benchmarks: its options, its way of timing, and its output. */
final class Run {
  /** Something to time. */
  interface Task {
    void run() throws Exception;
  }

  static final ObjectMapper JSON = new ObjectMapper();

  final boolean quick;
  private final boolean json;
  private final String device;

  Run(boolean quick, boolean json, String device) {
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

  static boolean isGpu(Device device) {
    return device.capabilities().type() == DeviceType.GPU;
  }

  /** The built {@code kiln} launcher. */
  static String command() {
    return System.getProperty("kiln.command", "kiln");
  }

  /**
   * Each task's median time in milliseconds. The tasks take turns, so that a change in the
   * machine's load falls on all of them, and the first quarter of the time is warm-up.
   */
  double[] race(Task... tasks) throws Exception {
    long budget = (quick ? 400_000_000L : 1_500_000_000L) * tasks.length;
    rounds(tasks, budget / 4, 2);
    List<double[]> rounds = rounds(tasks, 3 * budget / 4, quick ? 3 : 7);
    double[] medians = new double[tasks.length];
    Arrays.setAll(
        medians,
        task ->
            rounds.stream()
                .mapToDouble(round -> round[task])
                .sorted()
                .toArray()[rounds.size() / 2]);
    return medians;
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
    if (json) {
      System.out.println(
          JSON.createObjectNode()
              .put("case", name)
              .put("device", deviceName)
              .put("peer", peer)
              .put("kilnMillis", kilnMillis)
              .put("peerMillis", peerMillis)
              .put("target", target));
      return;
    }
    double ratio = peerMillis / kilnMillis;
    System.out.printf(
        Locale.ROOT,
        "%-44s %-16.16s %10.4f ms  %-22s %10.4f ms %7.2fx  target %.2fx%s%n",
        name,
        deviceName,
        kilnMillis,
        peer,
        peerMillis,
        ratio,
        target,
        ratio < target ? "  MISSED" : "");
  }

  /** Tells of something that was left out, apart from the results. */
  static void note(String text) {
    System.err.println("bench: " + text);
  }
}
