package dev.kiln.parallel.run;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.DeviceLostException;
import dev.kiln.Devices;
import dev.kiln.Engine;
import dev.kiln.OpenClException;
import dev.kiln.internal.device.ClDevice;
import dev.kiln.internal.device.DriverContext;
import dev.kiln.internal.device.DriverErrors;
import dev.kiln.internal.dispatch.RoutedCall;
import dev.kiln.internal.dispatch.Router;
import dev.kiln.internal.threads.Chunks;
import dev.kiln.parallel.Report;
import dev.kiln.parallel.TranslationException;
import dev.kiln.parallel.code.Fault;
import dev.kiln.parallel.device.DeviceLaunch;
import dev.kiln.parallel.device.KeptData;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes one call to the engine that was named, or else to the fastest. */
public final class Dispatch implements RoutedCall<Engine> {
  /** Below this time on one thread, the JVM is done before a device could answer. */
  private static final double SMALL = 1e6;

  /** Until the JVM has spent this long on a body, translating it would not pay. */
  private static final double WORTH_TRANSLATING = 150e6;

  /** The time that the JVM spends on a refused body before it is tried again. */
  private static final double RESPITE = 3e9;

  /** How long a first call runs on the JVM to find its pace, and in how fine steps it starts. */
  private static final long TRIAL = 60_000_000;

  private static final int FIRST_SHARE = 4096;
  private static final int ADDITIONS_PER_NANO = 4;

  private final Work work;
  private final BodyHistory history;
  private final boolean relaxed;
  private final @Nullable Residence residence;
  private final @Nullable KeptData kept;
  private @Nullable DeviceCall translated;
  private Engine engine = Engine.JAVA;
  private String reason = "it was named";
  private @Nullable String restraint;

  /** Whether the router is timing the call. */
  private boolean isTimed;

  public Dispatch(Work work, boolean relaxed, @Nullable Residence residence) {
    this.work = work;
    this.relaxed = relaxed;
    this.residence = residence;
    history = BodyHistory.of(work.body);
    kept = residence == null ? null : residence.data;
  }

  /** Runs the call in the context if there is one, else on the engine, else on the fastest. */
  public void run(@Nullable Engine named, @Nullable Context context, boolean fallsBack) {
    if (residence == null) {
      choose(named, context, fallsBack);
    } else {
      synchronized (residence) {
        residence.checkOpen();
        choose(named, context, fallsBack);
      }
    }
    if (translated != null && translated.thrown != null) {
      throw Fault.raise(translated.thrown);
    }
  }

  public Report report() {
    return new Report(
        engine,
        restraint == null ? reason : reason + "; it had one thread, since " + restraint,
        engine instanceof Device ? Optional.of(translated().openClC) : Optional.empty());
  }

  private void choose(@Nullable Engine named, @Nullable Context context, boolean fallsBack) {
    if (!fallsBack || !(named instanceof Device device)) {
      choose(named, context);
      return;
    }
    try {
      translated().translation.check(device);
      choose(named, context);
      return;
    } catch (TranslationException | DeviceLaunch.TooLarge e) {
      reason = String.valueOf(e.getMessage());
    } catch (OpenClException e) {
      if (!DriverErrors.isOutOfMemory(e) || e instanceof DeviceLostException || !canRedoAfter(e)) {
        throw e;
      }
    }
    var _ = runInJava();
  }

  private void choose(@Nullable Engine named, @Nullable Context context) {
    if (context != null) {
      runThere(context);
    } else if (named instanceof Device device) {
      runOn(device);
    } else if (named != null) {
      var _ = runInJava();
    } else {
      runOnFastest();
    }
  }

  private void runOn(Device device) {
    if (DriverContext.isSlowToOpen((ClDevice) device) && device.refusal().isEmpty()) {
      DriverContext.openDuring((ClDevice) device, this::translated);
    }
    Context ofBuffers = translated().contextOfBuffers();
    if (ofBuffers != null) {
      runThere(ofBuffers.on(device));
    } else if (residence != null) {
      runThere(residence.contextOn(device));
    } else {
      var _ = Router.on(device, this);
    }
  }

  private void runOnFastest() {
    if (Double.isNaN(history.nanosEach)) {
      history.usesBuffers |= new Reach(work.body).hasBuffers;
    }
    Context home = residence == null ? null : residence.context();
    if ((history.usesBuffers || home != null) && staysWithData(home)) {
      return;
    }
    if (Double.isNaN(history.nanosEach)) {
      findPace();
    }
    double nanos = history.nanosEach * (double) length();
    if (!(nanos >= SMALL) || history.javaNanos + nanos / Chunks.CORES < WORTH_TRANSLATING) {
      reason = history.refusal != null ? history.refusal : "there was too little work for a device";
    } else if (residence != null && residence.isSettled()) {
      reason = "its data is there";
    } else if (translates()) {
      reason = "it is expected to be the fastest";
      isTimed = true;
      var _ = Router.onFastest(this);
      return;
    }
    var _ = runInJava();
  }

  /** Runs a call where its buffers are, or a small one where the kept data is. */
  private boolean staysWithData(@Nullable Context home) {
    if (!translates()) {
      return false;
    }
    Context context = translated().contextOfBuffers();
    boolean mayMove =
        history.nanosEach * (double) length() >= SMALL
            && history.javaNanos >= WORTH_TRANSLATING
            && residence != null
            && !residence.isSettled();
    context = context != null ? context : mayMove ? null : home;
    if (context == null) {
      return false;
    }
    try {
      translated().translation.check(context.device());
    } catch (TranslationException e) {
      refuse(e);
      return false;
    }
    reason = "its data is there";
    runThere(context);
    return true;
  }

  private boolean translates() {
    if (history.javaNanos < 0) {
      return false;
    }
    try {
      var _ = translated();
      history.refusal = null;
      return true;
    } catch (TranslationException e) {
      refuse(e);
      return false;
    }
  }

  private void refuse(TranslationException why) {
    reason = String.valueOf(why.getMessage());
    history.refusal = reason;
    history.javaNanos = -RESPITE;
  }

  /** Starts the call on the JVM in growing steps, so that a long one can still move to a device. */
  private void findPace() {
    translated = null;
    toJvm();
    try (var call = new JvmCall(work, history)) {
      long start = System.nanoTime();
      long stride = Math.max(1, work.stride());
      long step = Math.ceilDiv(Math.max(work.units / FIRST_SHARE, Chunks.CORES), stride) * stride;
      for (; work.done < work.units && System.nanoTime() - start < TRIAL; step *= 2) {
        call.runUntil(work.done + Math.min(step, work.units - work.done));
      }
    }
  }

  private DeviceCall translated() {
    if (translated == null) {
      translated = new DeviceCall(work, history, relaxed);
    }
    return translated;
  }

  private void toJvm() {
    if (residence != null) {
      residence.moveTo(null);
    }
  }

  private void runThere(Context context) {
    DeviceCall call = translated();
    if (residence != null) {
      residence.moveTo(context);
    }
    engine = context.device();
    call.runIn(context, kept);
    if (isTimed && residence != null) {
      context.finish();
    }
  }

  @Override
  public String name() {
    return (kept == null ? "Java " : "Java, kept ") + translated().translation.fingerprint();
  }

  @Override
  public long length() {
    return Math.min((work.units - work.done) * work.block, work.width * work.height * work.depth);
  }

  @Override
  public int weight() {
    return Math.clamp(
        (long) Math.ceil(history.nanosEach * ADDITIONS_PER_NANO), 1, Integer.MAX_VALUE);
  }

  @Override
  public double javaNanosEach() {
    return history.nanosEach / (double) Math.clamp(work.units - work.done, 1, Chunks.CORES);
  }

  @Override
  public int bytesEach() {
    return Math.clamp(translated().launch(Map.of(), kept).bytes() / length(), 0, Integer.MAX_VALUE);
  }

  @Override
  public void check(Device device) {
    try {
      translated().check(device, kept);
    } catch (UnsupportedOperationException | IllegalArgumentException e) {
      reason = Devices.preferred().size() == 1 ? String.valueOf(e.getMessage()) : reason;
      throw e;
    }
  }

  @Override
  public Engine runInJava() {
    toJvm();
    engine = Engine.JAVA;
    try (var call = new JvmCall(work, history)) {
      call.runUntil(work.units);
      restraint = call.restraint;
    }
    return engine;
  }

  @Override
  public Engine runIn(Context shared) {
    runThere(residence == null ? shared : residence.contextOn(shared.device()));
    return engine;
  }

  @Override
  public boolean canRedoAfter(OpenClException failure) {
    reason = "a device failed: " + failure.getMessage();
    return !Objects.requireNonNull(translated).hasWritten && (kept == null || !kept.hasUnfetched());
  }
}
