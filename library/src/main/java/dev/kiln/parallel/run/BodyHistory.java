package dev.kiln.parallel.run;

import dev.kiln.parallel.Body;
import dev.kiln.parallel.device.Translation;
import dev.kiln.parallel.lift.Lifter;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one class of body. It goes when that class does. The figures only guide choices,
 * so threads may overwrite each other's.
 */
final class BodyHistory {
  /** Translations for other captured classes or lengths of new arrays. The oldest are dropped. */
  private static final int KEPT = 32;

  private static final UnitRunner COMMON = new Loops();

  /** The calls' indices after which a copy of the loops has paid for itself. */
  private static final long BUSY = 4096;

  private static final int TRUSTED = 256;
  private static final int TIMED_SHARE = 16;

  private static final ClassValue<BodyHistory> ALL =
      new ClassValue<>() {
        @Override
        protected BodyHistory computeValue(Class<?> type) {
          // JShell changes methods in place, so an earlier translation may be out of date.
          return new BodyHistory(!type.getName().startsWith("REPL."));
        }
      };

  /** A translation, with the values that it reads from one body. */
  @SuppressWarnings("ArrayRecordComponent")
  record Translated(Translation translation, @Nullable Object[] values) {}

  private record Entry(Translation translation, Class<?> form) {}

  /** What one thread of the JVM took for an index, or NaN before the first call. */
  double nanosEach = Double.NaN;

  /** The time that the JVM has spent since a device was last found unable to run it. */
  double javaNanos;

  /** Whether it has been seen to reach a buffer. */
  boolean usesBuffers;

  /** Whether it has run on several threads, and so was not called by a class's initializer. */
  boolean hasSpread;

  @Nullable String refusal;

  /** How many calls in a row were very short. */
  int trifles;

  /** Whether its code stays the same from call to call. */
  final boolean remembers;

  private UnitRunner loops = COMMON;
  private long indices;
  private volatile List<Entry> entries = List.of();

  private BodyHistory(boolean remembers) {
    this.remembers = remembers;
  }

  static BodyHistory of(Body body) {
    return ALL.get(body.getClass());
  }

  /** Counts a call that is expected to be very short. After many, most are not timed. */
  boolean skipsTiming() {
    trifles = trifles < TRUSTED + TIMED_SHARE ? trifles + 1 : TRUSTED;
    return trifles > TRUSTED;
  }

  /** The loops for a call of this many indices. */
  UnitRunner loopsFor(long count) {
    if (indices < BUSY) {
      indices += Math.min(count, BUSY);
      loops = indices < BUSY ? COMMON : UnitRunner.copyOfLoops();
    }
    return loops;
  }

  /**
   * Finds or makes a translation.
   *
   * @param root the body, or the one that Kiln has wrapped it in
   */
  Translated translate(Body root, Work work, boolean relaxed) {
    for (Entry entry : entries) {
      var routine = entry.translation.routine;
      if (entry.form.equals(work.form)
          && routine.relaxed() == relaxed
          && routine.groupSize() == work.groupSize) {
        @Nullable Object[] values = routine.captures().read(root);
        if (values != null) {
          return new Translated(entry.translation, values);
        }
      }
    }
    Method method = work.form.getMethods()[0];
    var translation = new Translation(Lifter.lift(root, method, work.groupSize, relaxed));
    if (remembers) {
      List<Entry> more = new ArrayList<>(entries);
      more.addFirst(new Entry(translation, work.form));
      entries = List.copyOf(more.subList(0, Math.min(more.size(), KEPT)));
    }
    @Nullable Object[] values = translation.routine.captures().read(root);
    return new Translated(
        translation,
        Objects.requireNonNull(values, "another thread changed what the body captured"));
  }
}
