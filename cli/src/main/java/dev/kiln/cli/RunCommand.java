package dev.kiln.cli;

import dev.kiln.Context;
import dev.kiln.Device;
import dev.kiln.Kernel;
import dev.kiln.Program;
import dev.kiln.cli.io.CommandFailure;
import dev.kiln.cli.io.Session;
import dev.kiln.cli.io.TraceFile;
import dev.kiln.cli.run.Arguments;
import dev.kiln.cli.run.Elements;
import dev.kiln.cli.run.KernelOutput;
import dev.kiln.cli.run.Results;
import dev.kiln.cli.run.Sizes;
import dev.kiln.source.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run a kernel, and print or save its results.")
final class RunCommand implements Subcommand {
  @Mixin KernelOptions job = new KernelOptions();

  @Mixin BuildFlags flags = new BuildFlags();

  @Mixin DeviceOption device = new DeviceOption();

  @Option(names = "--print", paramLabel = "NAME", description = "Print a buffer or image.")
  List<String> prints = new ArrayList<>();

  @Option(
      names = "--save",
      paramLabel = "NAME=FILE",
      description = "Write a buffer or image as .npy, .bin or a picture.")
  List<String> saves = new ArrayList<>();

  @Option(names = "--trace", paramLabel = "FILE", description = "Write a timeline for Perfetto.")
  @Nullable Path trace;

  @Option(names = "--json", description = "Print one line of JSON; printf goes to standard error.")
  boolean json;

  @Override
  public void run(Session session) {
    Sizes sizes = job.sizes();
    Source source = flags.source(job.file);
    List<Device> devices = List.of(device.openCl(session));
    try (TraceFile spans = trace == null ? null : new TraceFile(trace, job.inputs());
        Context context = spans == null ? Context.open(devices) : Context.open(devices, spans)) {
      Program program = flags.build(context, job.file);
      if (!program.log().isEmpty()) {
        session.err().println(program.log());
      }
      String text = isSpirV() ? "" : source.expand().text();
      Kernel kernel = job.kernelOf(program);
      Arguments arguments = job.argumentsFor(kernel, text);
      var results = new Results(kernel, arguments, sizes, prints, saves);
      @Nullable Object[] values = arguments.create(context, kernel);
      try (var _ = new KernelOutput(isSpirV() || text.contains("printf"), json)) {
        sizes.applyTo(kernel.bind(values)).run();
        context.finish();
      } catch (IllegalArgumentException e) {
        throw CommandFailure.badInput(CommandFailure.reason(e));
      }
      results.save(values);
      report(program, results.toPrint(values), session);
    }
  }

  private boolean isSpirV() {
    return job.file.toString().toLowerCase(Locale.ROOT).endsWith(".spv");
  }

  private void report(Program program, Map<String, Elements> contents, Session session) {
    if (!json) {
      Results.print(contents, session.out());
      return;
    }
    session
        .out()
        .jsonLine(
            out -> {
              out.writeStringField("origin", program.origin().name().toLowerCase(Locale.ROOT));
              out.writeStringField("device", program.device().name());
              out.writeObjectFieldStart("buffers");
              Results.write(contents, out);
              out.writeEndObject();
            });
  }
}
