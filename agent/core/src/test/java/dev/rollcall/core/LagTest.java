package dev.rollcall.core;

import static dev.rollcall.model.findings.Code.EXPIRY_NEAR;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Retention;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class LagTest extends CoreFixture {
  private static final long HOUR = 3_600_000;
  private static final long START = 1_000 * HOUR;

  private final List<Long> lookedAt = new ArrayList<>();
  private LongFunction<LogSample> recordAt = offset -> written(START - 6 * HOUR + offset * 1_000);

  LagTest() {
    now = START;
    growTo(1);
    topicIs(Cleanup.NOT_COMPACTED, Retention.of(10 * HOUR, Retention.UNLIMITED));
  }

  @Override
  LookupResponse answerTo(LookupRequest request) {
    LookupResponse answer = super.answerTo(request);
    answer
        .chooseRecordsToLookAt()
        .forEach(
            (partition, offset) -> {
              lookedAt.add(offset);
              answer.topics.get(TOPIC).firstRecords.put(partition.number(), recordAt.apply(offset));
            });
    return answer;
  }

  private static LogSample written(long time) {
    return sample(OptionalLong.empty(), OptionalLong.of(time));
  }

  private static LogSample sample(OptionalLong first, OptionalLong time) {
    return new LogSample(LogSample.Gaps.NONE, false, first, time, OptionalLong.of(1_000));
  }

  private Job consumerAt(long offset) {
    return job(ReaderType.PLAIN_ASSIGN).start(at(offset, 0)).standAt(at(offset, 0)).checked();
  }

  private void nextCheck() {
    int asked = requests.size();
    while (requests.size() == asked) {
      pass(1_000);
    }
  }

  private static LagSnapshot recorded(Job job) {
    List<ReaderStatus> told =
        job.history().stream().filter(status -> status.snapshot != null).toList();
    return told.get(told.size() - 1).snapshot.topics.get(0).lag;
  }

  @Property(tries = 50, seed = "1")
  void readerThatKeepsUpAsksForNothingAndGetsNoWarning(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 500) Integer> written) {
    LagTest fixture = new LagTest();
    Job job = fixture.consumerAt(0);
    long end = 100;
    for (int count : written) {
      job.standAt(at(end, 0));
      end += count;
      fixture.logs.put(0, new Bounds(0, end));
      fixture.nextCheck();

      assertThat(job.gauge(Gauge.LAG_RECORDS)).isEqualTo(count);
      assertThat(job.gauge(Gauge.LAG_SECONDS)).isBetween(0L, 2 * INTERVAL / 1_000);
      assertThat(job.gauge(Gauge.CATCH_UP_SECONDS)).isZero();
      assertThat(job.codes()).containsExactly(STREAM_OK);
    }
    assertThat(fixture.lookedAt).isEmpty();
  }

  @Test
  void stalledReaderIsLookedAtOnceAndWarnedUntilItReadsOn() {
    Job job = consumerAt(10);
    assertThat(job.gauge(Gauge.LAG_SECONDS)).isEqualTo(-1);
    pass(20 * INTERVAL);

    assertThat(lookedAt).containsExactly(10L);
    assertThat(job.says(EXPIRY_NEAR))
        .contains("partition 0 of orders", "90 records", "6 hours old", "in 3 hours")
        .contains("1970-02-11 20:00:10 UTC");
    assertThat(job.gauge(Gauge.LAG_SECONDS) + job.gauge(Gauge.EXPIRY_SECONDS))
        .isBetween(35_999L, 36_000L);
    assertThat(recorded(job).gaining).isFalse();

    job.standAt(at(100, 0));
    nextCheck();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.gauge(Gauge.LAG_SECONDS)).isZero();
  }

  @Test
  void warningComesAtHalfOfTheRetention() {
    recordAt = offset -> written(START - 4 * HOUR);
    Job job = consumerAt(10);
    pass(HOUR - 2 * INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    pass(4 * INTERVAL);
    assertThat(job.codes()).containsExactly(EXPIRY_NEAR);
  }

  @Test
  void readerThatWillBeThroughAnOldBacklogInTimeIsHealthy() {
    Job job = consumerAt(0);
    for (long offset = 10; offset <= 50; offset += 10) {
      job.standAt(at(offset, 0));
      nextCheck();
      assertThat(job.codes()).containsExactly(STREAM_OK);
    }
    assertThat(job.gauge(Gauge.CATCH_UP_SECONDS)).isBetween(100L, 200L);
    assertThat(lookedAt).hasSize(1);
  }

  @Test
  void readerThatFallsEverFurtherBehindIsWarned() {
    Job job = consumerAt(0);
    for (int check = 1; check <= 14; check++) {
      job.standAt(at(check, 0));
      logs.put(0, new Bounds(0, 100 + 30 * check));
      nextCheck();
    }
    assertThat(job.codes()).containsExactly(EXPIRY_NEAR);
    assertThat(job.gauge(Gauge.CATCH_UP_SECONDS)).isEqualTo(-1);
  }

  @Test
  void batchesInTheQueueStillCountAsLag() {
    Job job = stream(0).process(10, 20, 0).standAt(at(100, 0));
    nextCheck();
    assertThat(job.gauge(Gauge.LAG_RECORDS)).isEqualTo(80);
  }

  @Test
  void unreadPartitionHasItsTimesWhenItIsFirstReported() {
    growTo(2);
    set("mode", "report");
    Job job = stream(0);

    assertThat(job.history().stream().flatMap(status -> status.findings.stream()))
        .filteredOn(finding -> finding.code() == PARTITIONS_UNREAD)
        .isNotEmpty()
        .allSatisfy(finding -> assertThat(finding.message()).contains("is 6 hours old"));
    assertThat(job.finding(PARTITIONS_UNREAD).numbers())
        .containsAllEntriesOf(
            Map.of("oldestUnreadAt", START - 6 * HOUR, "expiresAt", START + 4 * HOUR));
    assertThat(job.says(EXPIRY_NEAR)).contains("partition 1 of");
  }

  @Test
  void partitionThatIsAboutToBeAddedGetsNoWarning() {
    growTo(2);
    Job job = stream(0).applyPlan();

    assertThat(job.says(PARTITIONS_ADDED)).doesNotContain("oldest");
    assertThat(job.finding(PARTITIONS_ADDED).numbers()).containsKey("oldestUnreadAt");
    assertThat(job.history().stream().flatMap(status -> status.findings.stream()))
        .noneMatch(finding -> finding.code() == EXPIRY_NEAR);
  }

  @Test
  void lossAtTheStartEndsWithTheOldestSurvivor() {
    logs.put(0, new Bounds(60, 100));
    Job job = stream(0);
    assertThat(job.says(RECORDS_EXPIRED)).endsWith("no later than 1970-02-11 10:01:00 UTC.");
  }

  @Test
  void lossOfRecordsThatWereSeenHasBothEnds() {
    Job job = stream(0).standAt(at(10, 0));
    pass(3 * INTERVAL);
    logs.put(0, new Bounds(60, 100));
    nextCheck();

    assertThat(job.says(RECORDS_EXPIRED))
        .endsWith("between 1970-02-11 10:00:10 UTC and 1970-02-11 10:01:00 UTC.");
    assertThat(job.gauge(Gauge.LOST_UNTIL) - job.gauge(Gauge.LOST_FROM)).isEqualTo(50);
    assertThat(recorded(job).lostFrom).isEqualTo(START - 6 * HOUR + 10_000);
  }

  @Test
  void saysWhenRecordsHaveNoTimestamps() {
    recordAt = offset -> sample(OptionalLong.of(offset), OptionalLong.empty());
    Job job = consumerAt(10);
    pass(3 * INTERVAL);

    assertThat(recorded(job).unknownBecause).contains("no timestamps");
    assertThat(job.gauge(Gauge.LAG_SECONDS)).isEqualTo(-1);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void saysWhenRetentionCannotBeLearned() {
    topicIs(Cleanup.UNKNOWN, Retention.UNKNOWN);
    Job job = consumerAt(10);
    pass(3 * INTERVAL);

    assertThat(recorded(job).unknownBecause).contains("retention could not be learned");
    assertThat(job.gauge(Gauge.LAG_SECONDS)).isGreaterThan(21_000);
    assertThat(job.gauge(Gauge.EXPIRY_SECONDS)).isEqualTo(-1);
  }

  @Test
  void backlogOfHalfTheRetainedBytesIsNearItsExpiry() {
    topicIs(Cleanup.NOT_COMPACTED, Retention.of(Retention.UNLIMITED, 3_000));
    Job job = consumerAt(0);
    pass(3 * INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);

    logs.put(0, new Bounds(0, 160));
    nextCheck();
    assertThat(job.says(EXPIRY_NEAR)).contains("retention.bytes");
  }

  @Test
  void trailingTransactionMarkerIsNoLag() {
    recordAt = offset -> sample(OptionalLong.of(100), OptionalLong.empty());
    Job job = consumerAt(99);
    pass(30 * INTERVAL);

    assertThat(job.gauge(Gauge.LAG_RECORDS)).isZero();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(lookedAt).hasSize(1);
  }

  @Test
  void lookThatFailsIsRepeatedRarelyAndCostsNoVerdict() {
    recordAt = offset -> LogSample.UNKNOWN;
    Job job = consumerAt(10);
    pass(20 * INTERVAL);

    assertThat(lookedAt).hasSize(3);
    assertThat(recorded(job).unknownBecause).contains("could not be read");
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }
}
