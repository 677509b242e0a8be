package dev.kiln.bench;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code bench} command. */
public final class Bench {
  /** Some related comparisons. Each checks the outputs that it times. */
  interface Group {
    void run(Run run) throws Exception;
  }

  private Bench() {}

  private static Map<String, Group> groups() {
    Map<String, Group> groups = new LinkedHashMap<>();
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
    groups.put("ops", OpsGroup::run);
    groups.put("arrays", ArraysGroup::run);
    groups.put("growth", GrowthGroup::run);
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
    Map<String, Group> groups = groups();
    List<Group> byDefault = List.copyOf(groups.values());
    groups.put("spark", Bench::runOnSpark);
    List<Group> chosen = new ArrayList<>();
    boolean quick = false;
    boolean json = false;
    double seconds = 0;
    String device = "";
    for (Iterator<String> it = List.of(arguments).iterator(); it.hasNext(); ) {
      String argument = it.next();
      Group group = groups.get(argument);
      if (group != null) {
        chosen.add(group);
      } else if (argument.equals("--quick")) {
        quick = true;
      } else if (argument.equals("--json")) {
        json = true;
      } else if (argument.equals("--seconds") && it.hasNext()) {
        seconds = Double.parseDouble(it.next());
      } else if (argument.equals("--device") && it.hasNext()) {
        device = it.next();
      } else {
        System.err.println(
            "usage: bench [--quick] [--json] [--seconds S] [--device D] " + groups.keySet());
        System.exit(2);
      }
    }
    var run = new Run(quick, seconds > 0 ? seconds : quick ? 0.4 : 1.5, json, device);
    for (Group group : chosen.isEmpty() ? byDefault : chosen) {
      group.run(run);
    }
    run.rankMisses();
  }
}
