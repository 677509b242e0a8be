package dev.kiln.cli.devices;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.kiln.cli.Kiln;
import java.io.IOException;

final class Json {
  private Json() {}

  /** What a successful command printed. */
  static JsonNode of(Kiln.Result result) throws IOException {
    return new ObjectMapper().readTree(result.exitedWith(0).out());
  }
}
