package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.OFFSET_OUT_OF_RANGE;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Offsets below a log's start, beyond its end, or of partitions that do not exist. */
class OutOfRangeTest extends CoreFixture {
  @Test
  void anExpiredStartIsReportedAndNotMoved() {
    logs.put(0, new Bounds(30, 100));
    Job job = stream(0, 1, 2, 3);
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(OFFSET_OUT_OF_RANGE, RECORDS_EXPIRED);
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(20);
  }

  @Test
  void anExpiredCommitOfZeroIsReportedUntilTheConsumerHasBeenReset() {
    logs.put(0, new Bounds(30, 100));
    commit(0, 0, 1, 2, 3);
    Job job = subscriber();
    assertThat(job.codes()).contains(OFFSET_OUT_OF_RANGE);

    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(RECORDS_EXPIRED, STREAM_OK);
  }

  @Test
  void skipMovesAnExpiredStartUpAndNamesTheLoss() {
    set("expired", "skip");
    logs.put(0, new Bounds(30, 100));
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).checked();
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("SKIP 0@30");
    assertThat(job.applyPlan().plan()).isEmpty();
    assertThat(job.says(RECORDS_EXPIRED)).contains("20 offsets", "goes on from");
    assertThat(job.codes()).containsExactly(RECORDS_EXPIRED, STREAM_OK);
  }

  @Test
  void aConsumerThatHasGoneOnIsNotMoved() {
    set("expired", "skip");
    logs.put(0, new Bounds(30, 100));
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).goOn().checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).contains(RECORDS_EXPIRED);
  }

  @Test
  void aStreamThatHasReachedTheLogsStartIsNotMoved() {
    set("expired", "skip");
    logs.put(0, new Bounds(30, 100));
    assertThat(job(SPARK_ASSIGN).start(at(10, 0, 1, 2, 3)).standAt(at(30, 0)).checked().plan())
        .isEmpty();
  }

  @Test
  void aLostPartitionIsNotMoved() {
    set("expired", "skip");
    logs.put(0, new Bounds(30, 100));
    commit(10, 0, 1, 2, 3);

    assertThat(subscriber().lose(0).plan()).isEmpty();
  }

  @Test
  void anOffsetThatWasServedHasNotExpired() {
    logs.put(0, new Bounds(30, 100));
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).readFrom(at(10, 0)).checked();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aConsumersOldPositionHasNotExpired() {
    Job job = subscriber().standAt(at(10, 0));
    logs.put(0, new Bounds(30, 100));
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void retentionThatOvertakesABacklogMovesItUpBetweenChecks() {
    Job job = stream(0, 1, 2).applyPlan();
    logs.put(3, new Bounds(30, 100));
    pass(250);
    assertThat(job.plan()).containsExactly("SKIP 3@30");
    assertThat(job.applyPlan().gauge(Gauge.EXPIRED)).isEqualTo(30);
  }

  @Test
  void aLossThatGrowsIsCountedOnce() {
    Job job = stream(0, 1, 2, 3).standAt(at(10, 0));
    logs.put(0, new Bounds(30, 100));
    pass(INTERVAL);
    logs.put(0, new Bounds(50, 100));
    pass(INTERVAL);
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(40);
    assertThat(job.says(RECORDS_EXPIRED)).startsWith("40 offsets");
  }

  @Test
  void aStartBeyondTheEndIsReportedAtOnce() {
    logs.put(0, new Bounds(0, 5));
    Job job = stream(0, 1, 2, 3);
    assertThat(job.says(OFFSET_OUT_OF_RANGE)).contains("at 10 but ends at 5");
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void aPositionThatIsNewerThanTheQuestionIsNotBeyondTheEnd() {
    Job job = subscriber().standAt(at(100, 0));
    stall(INTERVAL);
    job.standAt(at(120, 0));
    pass(10_000);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aPositionBeyondTheEndGetsASecondLook() {
    Job job = subscriber().standAt(at(120, 0));
    pass(INTERVAL + 1_999);
    assertThat(job.codes()).doesNotContain(OFFSET_OUT_OF_RANGE);
    pass(1_000);
    assertThat(job.codes()).containsExactly(OFFSET_OUT_OF_RANGE);
    assertThat(job.standAt(at(50, 0)).codes()).containsExactly(STREAM_OK);
  }

  @Test
  void partitionsThatDoNotExistAreReportedOnceAnswersAgree() {
    Job job = stream(0, 1, 2, 3, 4);
    pass(1_999);
    assertThat(job.codes()).isEmpty();
    assertThat(job.waits()).isTrue();
    pass(1_000);
    assertThat(job.finding(OFFSET_OUT_OF_RANGE).subject()).isEqualTo("absent");
  }

  @Test
  void aPartitionThatIsNewerThanTheAnswerIsNotAbsent() {
    assertThat(stream(0, 1, 2, 3).assign(4).codes()).doesNotContain(OFFSET_OUT_OF_RANGE);
  }

  @Test
  void oneShortAnswerIsNoNewTopic() {
    Job job = stream(0, 1, 2, 3);
    growTo(2);
    pass(INTERVAL);
    growTo(4);
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aSeekIsNotJudgedByAnOlderAnswer() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().assign(0, 1, 2, 3).checked();
    logs.put(3, new Bounds(0, 200));
    assertThat(job.open(at(150, 3)).codes()).isEmpty();
    assertThat(job.checked().codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aPartitionThatIsMovedUpIsNoAddition() {
    set("expired", "skip");
    logs.put(0, new Bounds(30, 100));
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).containsExactly("SKIP 0@30", "ADD 3@0");
    assertThat(AssignmentChange.of(AssignmentChange.Kind.ADD, job.status().moves))
        .containsExactly(partition(3));
  }

  @Test
  void anAssignedPartitionThatComesToExistIsReadFromItsStart() {
    Job job = job(PLAIN_ASSIGN).get(0, 1, 2, 3, 4).begin();
    pass(3_000);
    growTo(5);
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void aTopicWithAnotherIdVoidsTheLedgersOffsets() {
    Job job = stream(0, 1, 2).applyPlan().process(10, 50, 0, 1, 2, 3);
    topicId = "second";
    pass(INTERVAL);
    assertThat(job.doubts()).containsExactly("recreated");
    assertThat(saved().added()).isEqualTo(Map.of(3, LedgerEntry.NO_OFFSET));
  }

  @Test
  void aGroupsExpiredCommitIsToldThoughTheMemberHasCommittedAnewSince() {
    commit(10, 0, 1, 2, 3);
    logs.put(0, new Bounds(40, 110));
    Job job = job(ReaderType.PLAIN_SUBSCRIBE).subscribe().checked();
    commit(110, 0);

    job.get(0, 1, 2, 3).goOn().process(100, 110, 0);
    pass(1_000);

    assertThat(job.names(Code.RECORDS_EXPIRED)).isEqualTo("{0=[10 to 39]}");
    assertThat(job.names(Code.RECORDS_SKIPPED)).isEqualTo("{0=[40 to 99]}");
  }

  @Test
  void aSeekToTheStartOfANewPartitionIsToldWhatHadExpiredThere() {
    commit(10, 0, 1, 2, 3);
    Job job = subscriber();
    growTo(5);
    logs.put(4, new Bounds(40, 100));

    job.assign(4).checked().open(at(SeekTarget.LOG_START, 4)).checked().goOn().process(40, 100, 4);
    pass(1_000);

    assertThat(job.names(Code.RECORDS_EXPIRED)).isEqualTo("{4=[0 to 39]}");
  }

  @Test
  void whatRetentionTookFromANewPartitionIsToldToAReaderUnderEarliest() {
    commit(10, 0, 1, 2, 3);
    Job job =
        job(PLAIN_SUBSCRIBE).with("auto.offset.reset", "earliest").subscribe().get(0, 1, 2, 3);
    job.checked();
    growTo(5);
    logs.put(4, new Bounds(40, 100));

    job.get(4).checked().goOn().process(40, 100, 4);
    pass(1_000);

    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(40);
  }
}
