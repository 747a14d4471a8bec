package dev.rollcall.compatibility;

import dev.rollcall.harness.Library;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("compatibility")
class EveryClientIT extends ClientScenario {
  static List<String> releases() {
    return Library.KAFKA.releases();
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("releases")
  void repairsAGrownTopic(String release) {
    assertRepairsAGrownTopic(release);
  }
}
