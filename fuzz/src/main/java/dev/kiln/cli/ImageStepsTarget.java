package dev.kiln.cli;

import static dev.kiln.fuzz.Target.require;
import static dev.kiln.fuzz.Target.texts;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kiln.Type;
import dev.kiln.array.NdArray;
import dev.kiln.fuzz.Fixtures;
import dev.kiln.fuzz.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;

/** Steps of {@code kiln image} on a picture and a stack. They run, or are refused as bad input. */
public final class ImageStepsTarget implements Target {
  /** No file is among these, so nothing is read or written but the target's own. */
  private static final Pattern WORD =
      Pattern.compile(
          "--(gaussian|mean|median|min|max|top-hat|gradient|laplacian|threshold|erode|dilate|open"
              + "|close|fill-holes|distance|label|split|keep-sizes|drop-border|crop|project|zoom"
              + "|rotate|transform|edge|interpolation|corners|spacing|calibrated|channel|time)"
              + "|[-+\\d,:][-+.\\d,:]*|[a-z]+");

  /** Large windows and factors are large jobs. */
  private static final Pattern SKIPPED =
      Pattern.compile("(?<![.\\d])\\d{3}|zoom.*zoom|zoom \\S*\\d\\d");

  private static final int MAX_WORDS = 24;

  @Override
  public List<byte[]> seeds() {
    return texts(
        "--gaussian 0.5,1 --threshold otsu --label --keep-sizes 2:50 --drop-border",
        "--median 3 --top-hat 5,3 --threshold 40 --open 1 --corners --fill-holes --split 1",
        "--edge wrap --mean 4 --min 2 --max 1,2,3 --gradient 1 --laplacian 0 --project mean",
        "--crop 1:4,:5 --zoom 1.5 --interpolation cubic --rotate 30 --edge mirror",
        "--transform 1,0.5,0,0,1,-2 --interpolation nearest --threshold 9 --erode 1 --label",
        "--spacing 2,1,1 --threshold 60 --dilate 2 --close 1 --distance --threshold 1 --label");
  }

  @Override
  public void check(byte[] input) throws IOException {
    String text = new String(input, UTF_8);
    List<String> steps = List.of(text.split(" "));
    if (steps.size() > MAX_WORDS
        || SKIPPED.matcher(text).find()
        || !steps.stream().allMatch(WORD.asMatchPredicate())) {
      return;
    }
    for (long[] shape : new long[][] {{7, 35}, {3, 6, 5}}) {
      List<Object> words = new ArrayList<>(List.of("image", picture(shape), "--device", "java"));
      words.addAll(steps);
      words.addAll(List.of("--preview", Fixtures.file("preview.png", new byte[0])));
      words.addAll(List.of("--save", Fixtures.file("result.tif", new byte[0])));
      if (steps.contains("--label") || steps.contains("--split")) {
        words.addAll(List.of("--table", Fixtures.file("table.csv", new byte[0])));
      }
      Command run = Command.run(words.toArray());
      require(
          run.exitCode() == 0 || (run.exitCode() == 2 && !run.err().contains("Exception")),
          "it runs or gives a reason, but it said " + run.err());
    }
  }

  private static Path picture(long[] shape) throws IOException {
    Path file = Fixtures.file("picture.npy", new byte[0]);
    long size = NdArray.full(Type.INT, 0, shape).size();
    NdArray.of(new Random(1).ints(size, 0, 100).toArray(), shape).astype(Type.USHORT).save(file);
    return file;
  }
}
