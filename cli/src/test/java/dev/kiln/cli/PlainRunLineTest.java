package dev.kiln.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class PlainRunLineTest {
  private static final String[] PIECES =
      ("--json|--json=false|--local 2|--local=2,2|--offset 1|--offset -1|--device cpu|--device=|-I a"
              + "|-Ib|-I=c|-D N=1|-DM=2|-D|--option -w|--option=-cl-mad-enable|--option=--json|--print y"
              + "|--print=--json|--save y=o.npy|--save=y=o.npy|--image i=r/float|a=-1|x=@f|--|-|-h"
              + "|--global 8|--trace t|--verbose|--unknown")
          .split("\\|", -1);

  @Test
  void whateverItAcceptsMeansWhatItDoesToPicocli() {
    var random = new Random(2);
    int accepted = 0;
    for (int round = 0; round < 1000; round++) {
      List<String> pieces = new ArrayList<>(List.of("k.cl", "kernel", "--global 4"));
      for (int i = random.nextInt(4); i > 0; i--) {
        pieces.add(random.nextInt(pieces.size() + 1), PIECES[random.nextInt(PIECES.length)]);
      }
      String[] args = ("run " + String.join(" ", pieces)).split(" ", -1);
      RunCommand plain = PlainRunLine.parse(args);
      if (plain != null) {
        accepted++;
        var full = new RunCommand();
        new CommandLine(full)
            .setExpandAtFiles(false)
            .parseArgs(Arrays.copyOfRange(args, 1, args.length));
        assertThat(plain)
            .as("%s", pieces)
            .usingRecursiveComparison()
            .ignoringFields("spec")
            .isEqualTo(full);
      }
    }
    assertThat(accepted).isBetween(300, 900);
  }
}
