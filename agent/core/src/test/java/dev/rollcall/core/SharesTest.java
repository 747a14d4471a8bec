package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.FIXED;
import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.NOT_CHECKED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.PARTITIONS_WITHHELD;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.SETTING_IGNORED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.Caller;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharesTest extends CoreFixture {
  private static final long DAY = 24 * 60 * 60 * 1_000;

  @Test
  void whatLiesOutsideIsWithheldBeforeAnyAnswerAndItsOffsetsAreNotJudged() {
    set("share", "orders:0-1");
    logs.put(3, new Bounds(50, 100));
    Job job = job(SPARK_ASSIGN).start(at(10, 0, 1, 2, 3));
    assertThat(job.plan()).containsExactly("WITHHOLD 2@0", "WITHHOLD 3@0");

    job.applyPlan().checked();

    assertThat(job.codes()).containsExactly(PARTITIONS_WITHHELD, STREAM_OK);
    assertThat(saved().own()).containsOnlyKeys(0, 1);
    assertThat(job.close().status().snapshot.topics.get(0).withheld).containsExactly(2, 3);
  }

  @Test
  void everySecondPartitionIsAddedAsTheTopicGrows() {
    set("share", "orders:1/2");
    Job job = stream(1, 3);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    growTo(8);
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("ADD 5@0", "ADD 7@0");
    assertThat(job.applyPlan().checked().codes()).doesNotContain(PARTITIONS_UNREAD);
  }

  @Test
  void growthBeyondAFixedShareStandsAcrossARestartUntilAJobReadsIt() {
    set("share", "orders:0-1");
    Job job = stream(0, 1);
    growTo(6);
    pass(INTERVAL);
    assertThat(job.says(PARTITIONS_UNREAD)).contains("new partitions 4-5 (200 records waiting)");
    assertThat(job.gauge(Gauge.PARTITIONS_UNREAD)).isEqualTo(2);
    end(job);
    assertThat(job.status().snapshot.topics.get(0).partitions).hasSize(4);

    Job next = stream(0, 1);
    assertThat(next.codes()).containsExactly(PARTITIONS_UNREAD);
    ledger.otherJobs = List.of(other(now, 0, 4, 5));
    pass(INTERVAL);
    assertThat(next.codes()).as("a job that does other work").containsExactly(PARTITIONS_UNREAD);
    ledger.otherJobs = List.of(other(now, 2, 3, 4, 5));
    pass(INTERVAL);
    assertThat(next.codes()).containsExactly(STREAM_OK);
    assertThat(saved().count()).isEqualTo(6);
  }

  @Test
  void anUndoNamesWhatWasProcessedAndWhatIsInFlightAndTheLedgerForgetsIt() {
    Job job = stream(0, 1).applyPlan().checked().process(0, 30, 2, 3);
    set("share", "orders:0-1");

    job.applyPlan(Map.of(partition(2), 40L, partition(3), 30L)).checked();

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{2=[0 to 39], 3=[0 to 29]}");
    assertThat(job.codes()).containsOnly(RECORDS_REPEATED, PARTITIONS_WITHHELD, STREAM_OK);
    assertThat(saved().added()).isEmpty();
    assertThat(saved().addedByDefault()).isFalse();
    assertThat(saved().catchingUp()).isEmpty();
  }

  @Test
  void aConsumerHasNothingInFlightAtAnUndo() {
    Job job = widened().process(0, 30, 3);

    set("share", "orders:0-2");
    job.applyPlan(at(40, 3)).checked();

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{3=[0 to 29]}");
  }

  @Test
  void anOwnPartitionsUnfinishedBatchIsNamedToo() {
    Job job = stream(0, 1, 2, 3);

    set("share", "orders:0-2");
    assertThat(job.codes()).doesNotContain(STREAM_OK);
    job.applyPlan(at(40, 3)).checked();

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{3=[10 to 39]}");
  }

  @Test
  void aReaderThatIsNotNarrowedWithinACheckIsToldSo() {
    Job job = stream(0, 1, 2, 3);
    set("share", "orders:0-2");
    assertThat(job.codes()).doesNotContain(CHECK_FAILED);

    pass(10 * INTERVAL);

    assertThat(job.codes()).contains(CHECK_FAILED);
  }

  @Test
  void aPartitionThatIsGivenBackGoesOnWhereItWasLeft() {
    Job job = stream(0, 1, 2, 3);
    set("share", "orders:0-2");
    job.applyPlan(at(40, 3)).checked();
    set("share", "orders:0-3");

    assertThat(job.checked().plan()).containsExactly("ADD 3@40");
    assertThat(job.applyPlan().checked().codes()).doesNotContain(PARTITIONS_WITHHELD);
  }

  @Test
  void aShareAtTheNextStartNamesWhatTheLastRunAdded() {
    end(stream(0, 1).applyPlan().checked().catchUp(2, 3));
    set("share", "orders:0-1");

    Job next = stream(0, 1);

    assertThat(next.plan()).isEmpty();
    assertThat(next.names(RECORDS_REPEATED)).isEqualTo("{2=[0 to 99], 3=[0 to 99]}");
  }

  @Test
  void aShareThatCannotBeKeptIsNeverOk() {
    set("share", "orders:0-1");
    Job fixed = job(FIXED).start(at(10, 0, 1, 2)).checked();
    Job library =
        job(PLAIN_ASSIGN)
            .with(s -> s.calledBy(Caller.SELF_DISCOVERING))
            .start(at(10, 0, 1, 2))
            .checked();
    for (Job job : List.of(fixed, library, subscriber())) {
      assertThat(job.plan()).isEmpty();
      assertThat(job.codes()).containsExactly(CHECK_FAILED);
    }
    set("mode", "report");
    Job reported = stream(0, 1, 2);
    assertThat(reported.plan()).isEmpty();
    assertThat(reported.codes()).containsExactly(SETTING_IGNORED);
  }

  @Test
  void anExclusionSaysThatItUndoesNothing() {
    Job job = stream(0, 1).applyPlan().checked();
    set("exclude", TOPIC);
    assertThat(job.codes()).contains(NOT_CHECKED);
    assertThat(job.finding(CHECK_FAILED).fix()).contains("-Drollcall.share=orders:0-1");
  }

  @Test
  void afterAnExclusionTheRunsOwnEntryIsNoRewindAndNoRepeat() {
    Job job = stream(0, 1).applyPlan().checked().process(10, 30, 0, 1).catchUp(2, 3);
    set("exclude", TOPIC);
    ledger.entry = saved();
    set("exclude", "");

    assertThat(job.checked().codes())
        .contains(STREAM_OK)
        .doesNotContain(CHECK_FAILED, RECORDS_REPEATED);
    assertThat(job.process(100, 110, 2).checked().status().hasPlan()).isFalse();
    assertThat(saved().added()).containsEntry(2, 110L);
  }

  @Test
  void aDisjointJobInTheLedgerPreventsTheWideningUnlessTheTopicIsNamed() {
    ledger.otherJobs = List.of(other(now - DAY + 1_000, 2, 3));
    Job job = stream(0, 1);
    assertThat(job.plan()).isEmpty();
    assertThat(job.finding(PARTITIONS_UNREAD).fix())
        .contains("orders:0-1 on this job", "orders:2-3 on other");
    set("topics", TOPIC);
    assertThat(job.checked().plan()).containsExactly("ADD 2@0", "ADD 3@0");
  }

  @Test
  void aJobThatIsLongGoneOrReadsTheSamePreventsNothing() {
    ledger.otherJobs = List.of(other(now - DAY - 1, 2, 3));
    assertThat(stream(0, 1).plan()).hasSize(2);
    ledger.otherJobs = List.of(other(now, 1, 2, 3));
    assertThat(job(SPARK_ASSIGN).on("elsewhere").start(at(10, 0, 1)).checked().plan()).hasSize(2);
  }

  @Test
  void aPartnerThatShowsUpAfterTheWideningIsReported() {
    Job job = stream(0, 1).applyPlan().checked().catchUp(2, 3);
    ledger.otherJobs = List.of(other(now, 3));
    pass(INTERVAL);
    assertThat(job.says(RECORDS_REPEATED))
        .contains("added partition 3", "shows other reading there");
    assertThat(job.codes()).doesNotContain(STREAM_OK);
  }

  @Test
  void aShareThatLeavesOwnPartitionsOutLeavesAnAddedOneWhereItWas() {
    end(stream(0, 1, 2).applyPlan().process(0, 50, 3).process(10, 30, 0, 1, 2));
    set("share", "orders:1-3");

    Job next = job(SPARK_ASSIGN).start(at(30, 1, 2)).checked();

    assertThat(next.plan()).containsExactly("ADD 3@50");
  }

  @Test
  void whileAPartitionIsAboutToBeWithheldItIsNotMovedUpInstead() {
    set("expired", "skip");
    set("share", "orders:0-2");
    logs.put(3, new Bounds(50, 100));

    Job job = stream(0, 1, 2, 3);

    assertThat(job.plan()).containsExactly("WITHHOLD 3@0");
    assertThat(job.codes()).isEmpty();
  }

  @Test
  void aShareThatIsOnlyReportedHidesNoUnreadPartitionOfIt() {
    set("mode", "report");
    set("share", "orders:1-3");

    assertThat(stream(0, 1, 2).codes()).contains(PARTITIONS_UNREAD);
  }

  private static ListedEntry other(long heardAt, int... own) {
    Map<Integer, Long> offsets =
        IntStream.of(own).boxed().collect(Collectors.toMap(n -> n, n -> 0L));
    LedgerEntry entry = new LedgerEntry(4, null, offsets, Map.of(), Set.of(), 0, 0);
    return new ListedEntry("kafka:9092", "other", entry, heardAt, "");
  }
}
