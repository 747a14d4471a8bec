package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.RECORDS_SKIPPED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is said and stored of a stream's batches, in one run and across restarts. */
class OffsetTrackerTest extends CoreFixture {
  @Test
  void aFailedBatchIsSkippedOnlyOnceTheStreamGoesPastIt() {
    Job job = stream(0, 1, 2, 3).fail(10, 20, 0, 2).checked();
    assertThat(job.codes()).isEmpty();
    job.process(20, 30, 0, 1, 2, 3);
    assertThat(job.codes()).containsExactly(RECORDS_SKIPPED);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[10 to 19], 2=[10 to 19]}");
    assertThat(job.finding(RECORDS_SKIPPED).numbers()).containsEntry("skipped", 20L);
    assertThat(job.checked().gauge(Gauge.SKIPPED)).isEqualTo(20);
    assertThat(job.finding(RECORDS_SKIPPED).fix())
        .contains(
            "-Drollcall.replay=orders:0@10-19,orders:2@10-19", "-Drollcall.accept=orders:0@10-19");
  }

  @Test
  void anEmptyBatchGoesPastItToo() {
    Job job = stream(0, 1, 2, 3).fail(10, 20, 0).checked().process(20, 20, 0);
    assertThat(job.codes()).containsExactly(RECORDS_SKIPPED);
  }

  @Test
  void aRetryMakesGoodWhatItReads() {
    Job job = skipping().process(10, 15, 0).process(30, 40, 0);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[15 to 19]}");
    assertThat(job.process(15, 20, 0).codes()).containsExactly(STREAM_OK);
    assertThat(job.checked().gauge(Gauge.SKIPPED)).isZero();
    assertThat(job.process(15, 20, 0).checked().gauge(Gauge.REPEATED)).isEqualTo(5);
  }

  @Test
  void whatAnEarlierTryProcessedIsNotSkipped() {
    Job job = stream(0, 1, 2, 3).process(10, 15, 0).fail(10, 20, 0).checked().process(20, 30, 0);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[15 to 19]}");
  }

  @Test
  void skippedOffsetsBecomeExpiredAsTheLogMovesOn() {
    Job job = skipping();
    logs.put(0, new Bounds(14, 100));
    pass(INTERVAL);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[14 to 19]}");
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(4);
    logs.put(0, new Bounds(25, 100));
    pass(INTERVAL);
    assertThat(job.codes()).containsExactlyInAnyOrder(RECORDS_EXPIRED, STREAM_OK);
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(10);
    assertThat(stored(OffsetOutcome.EXPIRED)).isEqualTo("{0=[10 to 19]}");
    assertThat(saved().account().outcomes()).doesNotContainKey(OffsetOutcome.SKIPPED);
  }

  @Test
  void aPartitionWithoutALeaderKeepsItsSkippedOffsets() {
    Job job = skipping();
    leaderless.add(0);
    pass(INTERVAL);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[10 to 19]}");
  }

  @Test
  void aSkipStandsAcrossRestartsHoweverFarTheJobHasCome() {
    end(skipping());
    end(restartAt(30).process(30, 90, 0));
    assertThat(restartAt(90).names(RECORDS_SKIPPED)).isEqualTo("{0=[10 to 19]}");
  }

  @Test
  void goingBackForSkippedRecordsVoidsNothingAndEndsTheFinding() {
    end(skipping());
    Job job = restartAt(10);
    assertThat(job.codes()).isEmpty();
    assertThat(job.process(10, 30, 0).codes()).containsExactly(STREAM_OK);
    assertThat(stored(OffsetOutcome.REPEATED)).isEqualTo("{0=[20 to 29]}");
  }

  @ParameterizedTest
  @CsvSource({"10, ''", "15, '{0=[10 to 14]}'", "20, '{0=[10 to 19]}'", "21, '{0=[10 to 20]}'"})
  void theLastRunsFailureCountsAsFarAsThisRunStartsBeyondIt(long start, String skipped) {
    end(stream(0, 1, 2, 3).fail(10, 20, 0).checked());
    Job job = restartAt(start);
    assertThat(job.codes().contains(RECORDS_SKIPPED) ? job.names(RECORDS_SKIPPED) : "")
        .isEqualTo(skipped);
    assertThat(job.codes()).doesNotContain(STREAM_OK);
  }

  @Test
  void aTopicThatIsRecreatedUnderAStreamHasItsStartSkipped() {
    Job job = stream(0, 1, 2, 3).process(10, 20, 0);
    pass(INTERVAL);
    topicId = "second";
    pass(INTERVAL);
    assertThat(job.names(RECORDS_SKIPPED))
        .isEqualTo("{0=[0 to 19], 1=[0 to 9], 2=[0 to 9], 3=[0 to 9]}");
    assertThat(saved().account().outcomes()).containsOnlyKeys(OffsetOutcome.SKIPPED);
  }

  @Test
  void progressIsStoredAtChecksAndAtTheCloseButASkipAtOnce() {
    Job job = stream(0, 1, 2, 3).process(10, 20, 0);
    assertThat(saved().account().outcomes()).isEmpty();
    pass(INTERVAL);
    assertThat(stored(OffsetOutcome.PROCESSED)).isEqualTo("{0=[10 to 19]}");
    job.fail(10, 20, 1);
    assertThat(stored(OffsetOutcome.SKIPPED)).isEqualTo("{1=[10 to 19]}");
    job.checked().process(20, 30, 1);
    assertThat(stored(OffsetOutcome.PROCESSED)).isEqualTo("{0=[10 to 19], 1=[20 to 29]}");
    job.process(20, 30, 0).close();
    assertThat(stored(OffsetOutcome.PROCESSED)).isEqualTo("{0=[10 to 29], 1=[20 to 29]}");
  }

  @Test
  void aWideTopicKeepsItsWholeAccount() {
    growTo(1_001);
    int[] all = IntStream.range(0, 1_001).toArray();
    stream(all).process(10, 20, all).close();
    assertThat(saved().account().of(OffsetOutcome.PROCESSED).partitions()).hasSize(1_001);
  }

  @Test
  void withoutALedgerTheAccountGoesToTheFindingsAlone() {
    set("mode", "report");
    assertThat(skipping().codes()).containsExactly(RECORDS_SKIPPED);
    assertThat(saves).isEmpty();
  }

  @Test
  void onlyARepeatInAnAddedPartitionIsTheAgentsDoing() {
    Job job = stream(0, 1, 2).applyPlan().process(10, 30, 0, 3).process(20, 40, 0, 3);
    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{3=[20 to 29]}");
    assertThat(stored(OffsetOutcome.REPEATED)).isEqualTo("{0=[20 to 29], 3=[20 to 29]}");
  }

  @Test
  void aBacklogWhoseBatchFailedIsNeitherCaughtUpNorOk() {
    Job job = stream(0, 1, 2).applyPlan().fail(0, 100, 3).checked();
    Map<Partition, OffsetRange> empty = Map.of(partition(3), new OffsetRange(100, 100));
    job.tell(new BatchSucceeded(empty, false, empty.keySet()));
    assertThat(job.codes()).containsExactly(RECORDS_SKIPPED, PARTITIONS_ADDED);
    assertThat(saved().added()).isEqualTo(Map.of(3, LedgerEntry.NO_OFFSET));
  }

  @Test
  void aRecreatedTopicsOffsetsAreNotStoredAgainInThatRun() {
    Job job = stream(0, 1, 2).applyPlan().process(10, 50, 0, 1, 2, 3);
    topicId = "second";
    pass(INTERVAL);
    job.process(50, 60, 0, 1, 2, 3);
    assertThat(saved().added()).isEqualTo(Map.of(3, LedgerEntry.NO_OFFSET));
  }

  @Test
  void aLossIsRecordedAtOnceAndMereProgressIsNot() {
    Job job = stream(0, 1, 2, 3).fail(10, 20, 0).checked();

    assertThat(job.process(20, 30, 0).status().snapshot).isNotNull();
    assertThat(job.process(30, 40, 0).status().snapshot).isNull();
  }

  @Test
  void aRepeatInAPartitionThatTheLastRunAddedIsTheAgentsDoingToo() {
    end(stream(0, 1, 2).applyPlan().process(0, 30, 0, 1, 2, 3));

    Job job = job(SPARK_ASSIGN).start(at(30, 0, 1, 2)).checked().applyPlan().process(20, 40, 3);

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{3=[20 to 29]}");
  }

  @Test
  void aJobThatStartsOverRepeatsNothing() {
    end(stream(0, 1, 2, 3).process(10, 50, 0, 1, 2, 3));

    restartAt(0).process(0, 50, 0, 1, 2, 3).close();

    assertThat(saved().account().outcomes()).containsOnlyKeys(OffsetOutcome.PROCESSED);
  }

  @Test
  void expiredOffsetsStillCountOnceTheirRangesAreForgotten() {
    Job job = stream(0, 1, 2, 3);
    logs.put(0, new Bounds(0, 10_000));
    for (long from = 10; from < 1_010; from += 10) {
      job.fail(from, from + 5, 0).checked().process(from + 5, from + 10, 0);
      logs.put(0, new Bounds(from + 10, 10_000));
      pass(INTERVAL);
    }

    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(500);
  }

  @Test
  void goingBackForSkippedRecordsLeavesAnAddedPartitionWhereItWas() {
    Job first = stream(0, 1, 2).applyPlan().process(0, 50, 3).process(10, 30, 0, 1, 2);
    end(first.fail(30, 31, 0).checked().process(31, 40, 0));
    Map<Partition, Long> store = new HashMap<>(at(30, 1, 2));
    store.putAll(at(30, 0));

    assertThat(job(SPARK_ASSIGN).start(store).checked().plan()).containsExactly("ADD 3@50");
  }

  @Test
  void theLastRunsFailureIsKeptUntilItsPartitionsStartIsKnown() {
    end(stream(0, 1, 2, 3).fail(10, 20, 0).checked());
    leaderless.add(0);
    Job job = restartAt(20);

    leaderless.clear();
    pass(INTERVAL);

    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[10 to 19]}");
  }

  @Test
  void aRepeatOfWhatTheLastRunProcessedInAnAddedPartitionIsNamedWhereTheStoreIsBehind() {
    end(stream(0, 1, 2).applyPlan().process(0, 50, 0, 1, 2, 3));
    Map<Partition, Long> store = new HashMap<>(at(50, 0, 1, 2));
    store.putAll(at(20, 3));

    Job job = job(SPARK_ASSIGN).start(store).checked().process(20, 60, 3);

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{3=[20 to 49]}");
  }

  /** A stream that has gone past offsets 10 to 19 of partition 0, and stands at 30. */
  private Job skipping() {
    return stream(0, 1, 2, 3).fail(10, 20, 0).checked().process(20, 30, 0);
  }

  private Job restartAt(long offset) {
    Map<Partition, Long> starts = at(10, 1, 2, 3);
    starts.put(partition(0), offset);
    return job(SPARK_ASSIGN).start(starts).checked();
  }

  private String stored(OffsetOutcome outcome) {
    return String.valueOf(saved().account().of(outcome));
  }
}
