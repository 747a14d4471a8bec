package dev.rollcall.core.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.Caller;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Findings files of earlier releases hold these words, and {@code plan} reads them. */
class StoredSpellingsTest {
  @Test
  void callersKeepTheirs() {
    assertThat(
            Stream.of("JOB", "FRAMEWORK", "BOOKKEEPER", "BLIND_BOOKKEEPER", "UNKNOWN_LIBRARY")
                .map(Caller::ofStored))
        .containsExactly(Caller.values());
  }

  @Test
  void refusalsKeepTheirs() {
    assertThat(Stream.of(Reason.values()).map(Reason::stored))
        .contains(
            "TAKES_OWN_ONLY", "FIGHTS", "KEEPS_PAUSED", "ONCE_LISTED", "GROUP_COMMITS", "RAN_ON");
  }
}
