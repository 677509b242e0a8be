package dev.kiln.bench;

import dev.kiln.Device;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Another library, in a process of its own. It says {@code ready}, then answers each line {@code
 * CASE LENGTH REPEATS} with its median time in milliseconds and its sample, or with {@code none}.
 */
final class ProcessPeer implements AutoCloseable {
  /** A median time, and the sample of the result. */
  record Timing(double millis, double sample) {}

  final String name;
  private final Process process;
  private final BufferedReader answers;
  private final Writer questions;

  private ProcessPeer(String name, List<String> command) throws IOException {
    this.name = name;
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
    if (!name.equals("Aparapi")) {
      builder.environment().remove("LD_PRELOAD"); // Only a JVM needs its signals kept.
    }
    process = builder.start();
    answers = process.inputReader(StandardCharsets.UTF_8);
    questions = process.outputWriter(StandardCharsets.UTF_8);
  }

  static boolean hasCuda(Device device) {
    return Run.isGpu(device) && device.capabilities().vendor().contains("NVIDIA");
  }

  /** Those of the named peers that are installed; the others are noted as absent. */
  static List<ProcessPeer> start(List<String> names, Device device) {
    List<Optional<ProcessPeer>> started =
        names.parallelStream().map(name -> start(name, device)).toList();
    return started.stream().flatMap(Optional::stream).toList();
  }

  private static Optional<ProcessPeer> start(String name, Device device) {
    List<List<String>> commands = new ArrayList<>();
    String reason = "it did not start";
    try {
      if (name.equals("Boost.Compute")) {
        String needs = "g++, libboost-dev and ocl-icd-opencl-dev";
        commands.add(
            List.of(compiled("boost.cpp", needs, "g++", "-O1", "-lOpenCL"), device.name()));
      } else if (name.equals("CUB")) {
        commands.add(List.of(compiled("cub.cu", "CUDA 13", "nvcc", "-O1", "-arch=native")));
      } else if (name.equals("Aparapi")) {
        commands.add(aparapiCommand(AparapiPeer.class, device.name()));
      } else {
        // A distribution's packages belong to its own interpreter, which may not be first.
        for (String python : List.of("python3", "/usr/bin/python3")) {
          commands.add(List.of(python, "-c", resource("peers.py"), name, device.name()));
        }
      }
      for (List<String> command : commands) {
        var peer = new ProcessPeer(name, command);
        if (peer.awaitReady()) {
          return Optional.of(peer);
        }
        peer.close();
      }
    } catch (IOException | InterruptedException e) {
      reason = String.valueOf(e.getMessage());
    }
    Run.note(name + " is absent on " + device + ": " + reason);
    return Optional.empty();
  }

  /** Starts a program that uses Aparapi, and does not wait until it is ready. */
  static ProcessPeer aparapi(Class<?> main, String... arguments) throws IOException {
    return new ProcessPeer("Aparapi", aparapiCommand(main, arguments));
  }

  /** Its kernel goes on writing where an array was, so it gets a collector that moves nothing. */
  private static List<String> aparapiCommand(Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>(Run.java(main, arguments));
    command.addAll(
        1, List.of("-XX:+UnlockExperimentalVMOptions", "-XX:+UseEpsilonGC", "-Xlog:disable"));
    return command;
  }

  boolean awaitReady() throws IOException {
    return "ready".equals(answers.readLine());
  }

  /**
   * A program, compiled once for each version of its source, beside the benchmarks' jar.
   *
   * @param needs what must be installed for it
   */
  private static String compiled(String file, String needs, String compiler, String... options)
      throws IOException, InterruptedException {
    String text = resource(file);
    var jar = ProcessPeer.class.getProtectionDomain().getCodeSource().getLocation();
    Path source = Path.of(URI.create(jar.toString())).resolveSibling(file);
    String program = source + "-" + Integer.toHexString(text.hashCode());
    if (!Files.isExecutable(Path.of(program))) {
      Files.writeString(source, text);
      List<String> command = new ArrayList<>(List.of(compiler, source.toString(), "-o", program));
      command.addAll(List.of(options));
      var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
      if (builder.start().waitFor() != 0) {
        throw new IOException("it needs " + needs);
      }
    }
    return program;
  }

  static String resource(String name) throws IOException {
    try (InputStream in = ProcessPeer.class.getResourceAsStream("peers/" + name)) {
      return new String(Objects.requireNonNull(in).readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** Null if the library has no such operation. */
  @Nullable Timing time(String work, int length, int repeats) throws IOException {
    questions.append(work + " " + length + " " + repeats + "\n").flush();
    String answer = answers.readLine();
    if (answer == null) {
      throw new IOException(name + " ended during " + work + " of " + length);
    }
    String[] words = answer.split(" ", -1);
    return words.length < 2
        ? null
        : new Timing(Double.parseDouble(words[0]), Double.parseDouble(words[1]));
  }

  @Override
  public void close() {
    process.destroy();
  }
}
