package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsumedRangesTest {
  private static final Partition PARTITION = new Partition("orders", 0);

  private final ConsumedRanges consumedRanges = new ConsumedRanges();

  @Test
  void aResultCountsOnlyOnceTheJobComesBack() {
    assertThat(consumedRanges.isBusy()).isFalse();
    returned(10, 20);
    assertThat(drain()).isEmpty();
    assertThat(consumedRanges.isBusy()).isTrue();
    consumedRanges.confirm();
    assertThat(consumedRanges.isBusy()).isTrue();
    assertThat(drain()).containsExactly("10-20");
    assertThat(consumedRanges.isBusy()).isFalse();
    assertThat(drain()).isEmpty();
  }

  @Test
  void eachJumpBeginsAStretchOfItsOwn() {
    polled(10, 20, 20, 30, 32, 40, 45, 50, 55, 60, 61, 70);
    assertThat(drain())
        .containsExactly(
            "10-40 over 30-32", "40-50 over 40-45", "50-60 over 50-55", "60-70 over 60-61");
    polled(70, 80);
    assertThat(drain()).containsExactly("70-80");
  }

  @Test
  void aJumpIntoTheLastResultIsSeenAtTheClose() {
    polled(0, 20);
    returned(50, 60);
    consumedRanges.standsAt(Map.of(PARTITION, 60L));
    assertThat(drain()).containsExactly("0-50 over 20-50");
  }

  @Test
  void aJumpRightAfterAReportIsSeen() {
    polled(0, 20);
    drain();
    polled(50, 60);
    assertThat(drain()).containsExactly("20-60 over 20-50");
  }

  @Test
  void aStepBackBeginsANewStretch() {
    polled(10, 20, 19, 20);
    assertThat(drain()).containsExactly("10-20", "19-20");
  }

  @Test
  void aResultThatWasThrownAwayDoesNotCount() {
    returned(10, 20);
    consumedRanges.dropInFlight();
    consumedRanges.confirm();
    assertThat(drain()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "5, ''",
    "10, ''",
    "11, 10-11",
    "20, 10-20",
    "90, 10-20",
    "-1, 10-20",
    "-2, ''",
    "-3, 10-20"
  })
  void aSeekLeavesOfTheLastResultWhatLiesBeforeIt(long offset, String done) {
    returned(10, 20);
    consumedRanges.restart(PARTITION, offset, true);
    consumedRanges.confirm();
    assertThat(String.join(",", drain())).isEqualTo(done);
  }

  @Test
  void aSeekIsNoJumpAndMarksOnlyItsFirstStretch() {
    polled(10, 20);
    consumedRanges.restart(PARTITION, 50, true);
    polled(50, 60);
    assertThat(drain()).containsExactly("10-20", "50-60 sought");
    polled(60, 70);
    assertThat(drain()).containsExactly("60-70");
  }

  @Test
  void aFirstRecordBeyondAKnownStartIsAJump() {
    consumedRanges.restart(PARTITION, 0, false);
    polled(40, 50);
    consumedRanges.restart(PARTITION, SeekTarget.LOG_END, true);
    polled(90, 95);
    assertThat(drain()).containsExactly("0-50 over 0-40", "90-95 sought");
  }

  @Test
  void aPositionShowsAJumpButSaysNothingOfAResultInFlight() {
    polled(10, 20);
    consumedRanges.standsAt(Map.of(PARTITION, 100L));
    assertThat(drain()).containsExactly("10-100 over 20-100");
    consumedRanges.standsAt(Map.of(PARTITION, 100L));
    assertThat(consumedRanges.isBusy()).isFalse();
    returned(100, 110);
    consumedRanges.standsAt(Map.of(PARTITION, 110L));
    assertThat(drain()).isEmpty();
  }

  @Test
  void aLostPartitionKeepsWhatWasDoneAndLeavesNoJump() {
    polled(10, 20);
    returned(20, 30);
    consumedRanges.forget(PARTITION);
    consumedRanges.confirm();
    polled(70, 80);
    assertThat(drain()).containsExactly("10-20", "70-80");
  }

  @Test
  void aHundredEndedStretchesAskToBeTold() {
    IntStream.range(0, 100).forEach(again -> polled(10, 20));
    assertThat(consumedRanges.isFull()).isFalse();
    polled(10, 20);
    assertThat(consumedRanges.isFull()).isTrue();
    assertThat(drain()).hasSize(101);
    assertThat(consumedRanges.isFull()).isFalse();
  }

  private void returned(long from, long until) {
    consumedRanges.returned(PARTITION, new OffsetRange(from, until));
  }

  /** Each pair is a result that the job is done with. */
  private void polled(long... ends) {
    for (int at = 0; at < ends.length; at += 2) {
      returned(ends[at], ends[at + 1]);
      consumedRanges.confirm();
    }
  }

  private List<String> drain() {
    return consumedRanges.drain().getOrDefault(PARTITION, List.of()).stream()
        .map(ConsumedRangesTest::describe)
        .toList();
  }

  /** Such as {@code 10-50 over 20-40 sought}. The second offset is the first that is not in it. */
  private static String describe(ConsumedRange consumed) {
    return ends(consumed.range())
        + (consumed.jump() == null ? "" : " over " + ends(consumed.jump()))
        + (consumed.sought() ? " sought" : "");
  }

  private static String ends(OffsetRange range) {
    return range.from() + "-" + range.until();
  }
}
