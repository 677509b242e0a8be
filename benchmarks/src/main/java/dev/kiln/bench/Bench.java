package dev.kiln.bench;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The {@code bench} command. */
public final class Bench {
  /** Some related comparisons. Each checks the outputs that it times. */
  interface Group {
    void run(Run run) throws Exception;
  }

  private Bench() {}

  /** In the order of the performance page. */
  static Map<String, Group> groups() {
    Map<String, Group> groups = new LinkedHashMap<>();
    groups.put("parallel", ParallelGroup::run);
    groups.put("ndarray", NdArrayGroup::run);
    groups.put("imaging", ImagingGroup::run);
    groups.put("ops", OpsGroup::run);
    groups.put("arrays", ArraysGroup::run);
    groups.put("files", FilesGroup::run);
    groups.put("frames", FramesGroup::run);
    groups.put("transfer", TransferGroup::run);
    groups.put("launch", LaunchGroup::run);
    groups.put("jobs", JobsGroup::run);
    groups.put("memory", MemoryGroup::run);
    groups.put("images", ImagesGroup::run);
    groups.put("structs", StructsGroup::run);
    groups.put("threads", ThreadsGroup::run);
    groups.put("build", BuildGroup::run);
    groups.put("run", RunGroup::run);
    groups.put("start", StartGroup::run);
    groups.put("pipeline", PipelineGroup::run);
    groups.put("tune", TuneGroup::run);
    groups.put("select", SelectGroup::run);
    groups.put("growth", GrowthGroup::run);
    groups.put("spark", Bench::runOnSpark);
    return groups;
  }

  /** It lives in another module, and runs only when named, so that no other group needs Spark. */
  private static void runOnSpark(Run run) throws Exception {
    Class<? extends Group> group =
        Class.forName("dev.kiln.bench.SparkGroup").asSubclass(Group.class);
    group.getDeclaredConstructor().newInstance().run(run);
  }

  /** Runs the named groups, or all but Spark's. A missed target is reported, and is no error. */
  public static void main(String[] arguments) throws Exception {
    if (arguments.length > 1 && arguments[0].equals("--report")) {
      List<String> results = List.of(arguments).subList(2, arguments.length);
      ResultsPage.update(Path.of(arguments[1]), results);
      return;
    }
    Map<String, Group> groups = groups();
    List<String> byDefault = groups.keySet().stream().filter(g -> !g.equals("spark")).toList();
    List<String> chosen = new ArrayList<>();
    List<String> cases = new ArrayList<>();
    boolean quick = false;
    boolean json = false;
    double seconds = 0;
    String device = "";
    for (Iterator<String> it = List.of(arguments).iterator(); it.hasNext(); ) {
      String argument = it.next();
      if (groups.containsKey(argument)) {
        chosen.add(argument);
      } else if (argument.equals("--quick")) {
        quick = true;
      } else if (argument.equals("--json")) {
        json = true;
      } else if (argument.equals("--seconds") && it.hasNext()) {
        seconds = Double.parseDouble(it.next());
      } else if (argument.equals("--device") && it.hasNext()) {
        device = it.next();
      } else if (argument.equals("--case") && it.hasNext()) {
        cases.add(it.next());
      } else {
        exitWithUsage(groups.keySet());
      }
    }
    if (!cases.isEmpty()
        && (chosen.isEmpty() || !Set.of("parallel", "ndarray", "imaging").containsAll(chosen))) {
      exitWithUsage(groups.keySet());
    }
    var run = new Run(quick, seconds > 0 ? seconds : quick ? 0.4 : 1.5, json, device, cases);
    for (String name : chosen.isEmpty() ? byDefault : chosen) {
      run.group = name;
      Objects.requireNonNull(groups.get(name)).run(run);
    }
    run.rankMisses();
    if (run.failed) {
      System.exit(1);
    }
  }

  private static void exitWithUsage(Set<String> groups) {
    System.err.println("usage: bench [--quick] [--json] [--seconds S] [--device D] " + groups);
    System.err.println(
        "       bench [those options] [--case PART_OF_NAME]... parallel|ndarray|imaging");
    System.err.println("       bench --report [MACHINE RESULTS.json...]...");
    System.exit(2);
  }
}
