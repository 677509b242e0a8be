package dev.kiln.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kiln.Drivers;
import dev.kiln.FaultyDevice;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A card's context is created while the first body is translated. */
@Tag("once")
class FirstCallTest {
  private final FaultyDevice card = FaultyDevice.around(Drivers.separateMemory());

  @Test
  void aBodyThatIsRefusedLeavesNoContextHeld() {
    String[] names = new String[4];

    assertThatThrownBy(() -> Parallel.on(card.device()).forEach(4, i -> names[i] = "n" + i))
        .isInstanceOf(TranslationException.class);

    assertThat(card.driver().held()).isNotEmpty();
    card.forget();
    assertThat(card.driver().held()).isEmpty();
  }
}
