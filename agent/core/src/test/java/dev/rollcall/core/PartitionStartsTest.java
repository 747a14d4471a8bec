package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.RECEIVER;
import static dev.rollcall.core.reader.ReaderType.SPARK_SUBSCRIBE;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Inherited;
import dev.rollcall.core.ReaderEvent.Reopened;
import dev.rollcall.core.ReaderEvent.Sought;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Which partitions a reader would enter at their end are sent back to their start. */
class PartitionStartsTest extends CoreFixture {
  PartitionStartsTest() {
    // Partitions 2 and 3 have only records that are later than all in 0 and 1.
    byTime.putAll(Map.of(2, 0L, 3, 0L));
  }

  @Test
  void aFirstStartIsLeftAlone() {
    Job job = subscriber();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void partitionsBeyondTheJobsOffsetsAreSentBack() {
    Job job = withTwoOffsets(PLAIN_SUBSCRIBE);
    assertThat(job.waits()).isTrue();
    assertThat(job.checked().plan()).containsExactly("REWIND 2@0", "REWIND 3@0");
    assertThat(job.waits()).isFalse();
    assertThat(job.applyPlan().plan()).isEmpty();
    assertThat(job.codes()).containsExactly(PARTITIONS_ADDED);
    assertThat(job.says(PARTITIONS_ADDED)).contains("has 4 partitions", "no offset for some");
    assertThat(job.status().catchingUp).containsOnly(partition(2), partition(3));
  }

  @Test
  void aStartIsNotJudgedWhileTheJobMayStillSeek() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().assign(0, 1, 2, 3);
    pass(4_000);
    assertThat(job.codes()).isEmpty();
    assertThat(job.open(at(10, 0, 1)).checked().plan()).containsExactly("REWIND 2@0", "REWIND 3@0");
  }

  @Test
  void seeksAfterAPollThatWasThrownAwayStillCount() {
    Job job = job(PLAIN_ASSIGN).get(0, 1, 2, 3).begin().checked().readFrom(at(100, 2));
    job.tell(new Reopened(partitions(0, 1, 2, 3))).open(at(10, 0, 1));
    pass(1_000);
    assertThat(job.plan()).containsExactly("REWIND 2@0", "REWIND 3@0");
    assertThat(job.applyPlan(at(105, 2, 3)).codes()).doesNotContain(RECORDS_REPEATED);
  }

  @Test
  void seeksToTheEndAreNoOffsets() {
    Job job =
        job(PLAIN_SUBSCRIBE).subscribe().assign(0, 1, 2, 3).open(at(SeekTarget.LOG_END, 0, 1));
    assertThat(job.checked().plan()).isEmpty();
  }

  @Test
  void aReaderUnderEarliestNeedsNoHelp() {
    Job job = job(PLAIN_SUBSCRIBE).with("auto.offset.reset", "earliest").subscribe();
    assertThat(job.assign(0, 1, 2, 3).open(at(10, 0, 1)).checked().plan()).isEmpty();
  }

  @Test
  void theJobsOwnSeekVoidsThePlanForThatPartition() {
    Job job = withTwoOffsets(PLAIN_SUBSCRIBE).checked();
    assertThat(job.tell(new Sought(partition(2))).plan()).containsExactly("REWIND 3@0");
  }

  @Test
  void aPartitionThatAppearsWhileTheJobRunsIsWaitedForAndSentBack() {
    Job job = afterGrowth();
    assertThat(job.waits()).isTrue();
    assertThat(job.checked().plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void anOldPartitionIsNotWaitedForInARebalance() {
    Job job = subscriber().lose(0, 1, 2, 3).get(0, 1);
    assertThat(job.waits()).isFalse();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.checked().plan()).isEmpty();
  }

  @Test
  void aCommitFromBeforeTheAssignmentIsNotTrustedToBeAbsent() {
    Job job = subscriber();
    growTo(5);
    job.lose(0).get(0).get(4);
    answerOnce();
    commit(40, 4);
    assertThat(job.checked().plan()).isEmpty();
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void theClientsOwnCountShowsGrowthBeforeTheFirstAnswer() {
    growTo(5);
    Job job = job(PLAIN_SUBSCRIBE).subscribe();
    job.tell(new Assigned(partitions(0, 1, 2), Map.of(TOPIC, 3))).open(Map.of()).goOn();
    job.tell(new Assigned(partitions(3, 4), Map.of(TOPIC, 5))).open(Map.of());
    assertThat(job.checked().plan()).containsExactly("REWIND 3@0", "REWIND 4@0");
  }

  @Test
  void anEmptyAnswerMakesNoTopicNew() {
    counts.clear();
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    growTo(4);
    assertThat(job.get(0, 1, 2, 3).checked().plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aShortAnswerMakesNoAssignedPartitionNew() {
    growTo(2);
    Job job = job(PLAIN_ASSIGN).get(0, 1, 2, 3).begin().checked();
    growTo(4);
    pass(500);
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aCountIsKeptFromAnAnswerThatFailsLaterOn() {
    byTime.putAll(Map.of(2, 100L, 3, 100L));
    Job job = job(PLAIN_SUBSCRIBE).subscribe();
    LookupResponse partial = answerTo(requests.get(0));
    partial.failure = "no bounds";
    step(new Event.Answered(partial));
    commit(10, 0);
    growTo(5);
    assertThat(job.get(0, 1, 2, 3, 4).checked().plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void aTopicThatStayedAbsentIsNewInAllItsPartitions() {
    byTime.putAll(Map.of(0, 0L, 1, 0L));
    counts.clear();
    counts.put("other", 1);
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    pass(2 * TopicInfo.CONFIRM_MILLIS);
    growTo(2);
    assertThat(job.get(0, 1).checked().plan()).containsExactly("REWIND 0@0", "REWIND 1@0");
  }

  @Test
  void aTopicThatWasSeenIsNotNewBecauseTheClientLacksIt() {
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    counts.put("other", 1);
    job.tell(new Assigned(List.of(), Map.of("other", 1)));
    commit(10, 3);
    assertThat(job.get(0, 1).checked().plan()).isEmpty();
  }

  @Test
  void aTopicThatComesAfterTheFirstAssignmentIsNew() {
    byTime.put(0, 0L);
    counts.put("others", 1);
    Job job = matchingAll().tell(new Assigned(List.of(), Map.of("others", 1)));
    assertThat(job.get(0).checked().plan()).containsExactly("REWIND 0@0");
  }

  @Test
  void aPatternFindsItsTopicsByOneListing() {
    counts.putAll(Map.of("__consumer_offsets", 1, "audit", 1));
    Job job = matchingAll();
    assertThat(job.waits()).isTrue();
    assertThat(job.checked().gauge(Gauge.PARTITIONS_KNOWN)).isEqualTo(4);
    assertThat(job.get(0, 1, 2, 3).checked().plan()).isEmpty();
    assertThat(requests.get(1).patterns).isEmpty();
    assertThat(requests.get(1).confirmsAbsence).isFalse();
  }

  @Test
  void aLateAnswerSendsTheJobBackAndNamesWhatItRepeats() {
    Job job = afterGrowth().goOn().readFrom(at(90, 4));
    assertThat(job.waits()).isFalse();
    job.checked().applyPlan(at(95, 4));
    assertThat(job.finding(RECORDS_REPEATED).numbers()).containsEntry("repeated", 5L);
  }

  @Test
  void aJobThatReadNothingRepeatsNothing() {
    Job job = afterGrowth().goOn().readFrom(at(90, 4)).checked().applyPlan(at(90, 4));
    assertThat(job.codes()).doesNotContain(RECORDS_REPEATED);
  }

  @Test
  void aBatchEntersAPartitionAtItsPosition() {
    Job job = withTwoOffsets(SPARK_SUBSCRIBE).standAt(at(90, 2)).goOn().standAt(at(95, 2)).goOn();
    job.checked().applyPlan(at(97, 2));
    assertThat(job.finding(RECORDS_REPEATED).numbers()).containsEntry("repeated", 7L);
  }

  @Test
  void aPartitionEnteredAtItsStartIsNotSentBack() {
    Job job = afterGrowth().goOn().readFrom(at(0, 4)).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.gauge(Gauge.BACKLOG)).isZero();
  }

  @Test
  void whatExpiredBeforeTheEntryIsNamed() {
    logs.put(4, new Bounds(30, 100));
    Job job = afterGrowth().goOn().readFrom(at(20, 4)).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(20);
  }

  @Test
  void aCommitThatMayBeTheJobsOwnIsReportedAndNotUndone() {
    Job job = afterGrowth().goOn();
    commit(90, 4);
    assertThat(job.checked().plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("start");
    assertThat(job.finding(CHECK_FAILED).ranges().of(4).until()).isEqualTo(90);
  }

  @Test
  void aListenerThatWasNotHeldBackMayHaveCommitted() {
    Job job = subscriber();
    growTo(5);
    job.assign(4).goOn();
    commit(90, 4);
    assertThat(job.open(Map.of()).checked().doubts()).containsExactly("start");
  }

  @Test
  void aCommitThatWasSeenBeforeTheEntryIsTrusted() {
    Job job = afterGrowth().checked().applyPlan().catchUp(4);
    commit(50, 4);
    pass(INTERVAL);
    job.lose(4).get(4).goOn().checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void closingBeforeTheAnswerIsReported() {
    assertThat(afterGrowth().goOn().close().codes()).containsExactly(CHECK_FAILED);
  }

  @Test
  void reportModeNamesTheSkipAndMovesNothing() {
    set("mode", "report");
    Job job = afterGrowth().checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("up to 100 records", "is not repair");
  }

  @Test
  void aSkipInAPartitionThatWasEmptyIsNamedWhenTheJobReadsThere() {
    set("mode", "report");
    logs.put(4, new Bounds(0, 0));
    Job job = afterGrowth().checked();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.readFrom(at(3, 4)).codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void anEmptyPartitionThatIsReadFromItsStartSkipsNothing() {
    set("mode", "report");
    logs.put(4, new Bounds(0, 0));
    assertThat(afterGrowth().checked().readFrom(at(0, 4)).codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aCompactedTopicIsOnlyReportedToAStreamThatFailsOnGaps() {
    limits = new TopicLimits(1_000_012, true);
    Job job = job(SPARK_SUBSCRIBE).with(spec -> spec.batches(1_000, GapSupport.OFF, false));
    job.assign(0, 1, 2, 3).open(at(10, 0, 1)).begin();
    answerOnce();
    assertThat(job.plan()).isEmpty();
    assertThat(job.checked().plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("compacted");
  }

  @Test
  void aReceiversNewPartitionIsReportedEvenIfItHasCommittedThere() {
    Job job = job(RECEIVER).subscribe().checked();
    assertThat(job.codes()).containsExactly(STREAM_OK);
    growTo(5);
    commit(100, 4);
    pass(INTERVAL);
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void theFirstAnswerAloneShowsWhatIsOld() {
    Job job = job(PLAIN_ASSIGN).get(0, 1, 2, 3).begin().checked();
    growTo(5);
    assertThat(job.get(4).checked().plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void aFirstAssignmentThatIsOlderThanTheFirstAnswerShowsWhatIsOld() {
    byTime.putAll(Map.of(2, 100L, 3, 100L));
    Job job = job(SPARK_SUBSCRIBE).subscribe().checked();
    job.tell(new Assigned(partitions(0, 1, 2), Map.of(TOPIC, 3))).open(Map.of());
    commit(10, 0);
    assertThat(job.checked().get(3).checked().plan()).containsExactly("REWIND 3@0");
  }

  @Test
  void itsOwnAssignmentShowsWhatTheGroupHasRead() {
    Job job = afterGrowth();
    stall(1_001);
    job.checked().applyPlan().readFrom(at(0, 4)).lose(4).get(4);
    assertThat(job.checked().plan()).isEmpty();
  }

  @Test
  void aPartitionThatWasLeftToTheGroupIsNotSentBackWhenCommitsBegin() {
    Job job = afterGrowth().checked().lose(4).get().get(4).checked();
    commit(10, 0);
    pass(INTERVAL);
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void aDoubtfulCommitStaysDoubtfulAcrossARebalance() {
    Job job = subscriber();
    growTo(5);
    job.assign(4).goOn();
    commit(90, 4);
    assertThat(job.checked().lose(4).get(4).goOn().checked().doubts()).containsExactly("start");
  }

  @Test
  void theJobWaitsWhileANewPartitionHasNoLeader() {
    leaderless.add(4);
    Job job = afterGrowth().checked();
    assertThat(job.waits()).isTrue();
    leaderless.clear();
    pass(500);
    assertThat(job.plan()).containsExactly("REWIND 4@0");
  }

  @Test
  void inheritedPartitionsAreNotJudgedAgain() {
    Job job = subscriber();
    growTo(5);
    job.tell(new Inherited(partitions(4)));
    pass(INTERVAL);
    assertThat(job.plan()).isEmpty();
    assertThat(job.gauge(Gauge.PARTITIONS_READ)).isEqualTo(5);
  }

  @Property(seed = "8", tries = 40)
  void exactlyTheNewPartitionsWithoutACommitAreSentBack(
      @ForAll @IntRange(min = 1, max = 6) int old,
      @ForAll Set<@IntRange(max = 7) Integer> committed) {
    CoreFixture fixture = new CoreFixture();
    fixture.growTo(old);
    Job job =
        fixture.job(PLAIN_SUBSCRIBE).subscribe().get(IntStream.range(0, old).toArray()).checked();
    fixture.growTo(8);
    committed.forEach(number -> fixture.commit(5, number));
    job.get(IntStream.range(old, 8).toArray()).checked();
    assertThat(job.status().moves.keySet())
        .containsExactlyElementsOf(
            partitions(IntStream.range(old, 8).filter(n -> !committed.contains(n)).toArray()));
  }

  /** It has offsets for 0 and 1 only, and nothing is answered yet. */
  private Job withTwoOffsets(ReaderType readerType) {
    return job(readerType).subscribe().assign(0, 1, 2, 3).open(at(10, 0, 1));
  }

  private Job matchingAll() {
    return job(PLAIN_SUBSCRIBE).with(spec -> spec.matching(Pattern.compile(".*s"))).begin();
  }
}
