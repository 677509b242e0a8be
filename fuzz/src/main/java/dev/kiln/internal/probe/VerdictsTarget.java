package dev.kiln.internal.probe;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.fuzz.Target;
import dev.kiln.internal.probe.Outcome.Word;
import dev.kiln.internal.store.Store;
import java.util.List;
import java.util.Set;

/** A stored verdict is ignored unless it tells how a trial ended, and can always be replaced. */
public final class VerdictsTarget implements Target {
  private static final long NOW = 1000;
  private static final Set<Word> ENDS =
      Set.of(Word.PASSED, Word.WRONG, Word.FAILED, Word.CRASHED, Word.KILLED, Word.HUNG);

  private final Store store = Store.of("fuzzed-verdicts", 1);
  private final Verdicts verdicts = new Verdicts(store, "limit 10");

  @Override
  public List<byte[]> seeds() {
    return texts(
        "0\n0\nlimit 10\nLIBRARY a.so\nDEVICE d\nPASSED ",
        "2000\n300000\nlimit 10\nSTEP loading\nHUNG gave no answer",
        "0\n0\nlimit 10\nLIBRARY a.so");
  }

  @Override
  public void check(byte[] input) {
    require(store.write("key", input), "the store takes the entry");
    Outcome outcome = verdicts.recall("key", NOW);
    require(outcome == null || ENDS.contains(outcome.end()), "a verdict has an end");
    var hung = new Outcome(List.of(Word.HUNG.line(new String(input, UTF_8))));
    verdicts.remember("key", hung, true, NOW);
    Outcome recalled = verdicts.recall("key", NOW);
    require(recalled != null && recalled.end() == Word.HUNG, "a new verdict stands");
  }
}
