package dev.kiln.select;

import dev.kiln.Device;
import dev.kiln.Devices;
import dev.kiln.Engine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses where work runs, by running a {@link Workload} on every eligible engine and checking its
 * output. Scores are stored, so only a new device, driver, workload or size takes time. Immutable
 * and thread-safe: each setting returns a new selector.
 *
 * <p>{@link #rank} always has a score for every eligible engine. The methods that only choose skip
 * Kiln's own workloads where one engine is eligible, scores cannot be stored, or a graphics card
 * has only CPU drivers to beat at {@link Workloads#COMPUTE}. They then go by {@link
 * Devices#preferred}.
 */
public final class Selector {
  private static final Duration LONGEST_LIMIT = Duration.ofDays(1);

  boolean withJava;
  private Workload workload = Workloads.COMPUTE;
  private long size;
  private List<Requirement> requirements = List.of();
  private Duration limit = Duration.ofSeconds(20);
  private boolean refresh;
  private @Nullable Consumer<Engine> listener;

  private Selector() {}

  /**
   * For a caller's own kernels: devices compete on {@link Workloads#COMPUTE}, and Java does not.
   */
  public static Selector standard() {
    return new Selector();
  }

  /** Compares engines on this workload. Java competes if the workload runs on it. */
  public Selector forWorkload(Workload job) {
    Selector copy = copy();
    copy.workload = job;
    copy.withJava = job.runsOnJava();
    return copy;
  }

  /** The size of the job, in the workload's unit. Small and large jobs can have other winners. */
  public Selector size(long jobSize) {
    if (jobSize < 1) {
      throw new IllegalArgumentException("the size must be at least 1, not " + jobSize);
    }
    Selector copy = copy();
    copy.size = jobSize;
    return copy;
  }

  /** Also leaves out the devices that do not meet these. */
  public Selector requiring(Requirement... more) {
    List<Requirement> all = new ArrayList<>(requirements);
    all.addAll(List.of(more));
    Selector copy = copy();
    copy.requirements = all;
    return copy;
  }

  /**
   * How long one engine's measurement may take, builds included; 20 s by default. A kernel that is
   * still running then cannot be stopped, and keeps its device busy.
   */
  public Selector timeLimit(Duration perEngine) {
    if (!perEngine.isPositive() || perEngine.compareTo(LONGEST_LIMIT) > 0) {
      throw new IllegalArgumentException(
          "the time limit must be positive and at most a day, not " + perEngine);
    }
    Selector copy = copy();
    copy.limit = perEngine;
    return copy;
  }

  /** Measures again on every call, and replaces the stored scores. */
  public Selector refreshing() {
    Selector copy = copy();
    copy.refresh = true;
    return copy;
  }

  /** Tells of each engine just before it is measured, on the calling thread. */
  public Selector onMeasuring(Consumer<Engine> receiver) {
    Selector copy = copy();
    copy.listener = Objects.requireNonNull(receiver);
    return copy;
  }

  /** Every device and Java, each with its time or the reason why it cannot win. */
  public Ranking rank() {
    List<Candidate> candidates = contest().run(eligible(Devices.preferred(), withJava));
    for (Device device : Devices.all()) {
      String reason = objection(device).orElse(null);
      if (reason != null) {
        candidates.add(Candidate.out(device, Candidate.Status.EXCLUDED, reason, false));
      }
    }
    if (!withJava) {
      candidates.add(
          Candidate.out(Engine.JAVA, Candidate.Status.EXCLUDED, "cannot do this job", false));
    }
    return new Ranking(workload, sizeClass(), List.copyOf(candidates));
  }

  /**
   * The fastest OpenCL device.
   *
   * @throws NoSuchElementException with each device's reason, if none will do
   */
  public Device best() {
    return (Device) first(order(Devices.preferred(), false));
  }

  /**
   * The fastest engine, which is Java only if that competes.
   *
   * @throws NoSuchElementException with each engine's reason, if none will do
   */
  public Engine fastest() {
    return first(order(Devices.preferred(), withJava));
  }

  /**
   * The engine that a user names: {@code auto}, {@code java}, {@code cpu}, {@code gpu}, {@code
   * accelerator}, an index in {@link Devices#all}, an id, or part of a name. {@code auto} is the
   * fastest, or Java if no device will do. A type is the fastest device of that type.
   *
   * @throws IllegalArgumentException if nothing matches, or only what is denied or unfit
   */
  public Engine engine(String spec) {
    var wanted = new DeviceSpec(spec.strip().toLowerCase(Locale.ROOT));
    if (wanted.text().equals("java")) {
      return Engine.JAVA;
    }
    if (wanted.text().equals("auto")) {
      List<Engine> order = order(Devices.preferred(), withJava);
      return order.isEmpty() ? Engine.JAVA : order.getFirst();
    }
    List<Device> usable = new ArrayList<>();
    List<String> reasons = new ArrayList<>();
    for (Device device : wanted.devices()) {
      String reason = unfit(device, requirements).orElse(null);
      // Only an override gives a simulator one of these types, which is as good as naming it.
      if (reason == null && wanted.isType() && !device.isSimulator()) {
        reason = onlyByName(device).orElse(null);
      }
      if (reason == null) {
        usable.add(device);
      } else {
        reasons.add(device + " " + reason);
      }
    }
    if (usable.isEmpty()) {
      throw new IllegalArgumentException(
          reasons.isEmpty()
              ? "no device matches \"" + spec + "\"; there are java and " + Devices.all()
              : String.join("; ", reasons));
    }
    List<Engine> order = wanted.isType() && usable.size() > 1 ? order(usable, false) : List.of();
    return order.isEmpty() ? usable.getFirst() : order.getFirst();
  }

  /** Why a device does not compete, as in "has no doubles"; empty if it does. Runs nothing. */
  public Optional<String> objection(Device device) {
    List<Requirement> all = new ArrayList<>(workload.requirements(sizeClass()));
    all.addAll(requirements);
    Optional<String> unfit = unfit(device, all);
    return unfit.isPresent() ? unfit : onlyByName(device);
  }

  private static Optional<String> onlyByName(Device device) {
    return device.caveat().isEmpty()
        ? Optional.empty()
        : Optional.of(device.caveat().get() + ", so it is used only when named");
  }

  List<Engine> order(List<Device> devices, boolean java) {
    return contest().order(eligible(devices, java));
  }

  private static Optional<String> unfit(Device device, List<Requirement> needs) {
    String refusal = device.refusal().orElse(null);
    if (refusal != null) {
      return Optional.of("is " + refusal);
    }
    List<String> lacks = new ArrayList<>();
    for (Requirement need : needs) {
      String lack = need.unmetBy(device).orElse(null);
      if (lack != null && !lacks.contains(lack)) {
        lacks.add(lack);
      }
    }
    return lacks.isEmpty() ? Optional.empty() : Optional.of(String.join(" and ", lacks));
  }

  private List<Engine> eligible(List<Device> devices, boolean java) {
    List<Engine> engines = new ArrayList<>();
    for (Device device : devices) {
      if (objection(device).isEmpty()) {
        engines.add(device);
      }
    }
    if (java) {
      engines.add(Engine.JAVA);
    }
    return engines;
  }

  private Engine first(List<Engine> order) {
    if (!order.isEmpty()) {
      return order.getFirst();
    }
    Selector settled = copy();
    settled.refresh = false;
    settled.withJava = false;
    List<String> reasons = new ArrayList<>();
    for (Candidate candidate : settled.rank().candidates()) {
      if (candidate.engine() instanceof Device) {
        reasons.add(candidate.toString());
      }
    }
    Candidate java = withJava ? settled.contest().stored(Engine.JAVA) : null;
    if (java != null && java.time().isEmpty()) {
      reasons.add(java.toString());
    }
    reasons.addAll(Devices.notes());
    throw new NoSuchElementException(
        Devices.all().isEmpty()
            ? "there is no OpenCL device: " + String.join("; ", reasons) + ". " + Devices.advice()
            : "no OpenCL device will do: " + String.join("; ", reasons));
  }

  private long sizeClass() {
    return workload.sizeClass(size > 0 ? size : workload.typicalSize());
  }

  private Contest contest() {
    return new Contest(workload, sizeClass(), limit, refresh, listener);
  }

  private Selector copy() {
    var copy = new Selector();
    copy.withJava = withJava;
    copy.workload = workload;
    copy.size = size;
    copy.requirements = requirements;
    copy.limit = limit;
    copy.refresh = refresh;
    copy.listener = listener;
    return copy;
  }
}
