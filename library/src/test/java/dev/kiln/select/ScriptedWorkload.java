package dev.kiln.select;

import dev.kiln.Engine;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/** A workload that no store has seen, whose trials a test makes up. */
final class ScriptedWorkload implements Workload {
  final List<Engine> prepared = new CopyOnWriteArrayList<>();
  int version = 1;
  boolean java = true;
  private final String name = UUID.randomUUID().toString();
  private final BiFunction<Engine, Long, Trial> script;

  ScriptedWorkload(BiFunction<Engine, Long, Trial> script) {
    this.script = script;
  }

  /** A trial that does nothing, or takes far longer than that. */
  static Trial trial(boolean quick, boolean right) {
    return new Trial() {
      @Override
      public void run() {
        if (!quick) {
          LockSupport.parkNanos(2_000_000);
        }
      }

      @Override
      public boolean isRight() {
        return right;
      }
    };
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int version() {
    return version;
  }

  @Override
  public boolean runsOnJava() {
    return java;
  }

  @Override
  public Trial prepare(Engine engine, long size) {
    prepared.add(engine);
    return script.apply(engine, size);
  }
}
