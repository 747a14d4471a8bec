package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.Rewound;
import dev.rollcall.core.ReaderEvent.Sought;
import dev.rollcall.core.ReaderEvent.TakenOver;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The job, a sibling or the job's store comes to have a partition that was added. */
class HandOversTest extends CoreFixture {
  @ParameterizedTest
  @ValueSource(longs = {SeekTarget.LOG_START, 0, 49})
  void aFirstStartBeforeWhatWasProcessedIsMovedUp(long start) {
    Job job = takingOver().open(at(start, 3));
    assertThat(job.plan()).containsExactly("HAND_OVER 3@50");
    assertThat(handOvers(job)).isZero();
    job.applyPlan().process(50, 100, 3);
    assertThat(job.plan()).isEmpty();
    assertThat(handOvers(job)).isOne();
    assertThat(job.codes()).contains(STREAM_OK).doesNotContain(RECORDS_REPEATED);
    assertThat(saved().added()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(longs = {SeekTarget.LOG_END, SeekTarget.UNKNOWN, 50, 60})
  void anyOtherStartIsLeft(long start) {
    Job job = takingOver().open(at(start, 3));
    assertThat(job.plan()).isEmpty();
    assertThat(handOvers(job)).isOne();
  }

  @Test
  void aJobThatDoesNotSeekJustGoesOn() {
    assertThat(takingOver().open(Map.of()).plan()).isEmpty();
  }

  @Test
  void aJobThatRewindsItsOwnPartitionsTooReadsAllAgain() {
    assertThat(takingOver().tell(new Rewound()).open(at(0, 3)).plan()).isEmpty();
  }

  @Test
  void aLaterSeekWins() {
    Job job = takingOver().open(at(0, 3)).tell(new Sought(partition(3)));
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void aJobThatIsPastTheMoveIsNotSentBack() {
    Job job = takingOver().open(at(0, 3));
    assertThat(job.standAt(at(50, 3)).plan()).containsExactly("HAND_OVER 3@50");
    assertThat(job.standAt(at(51, 3)).plan()).isEmpty();
  }

  @Test
  void nothingIsMovedOnceTheModeOnlyReports() {
    Job job = takingOver().open(at(0, 3));
    set("mode", "report");
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void aSiblingWaitsForTheReleaseAndGoesOnFromThere() {
    Job holder = widened().process(0, 50, 3);
    Job sibling = job(PLAIN_ASSIGN).start(at(SeekTarget.LOG_START, 3)).checked();
    assertThat(holder.plan()).containsExactly("RELEASE 3@0");
    assertThat(sibling.waits()).isTrue();
    assertThat(sibling.codes()).isEmpty();
    holder.applyPlan(at(50, 3));
    assertThat(holder.plan()).isEmpty();
    assertThat(holder.gauge(Gauge.PARTITIONS_READ)).isEqualTo(3);
    assertThat(sibling.waits()).isFalse();
    assertThat(sibling.plan()).containsExactly("HAND_OVER 3@50");
    assertThat(sibling.applyPlan().codes()).contains(STREAM_OK);
  }

  @Test
  void aSiblingWithoutAStartGoesOnFromTheReleaseToo() {
    Job holder = widened().process(0, 50, 3);
    Job sibling = job(PLAIN_ASSIGN).get(3).begin().checked();
    holder.applyPlan(at(50, 3));
    assertThat(sibling.plan()).containsExactly("HAND_OVER 3@50");
  }

  @Test
  void aSiblingThatSeeksIntoTheBacklogIsLeftThere() {
    Job holder = widened().process(0, 50, 3);
    Job sibling = job(PLAIN_ASSIGN).start(at(1, 3)).checked();
    holder.applyPlan(at(50, 3));
    assertThat(sibling.plan()).isEmpty();
  }

  @Test
  void aSiblingThatCouldNotWaitIsToldWhatItRepeated() {
    Job holder = widened().process(0, 50, 3);
    Job sibling = job(PLAIN_ASSIGN).start(at(0, 3)).checked().goOn();
    assertThat(sibling.waits()).isFalse();
    sibling.process(0, 60, 3);
    holder.applyPlan(at(50, 3));
    assertThat(sibling.plan()).isEmpty();
    assertThat(sibling.names(RECORDS_REPEATED)).isEqualTo("{3=[0 to 49]}");
  }

  @Test
  void aStreamCannotLetGoSoTheOverlapIsReported() {
    Job holder = stream(0, 1, 2).applyPlan();
    Job sibling = stream(3);
    assertThat(holder.plan()).isEmpty();
    assertThat(sibling.waits()).isFalse();
    assertThat(holder.status().findings).extracting(Finding::subject).contains("twice");
  }

  @Test
  void aStoreThatInsertsZeroIsMovedUpToTheLedgerUntilABatchSucceeds() {
    Job job = restartWith(50, 0);
    assertThat(job.plan()).containsExactly("HAND_OVER 3@50");
    assertThat(job.applyPlan().plan()).isEmpty();
    assertThat(handOvers(job)).isOne();
    assertThat(saved().added()).isEqualTo(Map.of(3, 50L));
    job.process(50, 60, 0, 1, 2, 3);
    assertThat(saved().added()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"50, 50", "50, 60", "0, 0"})
  void aStoreThatIsUpToDateOrRewoundAsAWholeIsBelieved(long own, long added) {
    assertThat(restartWith(own, added).plan()).isEmpty();
  }

  @Test
  void aLedgerOffsetThatHasExpiredIsNoPlaceToResume() {
    end(stream(0, 1, 2).applyPlan().process(0, 50, 0, 1, 2, 3));
    logs.put(3, new Bounds(51, 100));
    assertThat(startWith(50, 0).plan()).noneMatch(move -> move.startsWith("HAND_OVER"));
  }

  @Test
  void aClosedSiblingsPartitionGoesOnWhereItWasLeft() {
    set("topics", TOPIC);
    Job stays = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2));
    job(PLAIN_ASSIGN).start(at(0, 3)).checked().process(0, 70, 3).close();
    pass(INTERVAL);
    assertThat(stays.plan()).containsExactly("ADD 3@70");
  }

  @Test
  void aConsumerThatOnlyDippedIntoAPartitionLeavesAllOfItUnread() {
    set("topics", TOPIC);
    Job stays = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2));
    job(PLAIN_ASSIGN).start(at(69, 3)).checked().process(69, 70, 3).close();
    pass(INTERVAL);
    assertThat(stays.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void anotherGroupsReadingStandsInForNobody() {
    set("topics", TOPIC);
    Job stays = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2));
    job(PLAIN_ASSIGN).with("group.id", "audit").start(at(0, 3)).checked().process(0, 70, 3).close();
    pass(INTERVAL);
    assertThat(stays.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void anotherGroupIsHandedNothing() {
    Job holder = widened().process(0, 50, 3);
    Job other = job(PLAIN_ASSIGN).with("group.id", "audit").start(at(0, 3)).checked();
    assertThat(holder.plan()).isEmpty();
    assertThat(other.plan()).isEmpty();
    assertThat(other.waits()).isFalse();
  }

  @Test
  void readersOfTheWholeTopicNeverShareAnEntry() {
    Job first = stream(0, 1, 2, 3);
    stream(0, 1, 2, 3);
    first.close();
    ledgerCalls.clear();
    stream(0, 1, 2, 3);
    assertThat(ledgerCalls).contains("read job");
  }

  @Test
  void aLedgerOffsetAtTheLogsStartIsStillAPlaceToResume() {
    end(stream(0, 1, 2).applyPlan().process(0, 50, 0, 1, 2, 3));
    logs.put(3, new Bounds(50, 100));
    assertThat(startWith(50, 0).plan()).containsExactly("HAND_OVER 3@50");
  }

  @Test
  void aStreamThatIsPastTheLedgersOffsetIsNotSentBack() {
    Job job = restartWith(50, 0);
    assertThat(job.standAt(at(50, 3)).plan()).containsExactly("HAND_OVER 3@50");
    assertThat(job.standAt(at(51, 3)).plan()).isEmpty();
  }

  @Test
  void aSiblingThatStartsWhereTheBacklogBeganGoesOnFromTheRelease() {
    logs.put(3, new Bounds(20, 100));
    Job holder = widened().process(20, 50, 3);
    Job sibling = job(PLAIN_ASSIGN).start(at(20, 3)).checked();
    holder.applyPlan(at(50, 3));
    assertThat(sibling.plan()).containsExactly("HAND_OVER 3@50");
    assertThat(holder.status().catchingUp).isEmpty();
  }

  /** It has processed the added partition 3 up to 50, and now assigns that itself. */
  private Job takingOver() {
    return widened()
        .process(0, 50, 3)
        .tell(new TakenOver(partitions(3), at(50, 3)), new Assigned(partitions(3), Map.of()));
  }

  /** An earlier run processed everything up to 50, the added partition 3 included. */
  private Job restartWith(long own, long added) {
    end(stream(0, 1, 2).applyPlan().process(0, 50, 0, 1, 2, 3));
    return startWith(own, added);
  }

  private Job startWith(long own, long added) {
    Map<Partition, Long> store = new HashMap<>(at(own, 0, 1, 2));
    store.put(partition(3), added);
    return job(SPARK_ASSIGN).start(store).checked();
  }

  private static long handOvers(Job job) {
    return job.status().findings.stream()
        .mapToLong(finding -> finding.numbers().getOrDefault("handedOver", 0L))
        .sum();
  }
}
