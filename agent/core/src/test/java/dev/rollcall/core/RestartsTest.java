package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.RANGES;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.RECORDS_SKIPPED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Position;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each run starts where the last one ended, or a finding says what lies between. */
class RestartsTest extends CoreFixture {
  @Test
  void aStoreThatWasResetBetweenRunsHasSkipped() {
    end(stream(0, 1, 2, 3).process(10, 25, 0));
    Job job = restartAt(45);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[25 to 44]}");
    assertThat(job.says(RECORDS_SKIPPED)).contains("A run without Rollcall");
    assertThat(job.codes()).doesNotContain(STREAM_OK);

    end(job.process(45, 50, 0));
    assertThat(restartAt(50).names(RECORDS_SKIPPED)).isEqualTo("{0=[25 to 44]}");
  }

  @Test
  void whatRetentionTookOfAGapIsExpired() {
    end(stream(0, 1, 2, 3).process(10, 25, 0));
    logs.put(0, new Bounds(30, 100));
    Job job = restartAt(45);
    assertThat(job.names(RECORDS_EXPIRED)).isEqualTo("{0=[25 to 29]}");
    assertThat(job.says(RECORDS_EXPIRED)).contains("as far as Rollcall knows");
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[30 to 44]}");
  }

  @ParameterizedTest
  @CsvSource({"20, '', ''", "25, '', ''", "85, '{0=[25 to 84]}', ''", "90, '', '{0=[25 to 89]}'"})
  void afterAKillTheRunningBatchIsUnknownAndTheQueuedOnesAreSkipped(
      long start, String skipped, String doubted) {
    stream(0, 1, 2, 3)
        .process(10, 20, 0)
        .tell(submitted(20, 25), submitted(25, 50), submitted(50, 85))
        .checked();
    kill();
    Job job = restartAt(start);
    assertThat(named(job, RECORDS_SKIPPED)).isEqualTo(skipped);
    assertThat(named(job, CHECK_FAILED)).isEqualTo(doubted);
  }

  @Test
  void strictModeIsNotFailedByItsOwnUnrecordedRun() {
    end(stream(0, 1, 2, 3).process(10, 25, 0));
    set("mode", "strict");
    assertThat(restartAt(45).codes()).containsExactlyInAnyOrder(CHECK_FAILED, STREAM_OK);
  }

  @ParameterizedTest
  @CsvSource({"true, '{0=[25 to 99]}'", "false, ''"})
  void aStartWithoutACommitIsALossOnlyIfTheGroupHasEverCommitted(boolean commits, String skipped) {
    Job first = member().process(0, 25, 0);
    end(commits ? first.tell(new ReaderEvent.Commits()) : first);
    assertThat(named(member().process(100, 101, 0), RECORDS_SKIPPED)).isEqualTo(skipped);
  }

  @Test
  void aMemberThatFindsACommitLeavesTheGapToAudit() {
    commit(0, 0, 1, 2, 3);
    end(member().process(0, 25, 0));
    commit(45, 0);
    assertThat(member().process(45, 50, 0).codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aSeekToTheEndIsNoLoss() {
    end(job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).checked().process(10, 25, 0));
    Job job =
        job(PLAIN_ASSIGN).start(at(SeekTarget.LOG_END, 0, 1, 2, 3)).checked().process(100, 101, 0);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aRecreatedTopicThatWasRefilledHasItsStartSkipped() {
    end(stream(0, 1, 2, 3).process(10, 25, 0));
    topicId = "second";
    assertThat(restartAt(25).names(RECORDS_SKIPPED))
        .isEqualTo("{0=[0 to 24], 1=[0 to 9], 2=[0 to 9], 3=[0 to 9]}");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCutLogLosesItsOwnAccountOnly(boolean whileRunning) {
    Job job = stream(0, 1, 2, 3).process(10, 50, 0, 1);
    Map<Partition, Long> starts = at(10, 2, 3);
    starts.putAll(at(50, 0, 1));
    logs.put(0, new Bounds(0, 25));
    if (!whileRunning) {
      end(job);
      job = job(SPARK_ASSIGN).start(starts).checked();
    }
    pass(2 * INTERVAL);
    assertThat(saved().account().of(OffsetOutcome.PROCESSED))
        .hasToString("{0=[10 to 24], 1=[10 to 49]}");
    assertThat(job.names(CHECK_FAILED)).isEqualTo("{0=[25 to 49]}");
    assertThat(job.codes()).doesNotContain(RECORDS_SKIPPED);

    logs.put(0, new Bounds(0, 60));
    pass(INTERVAL);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[25 to 49]}");
  }

  @Test
  void aShortAnswerForTheSameTopicForgetsNothing() {
    Job job = stream(0, 1, 2, 3).process(10, 50, 3);
    growTo(3);
    pass(2 * INTERVAL);
    growTo(4);
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(saved().account().of(OffsetOutcome.PROCESSED)).hasToString("{3=[10 to 49]}");
  }

  @Test
  void rangesThatGoOnFromTheLogsStartHaveLostWhatExpired() {
    end(named(0, 25));
    logs.put(0, new Bounds(40, 100));
    assertThat(named(40, 100).names(RECORDS_EXPIRED)).isEqualTo("{0=[25 to 39]}");
  }

  @Test
  void aDeletedMarkerThatTheConsumerHadPassedIsNoLoss() {
    commit(0, 0, 1, 2, 3);
    Job first =
        member().read(0, new ConsumedRange(new OffsetRange(0, 11), new OffsetRange(10, 11), false));
    pass(INTERVAL);
    end(first);
    commit(10, 0);
    logs.put(0, new Bounds(11, 11));
    assertThat(member().codes()).containsExactly(Code.OFFSET_OUT_OF_RANGE);
    Job harmless =
        job(PLAIN_SUBSCRIBE)
            .with("auto.offset.reset", "earliest")
            .subscribe()
            .get(0, 1, 2, 3)
            .checked();
    assertThat(harmless.history())
        .flatExtracting(status -> status.findings)
        .extracting(Finding::code)
        .containsOnly(STREAM_OK);
  }

  @Test
  void workThatTheLedgerAndASiblingBothTellOfIsNoRepeat() {
    Job first = widened().process(0, 40, 3);
    pass(INTERVAL);
    ledger.entry = saved();
    Job second = job(PLAIN_ASSIGN).start(at(0, 3)).checked();

    first.applyPlan(at(40, 3));

    assertThat(second.checked().plan()).containsExactly("HAND_OVER 3@40");
    assertThat(second.codes()).doesNotContain(Code.RECORDS_REPEATED);
  }

  @Test
  void aSiblingThatDoesNotLeadKeepsAnAccount() {
    job(PLAIN_ASSIGN).start(at(10, 0, 1)).checked();
    end(job(PLAIN_ASSIGN).start(at(10, 2, 3)).checked().process(10, 25, 3));
    assertThat(ledger.entry.isAccountOnly()).isTrue();
    Map<Partition, Long> starts = at(10, 2);
    starts.putAll(at(45, 3));
    assertThat(job(PLAIN_ASSIGN).start(starts).checked().names(RECORDS_SKIPPED))
        .isEqualTo("{3=[25 to 44]}");
  }

  @ParameterizedTest
  @CsvSource({"100, true", "90, false", "110, false"})
  void theEndOfTheJvmIsRecordedAtOnceAndIsFinalAtTheEndOfAnIdleLog(long read, boolean isFinal) {
    Job job = member().process(0, read, 0).tell(new ReaderEvent.JvmEnding());
    assertThat(job.status().snapshot.urgent()).isTrue();
    assertThat(saved().account().of(OffsetOutcome.PROCESSED, 0).until()).isEqualTo(read);
    assertThat(saved().account().positions())
        .containsEntry(0, new Position(read, read, read, isFinal));
  }

  private Job restartAt(long offset) {
    Map<Partition, Long> starts = at(10, 1, 2, 3);
    starts.put(partition(0), offset);
    return job(SPARK_ASSIGN).start(starts).checked();
  }

  private Job member() {
    return job(PLAIN_SUBSCRIBE)
        .with("enable.auto.commit", "false")
        .subscribe()
        .get(0, 1, 2, 3)
        .checked();
  }

  private Job named(long from, long until) {
    return job(RANGES)
        .tell(new ReaderEvent.RangesGiven(Map.of(partition(0), new OffsetRange(from, until))))
        .begin()
        .checked()
        .tell(new ReaderEvent.RangesTaken());
  }

  private static ReaderEvent submitted(long from, long until) {
    return new ReaderEvent.BatchSubmitted(Map.of(partition(0), new OffsetRange(from, until)));
  }

  private static String named(Job job, Code code) {
    return job.codes().contains(code) ? job.names(code) : "";
  }
}
