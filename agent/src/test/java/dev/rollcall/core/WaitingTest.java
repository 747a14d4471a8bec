package dev.rollcall.core;

import static dev.rollcall.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.findings.Code.PARTITIONS_WAITING;
import static dev.rollcall.findings.Code.STREAM_OK;
import static dev.rollcall.rules.Style.PLAIN_ASSIGN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Retention;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A consumer that took its partitions from the cluster is left to find new ones, for a while. */
class WaitingTest extends Stage {
  private static final long HOUR = 3_600_000;

  @Test
  void itIsAddedToAtHalfTheRetention() {
    Job job = waiting(Retention.of(HOUR + 2_000, Retention.UNLIMITED));
    assertThat(job.codes()).containsExactly(PARTITIONS_WAITING);
    assertThat(job.says(PARTITIONS_WAITING)).contains("100 records", "in 30 minutes.");
    assertThat(job.waits()).isFalse();
    assertAddedAfter(job, HOUR / 2 + 1_000);
    assertThat(job.codes()).doesNotContain(PARTITIONS_WAITING);
  }

  @Test
  void itWaitsForADayAtMost() {
    set("discovery.interval", "1h");
    assertAddedAfter(waiting(Retention.FOR_EVER), 24 * HOUR);
  }

  @Test
  void theOldestRecordsAgeCounts() {
    samples.put(3, sample(OptionalLong.of(now - HOUR / 4), OptionalLong.empty()));
    assertAddedAfter(waiting(Retention.of(HOUR, Retention.UNLIMITED)), HOUR / 4);
  }

  @Test
  void aTimestampFromTheFutureDoesNotPutItOff() {
    samples.put(3, sample(OptionalLong.of(now + HOUR), OptionalLong.empty()));
    assertAddedAfter(waiting(Retention.of(HOUR, Retention.UNLIMITED)), HOUR / 2);
  }

  @Test
  void itIsAddedToAtHalfTheRetainedBytes() {
    samples.put(3, sample(OptionalLong.empty(), OptionalLong.of(1_000)));
    Job job = waiting(Retention.of(Retention.UNLIMITED, 3_000));
    assertThat(job.says(PARTITIONS_WAITING)).contains("retention.bytes");
    growLogTo(149);
    assertThat(job.plan()).isEmpty();
    growLogTo(150);
    assertThat(job.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aBacklogIsMeasuredAnewWhenItHasDoubled() {
    waiting(Retention.of(Retention.UNLIMITED, 1_000_000));
    growLogTo(199);
    assertThat(looks).hasSize(1);
    growLogTo(200);
    assertThat(looks).hasSize(2);
  }

  @Test
  void withoutALimitInBytesOneLookIsEnough() {
    waiting(Retention.FOR_EVER);
    growLogTo(10_000);
    assertThat(looks).containsExactly(Map.of(3, 0L));
  }

  @Test
  void aLogThatHasLostRecordsEndsTheWait() {
    logs.put(3, new Bounds(1, 100));
    assertThat(waiting(Retention.FOR_EVER).plan()).containsExactly("ADD 3@1");
  }

  @Test
  void aNamedTopicIsAddedToAtOnce() {
    set("topics", TOPIC);
    assertThat(waiting(Retention.FOR_EVER).plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aJobThatWasWidenedBeforeDoesNotWaitAgain() {
    ledger.entry = new LedgerEntry(4, "first", true, Map.of(), Map.of(3, 40L), Set.of(), 0, 0);
    assertThat(waiting(Retention.FOR_EVER).plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aJobThatTookOnlyPartOfTheListIsReported() {
    Job job = listing(4).checked();
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void eachGrowthGetsItsOwnWait() {
    Job job = waiting(Retention.of(HOUR, Retention.UNLIMITED));
    pass(HOUR / 4);
    job.assign(3).open(at(0, 3)).checked();
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    growTo(5);
    job.tell(ReaderState::checkAgain).checked();
    pass(HOUR / 2 - INTERVAL);
    assertThat(job.codes()).containsExactly(PARTITIONS_WAITING);
  }

  @Test
  void aWaitingPartitionStaysNewForTheNextStart() {
    commit(10, 0, 1, 2);
    growTo(3);
    Job job =
        job(PLAIN_ASSIGN).get(0, 1, 2).tell(r -> r.listed(Map.of(TOPIC, 3))).begin().checked();
    growTo(4);
    pass(2 * INTERVAL);
    assertThat(job.codes()).containsExactly(PARTITIONS_WAITING);
    end(job);
    assertThat(job(PLAIN_ASSIGN).get(0, 1, 2, 3).begin().checked().plan())
        .containsExactly("REWIND 3@0");
  }

  /** It was told of three partitions, and there are four now. */
  private Job waiting(Retention retention) {
    topicIs(Cleanup.NOT_COMPACTED, retention);
    return listing(3).checked();
  }

  private Job listing(int count) {
    return job(PLAIN_ASSIGN).start(at(10, 0, 1, 2)).tell(r -> r.listed(Map.of(TOPIC, count)));
  }

  private void growLogTo(long end) {
    logs.put(3, new Bounds(0, end));
    pass(INTERVAL);
  }

  private void assertAddedAfter(Job job, long millis) {
    pass(millis - 1);
    assertThat(job.plan()).isEmpty();
    pass(1);
    assertThat(job.plan()).containsExactly("ADD 3@0");
  }

  private static LogSample sample(OptionalLong timestamp, OptionalLong bytes) {
    return new LogSample(LogSample.Gaps.NONE, false, OptionalLong.of(0), timestamp, bytes);
  }
}
