package dev.rollcall.core;

import static dev.rollcall.model.findings.Code.NOT_CHECKED;
import static dev.rollcall.model.findings.Code.OFFSET_OUT_OF_RANGE;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.RangesComplete;
import dev.rollcall.core.ReaderEvent.RangesGiven;
import dev.rollcall.core.ReaderEvent.RangesTaken;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Code;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GivenRangesTest extends CoreFixture {
  private final Job job = job(ReaderType.RANGES);

  @ParameterizedTest
  @CsvSource({
    "0, 1, 0, 100, PARTITIONS_UNREAD",
    "0, 1, 5, 91, PARTITIONS_UNREAD",
    "0, 1, 100, 100, PARTITIONS_UNREAD",
    "0, 1, 0, 89, NOT_CHECKED",
    "1, 2, 0, 100, NOT_CHECKED"
  })
  void onlyTheFirstPartitionsReadToAboutTheirEndLookStale(
      int one, int other, long from, long until, Code verdict) {
    call(from, until, one, other).begin().checked();
    assertThat(job.codes()).as("while more calls may come").isEmpty();
    assertThat(job.tell(new RangesComplete()).codes()).containsExactly(verdict);
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void emptyPartitionsMayBeLeftOut() {
    logs.put(3, new Bounds(0, 0));
    call(0, 100, 0, 1, 2).begin().checked().tell(new RangesComplete());
    assertThat(job.codes()).containsExactly(NOT_CHECKED);
  }

  @Test
  void aCallForEachPartitionCoversTheTopicAndWaitsOnce() {
    call(0, 100, 0).begin().checked();
    call(0, 100, 1, 2, 3);
    assertThat(job.waits()).isFalse();
    assertThat(job.checked().codes()).containsExactly(STREAM_OK);
    assertThat(requests).hasSize(1);
  }

  @Test
  void aJobThatGoesRoundIsToldWithoutEnding() {
    call(0, 100, 0, 1).begin().checked();
    assertThat(call(100, 100, 0, 1).checked().codes()).isEmpty();
    assertThat(call(100, 100, 0, 1).checked().codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void aRangeBeyondTheLogIsAnError() {
    call(0, 101, 0, 1, 2, 3).begin().checked();
    pass(5_000);
    assertThat(job.says(OFFSET_OUT_OF_RANGE)).contains("is at 101 but ends at 100");
  }

  @Test
  void anExpiredStartIsMovedUpOnlyOnRequestAndOnlyWhileTheJobWaits() {
    logs.put(0, new Bounds(10, 100));
    assertThat(call(0, 100, 0, 1, 2, 3).begin().checked().codes()).contains(OFFSET_OUT_OF_RANGE);
    set("expired", "skip");
    assertThat(job.checked().plan()).containsExactly("SKIP 0@10");
    job.tell(new RangesTaken());
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).contains(OFFSET_OUT_OF_RANGE);
  }

  @Test
  void whatExpiresAfterTheCallWasJudgedIsNoError() {
    call(0, 100, 0, 1, 2, 3).begin().checked().tell(new RangesTaken());
    logs.put(0, new Bounds(50, 100));
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @ParameterizedTest
  @CsvSource({"1999, 100, 1", "2000, 100, 2", "0, 101, 2"})
  void aCallIsJudgedByTheLastAnswerOnlyIfThatIsRecentAndCoversIt(
      long later, long until, int asked) {
    call(0, 50, 0, 1, 2, 3).begin().checked();
    pass(later);

    call(50, until, 0, 1, 2, 3).checked();

    assertThat(requests).hasSize(asked);
  }

  private Job call(long from, long until, int... numbers) {
    Map<Partition, OffsetRange> ranges =
        partitions(numbers).stream()
            .collect(Collectors.toMap(p -> p, p -> new OffsetRange(from, until)));
    return job.tell(new RangesGiven(ranges));
  }
}
