package dev.kiln.ops;

import dev.kiln.ops.tree.Kind;
import dev.kiln.ops.tree.Monoid;
import dev.kiln.ops.tree.Node;
import dev.kiln.ops.tree.Operator;
import dev.kiln.ops.tree.Plan;
import dev.kiln.ops.work.Backend;
import dev.kiln.ops.work.Data;
import dev.kiln.ops.work.Job;
import java.io.Serializable;
import java.util.List;
import java.util.NoSuchElementException;

/** How a reduction is made of the engines' passes. Its state between parts is a few words. */
interface Reducer<R> extends Serializable {
  List<Plan> plans();

  long[] reduce(Backend backend, Job job);

  /** The state for a part of {@code length} elements followed by another. */
  long[] join(long[] first, long length, long[] second, Operation<?> owner);

  R result(long[] state);

  /** The one word that a fold with a built-in operation comes to. */
  static long fold(Backend backend, Plan plan, Job job) {
    if (job.length() == 0) {
      return plan.monoid().identity();
    }
    long[] words = backend.fold(plan, job);
    return plan.monoid().combine(words, 0, words.length);
  }

  /**
   * A sum, or a user's own operation.
   *
   * @param again folds partial results, where only compiled code can
   */
  record Total(Plan plan, Plan again) implements Reducer<Number> {
    static Total of(Plan plan) {
      return new Total(
          plan, Plan.of(Plan.Algorithm.FOLD, Node.input(plan.kind(), 0), plan.monoid()));
    }

    @Override
    public List<Plan> plans() {
      return List.of(plan, again);
    }

    @Override
    public long[] reduce(Backend backend, Job job) {
      if (plan.monoid().commutes() || job.length() == 0) {
        return new long[] {fold(backend, plan, job)};
      }
      return toOne(backend, backend.fold(plan, job), job);
    }

    private long[] toOne(Backend backend, long[] words, Job job) {
      while (words.length > 1) {
        words = backend.fold(again, job.over(Data.ofWords(plan.kind(), words)));
      }
      return words;
    }

    @Override
    public long[] join(long[] first, long length, long[] second, Operation<?> owner) {
      long[] both = {first[0], second[0]};
      if (plan.monoid().commutes()) {
        return new long[] {plan.monoid().combine(both, 0, 2)};
      }
      // The context that made the parts may be closed by now, or in another process.
      Job job = owner.over(Data.ofWords(plan.kind(), both));
      return Router.run(List.of(again), job, null, backend -> toOne(backend, both, job));
    }

    @Override
    public Number result(long[] state) {
      return plan.kind().number(state[0]);
    }
  }

  /** The number of kept elements. */
  record Count(Plan plan, boolean filtered) implements Reducer<Long> {
    static Count of(Term term) {
      Node one = term.with(Node.constant(Kind.INT, 1)).orElse(0);
      return new Count(Plan.fold(Operator.ADD, one.to(Kind.LONG)), term.kept() != null);
    }

    @Override
    public List<Plan> plans() {
      return List.of(plan);
    }

    @Override
    public long[] reduce(Backend backend, Job job) {
      return new long[] {filtered ? fold(backend, plan, job) : job.length()};
    }

    @Override
    public long[] join(long[] first, long length, long[] second, Operation<?> owner) {
      return new long[] {first[0] + second[0]};
    }

    @Override
    public Long result(long[] state) {
      return state[0];
    }
  }

  /** A minimum or maximum. The state has a second word that says whether there was any value. */
  record Extreme(Plan plan, Count count) implements Reducer<Number> {
    static Extreme of(Operator operator, Term term) {
      long identity = Monoid.of(operator, term.kind()).identity();
      return new Extreme(Plan.fold(operator, term.orElse(identity)), Count.of(term));
    }

    @Override
    public List<Plan> plans() {
      return List.of(plan, count.plan);
    }

    @Override
    public long[] reduce(Backend backend, Job job) {
      long word = fold(backend, plan, job);
      boolean any = word != plan.monoid().identity() || count.reduce(backend, job)[0] > 0;
      return new long[] {word, any ? 1 : 0};
    }

    @Override
    public long[] join(long[] first, long length, long[] second, Operation<?> owner) {
      long word = plan.monoid().combine(new long[] {first[0], second[0]}, 0, 2);
      return new long[] {word, first[1] | second[1]};
    }

    @Override
    public Number result(long[] state) {
      if (state[1] == 0) {
        throw new NoSuchElementException(
            "there is no " + plan.monoid().builtIn() + " of no values");
      }
      return plan.kind().number(state[0]);
    }
  }

  /** A histogram. */
  record Bins(Plan plan) implements Reducer<long[]> {
    @Override
    public List<Plan> plans() {
      return List.of(plan);
    }

    @Override
    public long[] reduce(Backend backend, Job job) {
      return job.length() == 0 ? new long[plan.bins()] : backend.histogram(plan, job);
    }

    @Override
    public long[] join(long[] first, long length, long[] second, Operation<?> owner) {
      long[] sums = first.clone();
      for (int i = 0; i < sums.length; i++) {
        sums[i] += second[i];
      }
      return sums;
    }

    @Override
    public long[] result(long[] state) {
      return state.clone();
    }
  }
}
