package dev.kiln;

import static org.assertj.core.api.Assertions.assertThatCode;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("once")
class PreloadTest {
  @Test
  void everyClassThatItNamesExists() {
    assertThatCode(Preload::loadClasses).doesNotThrowAnyException();
  }
}
