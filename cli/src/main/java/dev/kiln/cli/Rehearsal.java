package dev.kiln.cli;

import dev.kiln.cli.io.Session;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;

/**
 * Runs typical commands while the JVM records its start-up cache. Classes that are not touched here
 * are loaded the slow way, so a new subcommand should add a line.
 */
final class Rehearsal {
  private Rehearsal() {}

  /** Takes the name of a scratch folder. */
  public static void main(String[] args) throws IOException {
    Path scratch = Path.of(args[0]);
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
    Main.run(session, "cache", "list");
    Main.run(session, "frames", images.toString(), "--device", "java", "--save", saved);
    Main.run(session, "frames", images.toString());
    System.exit(Main.run(session, "frames", raw, "--size", "1024x1024", "--json"));
  }
}
