package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.STORE_DROPS_PARTITION;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What the core takes from the ledger, and what it writes there. */
class LedgerUseTest extends CoreFixture {
  @Test
  void anAddedPartitionIsSavedAsFarAsItWasProcessed() {
    Job job = stream(0, 1, 2).applyPlan();
    assertThat(saved().added()).isEqualTo(Map.of(3, LedgerEntry.NO_OFFSET));
    assertThat(saved().failedStarts()).isOne();
    job.process(10, 50, 0, 1, 2, 3);
    assertThat(saved().added()).isEqualTo(Map.of(3, 50L));
    assertThat(saved().own()).isEqualTo(Map.of(0, 50L, 1, 50L, 2, 50L));
    assertThat(saved().failedStarts()).isZero();
  }

  @Test
  void anUnchangedEntryIsWrittenOnceAndReleasedAtTheClose() {
    Job job = stream(0, 1, 2, 3);
    pass(INTERVAL);
    assertThat(saves).hasSize(1);
    job.close();
    assertThat(ledgerCalls).containsExactly("read job", "read job", "release");
  }

  @Test
  void aStreamResumesFromTheLedgerAndIsToldThatItsStoreDropsThePartition() {
    remember();
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).containsExactly("ADD 3@40");
    assertThat(job.applyPlan().codes()).contains(STORE_DROPS_PARTITION);
    assertThat(saved().failedStarts()).isZero();
    assertThat(job.fail(40, 50, 3).status().catchingUp).containsExactly(partition(3));
    assertThat(saved().failedStarts()).isOne();
  }

  @Test
  void whatExpiredSinceTheLedgersOffsetIsNamedExactly() {
    remember();
    logs.put(3, new Bounds(55, 100));
    assertThat(stream(0, 1, 2).applyPlan().says(RECORDS_EXPIRED))
        .contains("15 offsets")
        .doesNotContain("as far as");
  }

  @Test
  void aPlainConsumerDoesNotResumeFromTheLedger() {
    set("topics", TOPIC);
    remember();
    assertThat(job(PLAIN_ASSIGN).start(at(10, 0, 1, 2)).checked().plan())
        .containsExactly("ADD 3@0");
  }

  @Test
  void aConsumerRisksNoFailedStartOnAnEmptyPartition() {
    set("topics", TOPIC);
    logs.put(3, new Bounds(0, 0));
    job(PLAIN_ASSIGN).start(at(10, 0, 1, 2)).checked().applyPlan();
    assertThat(saved().failedStarts()).isZero();
  }

  @Test
  void aRecoveryIsNoRewindAndDoesNotResume() {
    remember();
    Job job =
        job(SPARK_ASSIGN)
            .with(spec -> spec.batches(1_000, GapSupport.ON, true))
            .start(at(5, 0, 1, 2));
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aJobThatWasRewoundToZeroDoesNotResume() {
    remember();
    Job job = job(SPARK_ASSIGN).start(at(0, 0, 1, 2)).checked();
    assertThat(job.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aStreamThatStartsOverForWantOfCommitsDoesNotResume() {
    remember();
    Job job = job(SPARK_ASSIGN).with("auto.offset.reset", "earliest").get(0, 1, 2).begin();
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aStreamThatHasCommitsResumes() {
    remember();
    commit(10, 0, 1, 2);
    Job job = job(SPARK_ASSIGN).with("auto.offset.reset", "earliest").get(0, 1, 2).begin();
    assertThat(job.checked().plan()).containsExactly("ADD 3@40");
  }

  @Test
  void aStreamUnderLatestWithoutCommitsLivesAtTheEnd() {
    remember();
    assertThat(job(SPARK_ASSIGN).get(0, 1, 2).begin().checked().plan())
        .containsExactly("ADD 3@100");
  }

  @Test
  void anEntryOfAnEarlierTopicIsNotUsed() {
    remember();
    topicId = "second";
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).containsExactly("ADD 3@0");
    assertThat(job.says(CHECK_FAILED)).contains("another id");
  }

  @Test
  void aStaleCountDoesNotVoidTheEntry() {
    remember();
    growTo(3);
    Job job = stream(0, 1, 2);
    assertThat(job.waits()).isTrue();
    pass(500);
    growTo(4);
    pass(1_000);
    assertThat(job.plan()).containsExactly("ADD 3@40");
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aCountThatStaysLowerForLongForgetsNothing() {
    remember();
    growTo(3);
    Job job = stream(0, 1, 2);
    pass(3_500);
    growTo(4);
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("ADD 3@40");
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aTornEntryIsReplaced() {
    ledger.unusable = "it is torn";
    assertThat(stream(0, 1, 2).doubts()).containsExactly("ledger-entry");
    assertThat(saves).isNotEmpty();
  }

  @Test
  void aNewerEntryIsNotOverwritten() {
    ledger.unusable = "it is newer";
    ledger.newer = true;
    stream(0, 1, 2).applyPlan().close();
    assertThat(saves).isEmpty();
  }

  @Test
  void anUnwritableLedgerDoesNotStopTheRepair() {
    writeFailure = "read-only";
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).containsExactly("ADD 3@0");
    assertThat(job.doubts()).containsExactly("ledger-write");
  }

  @Test
  void aFailedWriteIsTriedAgainAtTheNextCheck() {
    writeFailure = "disk full";
    Job job = stream(0, 1, 2, 3);
    assertThat(job.doubts()).containsExactly("ledger-write");
    writeFailure = null;
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(saves).hasSize(2);
  }

  @Test
  void theJobWaitsForTheLedgersFirstAnswer() {
    ledgerHangs = true;
    Job job = stream(0, 1, 2);
    assertThat(job.waits()).isTrue();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).isEmpty();
  }

  @Test
  void aStreamAddsNothingUntilTheLedgerIsBack() {
    remember();
    ledger.failure = "it is away";
    Job job = stream(0, 1, 2);
    assertThat(job.waits()).isFalse();
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("once the ledger answers");
    ledger.failure = null;
    pass(1_000);
    assertThat(job.plan()).containsExactly("ADD 3@40");
    assertThat(job.codes()).isEmpty();
  }

  @Test
  void reportModeWritesNothingUntilItBecomesRepair() {
    set("mode", "report");
    remember();
    logs.put(3, new Bounds(30, 100));
    Job job = stream(0, 1, 2);
    assertThat(ledgerCalls).containsExactly("read job");
    assertThat(saves).isEmpty();
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
    set("mode", "repair");
    assertThat(job.checked().plan()).containsExactly("ADD 3@40");
    assertThat(saves).isNotEmpty();
  }

  @Test
  void aLowerCountInTheLedgerShowsWhichPartitionsAreNew() {
    rememberCount(3);
    commit(10, 0);
    assertThat(subscriber().plan()).containsExactly("REWIND 3@0");
    assertThat(ledgerCalls).containsExactly("read job");
  }

  @Test
  void aLowerCountShowsNothingWithoutCommitsForOlderPartitions() {
    rememberCount(2);
    commit(10, 2);
    Job job = subscriber();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aLateLedgerStillSendsTheJobBack() {
    rememberCount(3);
    commit(10, 0);
    ledgerHangs = true;
    Job job = subscriber();
    assertThat(job.waits()).isTrue();
    job.goOn();
    ledgerHangs = false;
    assertThat(job.checked().plan()).containsExactly("REWIND 3@0");
  }

  @Test
  void theSavedCountStaysBehindUntilANewPartitionHasACommit() {
    rememberCount(3);
    commit(10, 0);
    subscriber().applyPlan();
    assertThat(saved().count()).isEqualTo(3);
    commit(5, 3);
    pass(INTERVAL);
    assertThat(saved().count()).isEqualTo(4);
  }

  @Test
  void theSavedCountFollowsTheTopicForAJobUnderEarliest() {
    rememberCount(3);
    commit(10, 0);
    job(PLAIN_SUBSCRIBE)
        .with("auto.offset.reset", "earliest")
        .subscribe()
        .get(0, 1, 2, 3)
        .checked();
    assertThat(saved().count()).isEqualTo(4);
  }

  @Test
  void twoFailedStartsEndTheAdding() {
    ledger.entry = new LedgerEntry(4, "first", Map.of(), Map.of(3, -1L), Set.of(), 2, 0);
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("last 2 starts");
  }

  @Test
  void aSubscriberDoesNotWaitForALedgerThatHasFailed() {
    ledger.failure = "it is away";
    Job job = subscriber();
    assertThat(job.waits()).isFalse();
    assertThat(job.goOn().waits()).isFalse();
  }

  @Test
  void aPartitionBeyondTheLedgersCountIsReportedIfTheCommitsNeverCame() {
    rememberCount(3);
    commitFailure = "no coordinator";
    Job job = subscriber().goOn().close();
    assertThat(job.status().findings)
        .filteredOn(finding -> finding.subject().equals("start"))
        .singleElement()
        .satisfies(finding -> assertThat(finding.ranges().partitions()).containsExactly(3));
  }

  @Test
  void aTopicThatIsReCreatedBeforeThePlanIsAppliedDoesNotResume() {
    remember();
    Job job = stream(0, 1, 2);
    topicId = "second";
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("ADD 3@0");
    assertThat(saved().own().values()).containsOnly(LedgerEntry.NO_OFFSET);
  }

  @Test
  void givingUpOnePartitionKeepsTheEntry() {
    stream(0, 1, 2, 3).lose(3);
    assertThat(ledgerCalls).doesNotContain("release");
  }

  @Test
  void aTopicThatIsGivenUpIsReleasedWithItsFindings() {
    ledger.failure = "it is away";
    Job job = stream(2, 3).lose(2, 3);
    assertThat(job.codes()).isEmpty();
    assertThat(ledgerCalls).endsWith("release");
    assertThat(job.status().gauges).doesNotContainKey(Gauge.PARTITIONS_KNOWN);
  }

  @Test
  void aRestartWaitsForTheLedgerWhereOnlyItsCountShowsAPartitionToBeNew() {
    commit(10, 0, 1, 2);
    ledgerHangs = true;

    assertThat(subscriber().waits()).isTrue();
  }

  /** An earlier run processed its own 0 to 2 up to 10, and the added 3 up to 40. */
  private void remember() {
    ledger.entry =
        new LedgerEntry(4, "first", Map.of(0, 10L, 1, 10L, 2, 10L), Map.of(3, 40L), Set.of(), 0, 0)
            .withBoundaries(
                Boundaries.NONE.plus(new Boundary(Map.of(0, 10L, 1, 10L, 2, 10L), Map.of(3, 40L))));
  }

  private void rememberCount(int count) {
    ledger.entry = new LedgerEntry(count, "first", Map.of(), Map.of(), Set.of(), 0, 0);
  }
}
