package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Partition;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FirstPollsTest {
  private static final Partition PARTITION = new Partition("orders", 0);

  private final FirstPolls polls = new FirstPolls();

  @Test
  void threeEmptyPollsMayBeThrownAway() {
    polls.opened(false);
    polls.polling();
    polls.polling();
    assertThat(polls.areRunning()).isTrue();
    polls.polling();
    assertOver();
  }

  @Test
  void aJobThatChoseItsStartsThrowsNothingAway() {
    polls.opened(true);
    assertOver();
  }

  @Test
  void onlyTheFirstOpeningHasSuchPolls() {
    polls.opened(false);
    polls.opened(false);
    assertOver();
  }

  @Test
  void aPollAfterRecordsShowsThatTheyWereProcessed() {
    polls.opened(false);
    polls.returned(Map.of(PARTITION, 10L));
    polls.polling();
    assertOver();
  }

  @ParameterizedTest
  @CsvSource({
    "9, false, true, true",
    "-2, false, true, true",
    "-3, true, true, false",
    "10, false, false, false",
    "10, true, false, true"
  })
  void aSeekChoosesAStartUnlessItRetries(
      long offset, boolean lastUnsought, boolean chooses, boolean thrownAway) {
    polls.opened(false);
    polls.returned(Map.of(PARTITION, 10L));
    assertThat(polls.seeking(PARTITION, offset, lastUnsought)).isEqualTo(chooses);
    assertThat(polls.takeThrownAway()).isEqualTo(thrownAway);
    assertThat(polls.takeThrownAway()).isFalse();
  }

  @Test
  void aSeekToTheEndDoesNotUndoWhatAnotherSeekShowed() {
    polls.opened(false);
    assertThat(polls.seeking(PARTITION, 500, false)).isTrue();
    polls.seeking(new Partition("orders", 1), SeekTarget.LOG_END, true);
    assertThat(polls.takeThrownAway()).isTrue();
  }

  private void assertOver() {
    assertThat(polls.areRunning()).isFalse();
    assertThat(polls.seeking(PARTITION, 0, true)).isFalse();
    assertThat(polls.takeThrownAway()).isFalse();
  }
}
