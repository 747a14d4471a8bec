package dev.rollcall.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.BatchSubmitted;
import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Code;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where added partitions go on, given what became of the job's store between two runs. */
class BoundariesTest extends CoreFixture {
  @Test
  void aStoreThatWasRestoredAfterOnlyAddedPartitionsMovedLosesNothing() {
    end(batch(batch(widenedAt(10), 10, 25, 0, 25), 25, 25, 25, 50));

    Job restored = startAt(25);

    assertThat(restored.plan()).containsExactly("ADD 3@25");
    assertThat(restored.applyPlan().names(Code.RECORDS_REPEATED)).isEqualTo("{3=[25 to 49]}");
  }

  @Test
  void aRowThatWasSetToZeroIsMovedUpOnlyAsFarAsTheOwnOffsetsConfirm() {
    end(batch(batch(widenedAt(10), 10, 10, 0, 25), 10, 20, 25, 30));
    LedgerEntry entry = ledger.entry;

    Job rewound = startWithRow(10, 0);
    assertThat(rewound.plan()).isEmpty();
    rewound.close();

    ledger.entry = entry;
    assertThat(startWithRow(20, 0).plan()).containsExactly("HAND_OVER 3@30");
  }

  @Test
  void aDoubtSkipsNothingWhereAddedPartitionsStartAtTheirEnd() {
    kill(batch(widenedAt(10), 10, 20, 0, 30));
    set("start", "latest");

    assertThat(startAt(21).plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aRowIsKeptBetweenTwoBoundaries() {
    end(batch(batch(widenedAt(10), 10, 20, 0, 30), 20, 30, 30, 40));

    assertThat(startWithRow(25, 5).plan()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"5, 0", "10, 0", "15, 0", "20, 30", "25, 30", "30, 40"})
  void aRewindGoesOnFromTheLastBoundaryThatIsNotAboveIt(long own, long added) {
    end(batch(batch(widenedAt(10), 10, 20, 0, 30), 20, 30, 30, 40));

    assertThat(startAt(own).plan()).containsExactly("ADD 3@" + added);
  }

  @Test
  void aKillAfterTheJobHasStoredABatchGoesOnFromWhatWasProcessed() {
    Job job = batch(widenedAt(10), 10, 20, 0, 30);
    submit(job, ranges(20, 30, 30, 40));
    submit(job, ranges(30, 35, 40, 45));
    kill(job);

    assertThat(startAt(30).plan()).containsExactly("ADD 3@30");
  }

  @Test
  void aboveTheLastBoundaryAfterAKillOnlyAStoreThatIsKnownToDropGoesOn() {
    kill(batch(widenedAt(10), 10, 20, 0, 30));
    Job unknown = startAt(21);
    assertThat(unknown.plan()).containsExactly("ADD 3@0");
    unknown.close();

    kill(startAt(20).applyPlan());

    assertThat(startAt(21).plan()).containsExactly("ADD 3@30");
  }

  @Test
  void aJobThatHasRunOnElsewhereIsReportedAtEachStartUntilItsTopicIsNamed() {
    end(batch(widenedAt(10), 10, 20, 0, 30));

    Job reported = startAt(50);
    assertThat(reported.finding(Code.PARTITIONS_UNREAD).fix()).contains("-Drollcall.topics=orders");
    end(reported.process(50, 60, 0, 1, 2));
    Job again = startAt(60);
    assertThat(again.plan()).isEmpty();

    set("topics", TOPIC);
    assertThat(again.checked().plan()).containsExactly("ADD 3@30");
  }

  @Test
  void aJobWithTheSameNameThatEndedBeforeTheGrowthIsNotTakenForTheOther() {
    growTo(3);
    end(startAt(10).process(10, 25, 0, 1, 2));
    growTo(4);
    end(batch(widenedAt(5), 5, 25, 0, 25));

    assertThat(startAt(25).plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aJobThatHasListedThemItselfIsReportedAtEveryLaterStart() {
    end(stream(0, 1, 2, 3));
    end(stream(0, 1));

    assertThat(stream(0, 1).says(Code.PARTITIONS_UNREAD)).contains("used to list more");
  }

  @Test
  void commitsInTheMissingPartitionsStopItUnlessRollcallAddedThem() {
    Job first = widenedAt(10);
    commit(7, 3);
    end(first);
    Job second = startAt(10);
    assertThat(second.plan()).containsExactly("ADD 3@0");
    second.close();

    ledger.entry = null;
    assertThat(startAt(10).says(Code.PARTITIONS_UNREAD)).contains("Its group has commits there");
  }

  private Job startAt(long own) {
    return job(ReaderType.SPARK_ASSIGN).start(at(own, 0, 1, 2)).checked();
  }

  private Job widenedAt(long own) {
    return startAt(own).applyPlan();
  }

  private Job startWithRow(long own, long added) {
    Map<Partition, Long> store = new HashMap<>(at(own, 0, 1, 2));
    store.put(partition(3), added);
    return job(ReaderType.SPARK_ASSIGN).start(store).checked();
  }

  /** The ledger keeps what was saved before the job's end. */
  private void kill(Job job) {
    ledger.entry = saved();
    job.close().checked();
  }

  private static Job batch(Job job, long ownFrom, long ownUntil, long from, long until) {
    Map<Partition, OffsetRange> ranges = ranges(ownFrom, ownUntil, from, until);
    return submit(job, ranges).tell(new BatchSucceeded(ranges, true, Set.of()));
  }

  private static Job submit(Job job, Map<Partition, OffsetRange> ranges) {
    return job.tell(new BatchSubmitted(ranges));
  }

  private static Map<Partition, OffsetRange> ranges(
      long ownFrom, long ownUntil, long from, long until) {
    Map<Partition, OffsetRange> ranges = new HashMap<>();
    partitions(0, 1, 2).forEach(own -> ranges.put(own, new OffsetRange(ownFrom, ownUntil)));
    ranges.put(partition(3), new OffsetRange(from, until));
    return ranges;
  }
}
