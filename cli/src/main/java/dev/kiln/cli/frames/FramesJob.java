package dev.kiln.cli.frames;

import dev.kiln.Engine;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import dev.kiln.vision.FrameFormat;
import dev.kiln.vision.RedCounter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of {@code kiln frames}.
 *
 * @param saveFolder where the halved frames go, if anywhere
 */
public record FramesJob(
    Inputs inputs, Engine engine, int threshold, @Nullable Path saveFolder, boolean json) {

  /** Counts every frame. Whatever fails, the results before the failure are written first. */
  public void run(Session session) {
    var report = new FrameReport(session, json, inputs);
    var devices = new ArrayList<String>();
    try (report;
        var saver = saveFolder == null ? null : new FrameSaver(saveFolder, inputs.files());
        var sink = new FrameSink(inputs.layout(), format -> start(format, report, saver))) {
      feed(sink);
      for (Engine used : sink.counter().map(RedCounter::engines).orElse(List.of(engine))) {
        devices.add(used.name());
      }
    }
    report.summarise(devices);
  }

  private RedCounter start(FrameFormat format, FrameReport report, @Nullable FrameSaver saver) {
    return RedCounter.builder(format)
        .threshold(threshold)
        .on(engine)
        .keepHalved(saver != null)
        .start(
            result -> {
              if (saver != null) {
                saver.save(result.frame(), result.halved().orElseThrow(), format);
              }
              report.add(result.frame(), result.count());
            });
  }

  private void feed(FrameSink sink) {
    try {
      for (FrameSource source : inputs.sources()) {
        source.feed(sink);
      }
    } catch (IOException e) {
      throw CommandFailure.badInput(sink.place(), e);
    }
  }
}
