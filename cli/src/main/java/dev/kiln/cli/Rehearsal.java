package dev.kiln.cli;

import dev.kiln.cli.io.Session;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;

/**
 * Runs typical commands while the JVM records its start-up cache. Classes that are not touched here
 * are loaded the slow way, so a new subcommand should add a line.
 */
final class Rehearsal {
  private Rehearsal() {}

  /**
   * Takes the name of a scratch folder, then {@code run} for that command alone or any other word.
   */
  public static void main(String[] args) throws IOException {
    Path scratch = Path.of(args[0]);
    if (args[1].equals("run")) {
      rehearseRun(Session.ofProcess(), scratch);
      System.exit(0);
    }
    Path images = Files.createDirectories(scratch.resolve("images"));
    var image = new BufferedImage(64, 64, BufferedImage.TYPE_3BYTE_BGR);
    for (String format : List.of("png", "jpg", "bmp", "tif")) {
      ImageIO.write(image, format, images.resolve("frame." + format).toFile());
    }
    String raw = Files.write(scratch.resolve("frame.rgba"), new byte[4 << 20]).toString();
    String saved = scratch.resolve("saved").toString();

    Session session = Session.ofProcess();
    Main.run(session, "--help");
    Path kernel = Files.writeString(scratch.resolve("k.cl"), "kernel void k(global int* x) {}");
    Main.run(session, "build", kernel.toString(), "-D", "N=1", "--json");
    String file = rehearseRun(session, scratch);
    Main.run(session, "build", file); // so that the rehearsal of run alone loads it from disk
    Main.run(session, "devices");
    Main.run(session, "devices", "--json");
    Main.run(session, "select", "--workload", "latency");
    Main.run(session, "cache", "list");
    Main.run(session, "frames", images.toString(), "--device", "java", "--save", saved);
    Main.run(session, "frames", images.toString());
    rehearseImage(session, images.resolve("frame.tif"), scratch);
    System.exit(Main.run(session, "frames", raw, "--size", "1024x1024", "--json"));
  }

  private static void rehearseImage(Session session, Path picture, Path scratch) {
    String steps = "--channel 0 --median 3 --gaussian 2 --threshold otsu --label --device ";
    for (String device : List.of("auto", "cpu")) {
      List<String> args = new ArrayList<>(List.of("image", picture.toString()));
      args.addAll(List.of((steps + device).split(" ", -1)));
      args.addAll(List.of("--table", scratch.resolve("labels.csv").toString()));
      args.addAll(List.of("--save", scratch.resolve("labels.tif").toString()));
      args.addAll(List.of("--preview", scratch.resolve("labels.png").toString()));
      Main.run(session, args.toArray(new String[0]));
    }
  }

  /** Returns the file of the kernel. */
  private static String rehearseRun(Session session, Path scratch) throws IOException {
    String text = "kernel void k(float a, int n, global float* x) { *x += a; }";
    String file = Files.writeString(scratch.resolve("run.cl"), text).toString();
    Path saved = scratch.resolve("x.npy");
    for (String x : List.of("[1,2]", "random:20000", "@" + saved, "zeros:4")) {
      List<String> args = new ArrayList<>(List.of("run", file, "k", "--global", "1", "a=2.5"));
      args.addAll(List.of("n=1", "x=" + x, "--print", "x", "--save", "x=" + saved));
      args.addAll(x.startsWith("[") ? List.of("--json") : List.of("--local", "1"));
      Main.run(session, args.toArray(new String[0]));
    }
    return file;
  }
}
