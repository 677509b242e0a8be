package dev.kiln.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.spark.Addresses.Identity;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AddressesTest {
  private static final String A = "aaaaaaaa-1111-2222-3333-444444444444";
  private static final String B = "bbbbbbbb-1111-2222-3333-444444444444";
  private static final String C = "cccccccc-1111-2222-3333-444444444444";
  private static final List<Identity> HOST =
      List.of(
          new Identity("PoCL", "cpu \"x\"", C, null),
          new Identity("PoCL", "cpu \"x\"", C, null),
          new Identity("NVIDIA", "H200", A, "0000:3b:00.0"),
          new Identity("NVIDIA", "H200", B, "0000:1a:00.0"),
          new Identity("ROCm", "gfx1100", null, "0001:03:00.0"),
          new Identity("Rusticl", "Radeon", null, "0001:03:00.0"));

  private final Addresses addresses = new Addresses(HOST);
  @TempDir Path folder;

  private NvidiaSmi nvidiaSmi(String script) throws Exception {
    Path file = Files.writeString(folder.resolve("nvidia-smi"), "#!/bin/sh\n" + script + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
    return new NvidiaSmi(file.toString());
  }

  private static int find(Addresses in, String address) {
    return in.find(address, index -> "no lookup of " + index + " was expected");
  }

  @Test
  void eachPieceOfHardwareHasOneAddress() {
    assertThat(addresses.distinct(IntStream.range(0, HOST.size()).boxed().toList()))
        .containsExactly("cpu-x-#0", "cpu-x-#1", A, B, "0001:03:00.0");
    assertThat(find(addresses, "cpu-x-#1")).isEqualTo(1);
  }

  @Test
  void anAddressFindsItsDeviceInAnyOrder() {
    for (int seed = 0; seed < 20; seed++) {
      List<Identity> seen = new ArrayList<>(HOST.subList(1, 5));
      Collections.shuffle(seen, new Random(seed));
      for (int gpu = 2; gpu < 5; gpu++) {
        assertThat(seen.get(find(new Addresses(seen), addresses.addressOf(gpu))))
            .isEqualTo(HOST.get(gpu));
      }
    }
  }

  @Test
  void nvidiasSpellingsAreUnderstood() {
    assertThat(List.of("GPU-" + A, "MIG-" + A, "00000000:3B:00.0", "3b:00.0"))
        .allMatch(address -> find(addresses, address) == 2);
  }

  @Test
  void aPlainNumberIsNvidiaSmisIndexAndNeverAPosition() throws Exception {
    NvidiaSmi tool = nvidiaSmi("echo '0, GPU-" + B + "'; echo '1, GPU-" + A + "'");
    assertThat(addresses.find("0", tool)).isEqualTo(3);
    assertThat(addresses.find("1", tool)).isEqualTo(2);
    assertThatThrownBy(() -> addresses.find("2", tool))
        .hasMessageContainingAll("no such index", "kiln-gpus.sh");
  }

  @Test
  void whatCannotBeMatchedIsRefusedWithTheCure() throws Exception {
    NvidiaSmi failing = nvidiaSmi("echo no driver; exit 9");
    assertThatThrownBy(() -> addresses.find("0", failing))
        .hasMessageContainingAll("no driver", "kiln-gpus.sh");
    assertThatThrownBy(() -> addresses.find("0", new NvidiaSmi(folder + "/missing")))
        .hasMessageContaining("kiln-gpus.sh");
    var parts =
        new Addresses(List.of(HOST.get(2), new Identity("NVIDIA", "H200", B, "0000:3b:00.0")));
    assertThatThrownBy(() -> find(parts, "0000:3b:00.0")).hasMessageContainingAll(A, B);
  }
}
