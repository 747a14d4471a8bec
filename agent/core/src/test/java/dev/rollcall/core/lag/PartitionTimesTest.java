package dev.rollcall.core.lag;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionTimesTest {
  private static final long SPAN = 1_000;
  private static final long PAUSE = 5_000;
  private static final Bounds LOG = new Bounds(0, 100);

  private final PartitionTimes times = new PartitionTimes();

  @ParameterizedTest
  @CsvSource({"100, 10050", "109, 10950", "110, 11025", "129, 11975", "130, 12100"})
  void aRecentRecordsTimeLiesBetweenTheChecksAroundIt(long offset, long time) {
    check(10_000, 100, 0);
    check(11_000, 110, 0);
    check(12_000, 130, 0);

    assertThat(times.first(offset, new Bounds(0, 135), 13_000, SPAN).firstTimestamp())
        .hasValue(time);
    assertThat(times.isLookedAt()).isFalse();
  }

  @Test
  void checksThatLieTooFarApartGiveNoEstimate() {
    check(10_000, 100, 0);

    assertThat(times.first(100, new Bounds(0, 110), 14_000, SPAN)).isNotNull();
    assertThat(times.first(100, new Bounds(0, 110), 14_001, SPAN)).isNull();
  }

  @ParameterizedTest
  @CsvSource({"10249, false", "10250, true"})
  void aCheckIsKeptOnlyAQuarterSpanAfterTheLast(long at, boolean kept) {
    check(10_000, 100, 0);
    check(at, 200, 0);

    times.forgetMarks(at + SPAN, SPAN);

    assertThat(times.isBehind(150, at + SPAN, SPAN)).isEqualTo(kept);
  }

  @Test
  void aReaderIsBehindOnceItsRecordHasWaitedASpan() {
    check(10_000, 100, 0);
    check(10_500, 200, 0);
    times.forgetMarks(11_499, SPAN);

    assertThat(times.isBehind(99, 10_999, SPAN)).isFalse();
    assertThat(times.isBehind(99, 11_000, SPAN)).isTrue();
    assertThat(times.isBehind(100, 11_499, SPAN)).isFalse();
  }

  @Test
  void aLookGivesTheRecordsOwnTimeAndTheBytesThatStillWait() {
    look(10_000, 20, 4_000);

    LogSample first = times.first(60, LOG, 10_000, SPAN);

    assertThat(first.firstTimestamp()).hasValue(4_000);
    assertThat(first.bytes()).hasValue(400);
    assertThat(times.first(19, LOG, 10_000, SPAN)).isNull();
  }

  @Test
  void theNextLookIsDueAfterATenthOfTheRecordsAge() {
    look(10_000, 20, 4_000);

    assertThat(times.isLookDue(20, 99_000, PAUSE)).as("the same record").isFalse();
    assertThat(times.isLookDue(30, 10_599, PAUSE)).isFalse();
    assertThat(times.isLookDue(30, 10_600, PAUSE)).isTrue();
    assertThat(times.isLookDue(19, 10_000, PAUSE)).as("after a rewind").isTrue();
  }

  @Test
  void aFailedLookIsTriedAgainAtOnceAndThenAfterAPause() {
    assertThat(times.wasTried()).isFalse();
    times.looked(10_000, 20, LOG, null, true);
    assertThat(times.wasTried()).isTrue();
    assertThat(times.isLookDue(20, 10_000, PAUSE)).isTrue();

    times.looked(10_000, 20, LOG, null, true);

    assertThat(times.isLookDue(20, 14_999, PAUSE)).isFalse();
    assertThat(times.isLookDue(20, 15_000, PAUSE)).isTrue();
  }

  @Test
  void onlyTheLooksAtTheFourHighestOffsetsAreKept() {
    for (long offset = 10; offset <= 50; offset += 10) {
      look(10_000, offset, offset * 100);
    }

    assertThat(times.writtenSince(19)).isNull();
    assertThat(times.writtenSince(29)).isEqualTo(2_000);
  }

  @Test
  void aReaderThatStandsStillForASpanLosesGround() {
    check(10_000, 100, 20);

    assertThat(times.losesGround(20, 10_999, SPAN)).isFalse();
    assertThat(times.losesGround(20, 11_000, SPAN)).isTrue();
    assertThat(times.losesGround(21, 11_000, SPAN)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"4999, true", "5000, true", "5001, false"})
  void soDoesOneWhoseOldestRecordGetsNoYounger(long written, boolean loses) {
    look(10_000, 20, 4_000);
    look(11_000, 30, written);

    assertThat(times.losesGround(30, 11_000, SPAN)).isEqualTo(loses);
  }

  @Test
  void theGainIsWhatWasReadLessWhatWasWritten() {
    check(10_000, 100, 20);

    assertThat(times.gainRate(20, LOG, 10_000)).isNull();
    assertThat(times.gainRate(70, new Bounds(0, 130), 11_000)).isEqualTo(0.02);
  }

  private void check(long at, long end, long offset) {
    times.checked(at, new Bounds(0, end), offset, SPAN);
  }

  /** Each record has 10 bytes. */
  private void look(long at, long offset, long written) {
    LogSample first =
        new LogSample(
            LogSample.Gaps.NONE,
            false,
            OptionalLong.of(offset),
            OptionalLong.of(written),
            OptionalLong.of(10 * LOG.waitingFrom(offset)));
    times.looked(at, offset, LOG, first, true);
  }
}
