package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.FIXED;
import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CAUGHT_UP;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.OFFSET_OUT_OF_RANGE;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.AddedAtJobsOffset;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.MoveFailed;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.offline.StoredOffsetsCheck;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Which partitions that nobody reads are added, and where they start. */
class MissingPartitionsTest extends CoreFixture {
  @Test
  void aStaleListIsCompletedFromTheStart() {
    Job job = stream(0, 1);
    assertThat(job.plan()).containsExactly("ADD 2@0", "ADD 3@0");
    assertThat(job.codes()).isEmpty();
    assertThat(job.applyPlan().plan()).isEmpty();
    assertThat(job.says(PARTITIONS_ADDED))
        .contains("has 4 partitions, the job covers 2", "200 records");
    assertThat(job.finding(PARTITIONS_ADDED).partitions())
        .extracting(PartitionState::partition)
        .contains(partition(2), partition(3));
    assertThat(job.codes()).containsExactly(PARTITIONS_ADDED);
  }

  @Test
  void aShareThatLooksMeantIsOnlyReported() {
    Job job = stream(2, 3);
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("200 records", "chosen on purpose");
  }

  @Test
  void aReaderThatCannotBeChangedIsOnlyReported() {
    Job job = job(FIXED).start(at(10, 0, 1)).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
    assertThat(ledgerCalls).isEmpty();
  }

  @Test
  void aConsumerThatHadTheWholeTopicIsOnlyReportedWithTheSettingToPaste() {
    set("topics", "clicks");
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).checked();

    growTo(5);
    pass(INTERVAL);

    assertThat(job.plan()).isEmpty();
    assertThat(job.finding(PARTITIONS_UNREAD).fix()).contains("-Drollcall.topics=clicks,orders.");
  }

  @Test
  void aPlanThatWaitsForAMinuteIsReported() {
    set("topics", TOPIC);
    set("discovery.interval", "0");
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2)).checked();
    pass(59_999);
    assertThat(job.codes()).isEmpty();
    assertThat(job.status().checkEnded).isFalse();
    pass(1);
    assertThat(job.says(PARTITIONS_UNREAD)).contains("next poll");
    assertThat(job.status().checkEnded).isTrue();
    assertThat(job.applyPlan().codes()).doesNotContain(PARTITIONS_UNREAD);
    assertThat(job.gauge(Gauge.PARTITIONS_UNREAD)).isZero();
  }

  @Test
  void aLongBatchIsNotOverdue() {
    Job job = stream(0, 1);
    pass(90_000);
    assertThat(job.codes()).isEmpty();
  }

  @Test
  void aJobThatReliesOnCommitsStartsAddedPartitionsAtTheirs() {
    set("topics", TOPIC);
    commit(40, 0, 1, 2);
    assertThat(job(SPARK_ASSIGN).get(0, 1).begin().checked().plan())
        .containsExactly("ADD 2@40", "ADD 3@0");
  }

  @Test
  void nothingIsAddedUntilTheCommitsThatItReliesOnAreKnown() {
    set("topics", TOPIC);
    commit(40, 0, 1, 2, 3, 4);
    Job job = job(SPARK_ASSIGN).get(0, 1, 2, 3).begin().checked();
    growTo(5);
    commitFailure = "no coordinator";
    pass(INTERVAL + 1_000);
    assertThat(job.plan()).isEmpty();
    assertThat(job.doubts()).containsExactly("commits");
    assertThat(job.waits()).isFalse();
    commitFailure = null;
    pass(2_000);
    assertThat(job.plan()).containsExactly("ADD 4@40");
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void aJobWithItsOwnOffsetsNeedsNoCommits() {
    commitFailure = "error 35";
    Job job = stream(0, 1, 2);

    assertThat(job.plan()).containsExactly("ADD 3@0");
    assertThat(job.doubts()).isEmpty();
    assertThat(job.applyPlan().finding(Code.PARTITIONS_ADDED).message())
        .contains("commits could not be read");
  }

  @Test
  void aJobThatWentToTheEndStartsOldPartitionsThereAndNewOnesAtTheirStart() {
    set("topics", TOPIC);
    Job job = job(PLAIN_ASSIGN).start(at(SeekTarget.LOG_END, 0, 1, 2)).checked();
    assertThat(job.plan()).containsExactly("ADD 3@100");
    growTo(5);
    pass(INTERVAL);
    assertThat(job.plan()).containsExactly("ADD 3@100", "ADD 4@0");
  }

  @Test
  void theSettingStartsThemAtTheEnd() {
    set("start", "latest");
    assertThat(stream(0, 1, 2).plan()).containsExactly("ADD 3@100");
  }

  @Test
  void aPartitionWithoutALeaderIsReportedAtTheSecondLookAndAddedLater() {
    leaderless.add(3);
    Job job = stream(0, 1);
    assertThat(job.plan()).containsExactly("ADD 2@0");
    job.applyPlan();
    pass(500);
    assertThat(job.says(PARTITIONS_UNREAD)).contains("once it has a leader");
    leaderless.clear();
    pass(1_000);
    assertThat(job.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aNewPartitionMayLackALeaderForAMoment() {
    Job job = stream(0, 1, 2, 3);
    growTo(5);
    leaderless.add(4);
    pass(INTERVAL);
    assertThat(job.codes()).isEmpty();
    pass(500);
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void withoutAnIntervalOnlyTheFirstCheckAdds() {
    set("discovery.interval", "0");
    Job job = stream(0, 1, 2).applyPlan();
    growTo(5);
    job.tell(new CheckAgain()).checked();
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_UNREAD)).contains("only at the start");
  }

  @Test
  void reportModeNamesWhatHasExpiredUnread() {
    set("mode", "report");
    logs.put(3, new Bounds(30, 100));
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD, RECORDS_EXPIRED);
  }

  @Test
  void whatExpiredBeforeAPartitionWasAddedIsNamed() {
    logs.put(3, new Bounds(30, 100));
    Job job = stream(0, 1, 2);
    assertThat(job.plan()).containsExactly("ADD 3@30");
    assertThat(job.applyPlan().says(RECORDS_EXPIRED))
        .contains("30 offsets", "as far as")
        .doesNotContain("goes on");
  }

  @Test
  void nothingIsAddedBeforeItIsKnownWhetherGapsWouldFailTheStream() {
    set("ledger", "off");
    Job job =
        job(SPARK_ASSIGN)
            .with(spec -> spec.batches(1_000, GapSupport.OFF, false))
            .start(at(10, 0, 1, 2));
    answerOnce();
    assertThat(job.plan()).isEmpty();
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
  }

  @Test
  void nothingIsAddedWhileTheJobMayStillSeek() {
    assertThat(job(SPARK_ASSIGN).assign(0, 1).begin().checked().plan()).isEmpty();
  }

  @Test
  void aPlanThatFailedIsOfferedAgainAfterTheNextCheck() {
    Job job = stream(0, 1, 2).tell(new MoveFailed("it threw"));
    assertThat(job.plan()).isEmpty();
    assertThat(job.codes()).containsExactly(CHECK_FAILED);
    pass(INTERVAL);
    assertThat(job.applyPlan().doubts()).isEmpty();
  }

  @Test
  void theJobsOwnOffsetForAMissingPartitionEndsThePlan() {
    Job job = stream(0, 1, 2).tell(new AddedAtJobsOffset(partition(3)));
    assertThat(job.plan()).isEmpty();
    assertThat(job.says(PARTITIONS_ADDED)).contains("from that offset");
  }

  @Test
  void caughtUpIsSaidWhenTheLastBacklogIsRead() {
    Job job = stream(0, 1).applyPlan();
    assertThat(job.catchUp(0, 2).codes()).doesNotContain(CAUGHT_UP);
    assertThat(saved().catchingUp()).containsExactly(3);
    assertThat(job.catchUp(3).finding(CAUGHT_UP).numbers()).containsEntry("caughtUp", 2L);
    growTo(5);
    pass(INTERVAL);
    assertThat(job.applyPlan().catchUp(4).finding(CAUGHT_UP).numbers())
        .containsEntry("caughtUp", 1L);
  }

  @Test
  void storedOffsetsGetTheSameVerdict() {
    TopicInfo topic =
        new LookupResponse(new LookupRequest("", 0, now)).add(TOPIC, new TopicLayout(2, null));
    topic.bounds.putAll(Map.of(0, new Bounds(0, 100), 1, new Bounds(0, 100)));
    Function<Map<Partition, Long>, List<Code>> judge =
        offsets -> {
          StoredOffsetsCheck check =
              new StoredOffsetsCheck(
                  SPARK_ASSIGN,
                  new Settings(Map.of("ledger", "off")),
                  topic,
                  limits,
                  new LedgerResponse(),
                  any -> {});
          check.run(offsets, "");
          return check.findings().stream().map(Finding::code).toList();
        };
    assertThat(judge.apply(at(10, 0))).containsExactly(PARTITIONS_UNREAD);
    assertThat(judge.apply(at(10, 0, 1))).containsExactly(STREAM_OK);
    assertThat(judge.apply(at(10, 0, 1, 2))).containsExactly(OFFSET_OUT_OF_RANGE);
  }
}
