package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.AddedAtJobsOffset;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Readers of one JVM that share a topic out are judged together. */
class SiblingsTest extends CoreFixture {
  @Test
  void siblingsThatCoverTheTopicGetNothingAdded() {
    Job first = job(SPARK_ASSIGN).start(at(10, 0, 1));
    Job second = job(SPARK_ASSIGN).start(at(10, 2, 3));
    pass(1_000);
    assertThat(first.codes()).containsExactly(STREAM_OK);
    assertThat(second.codes()).containsExactly(STREAM_OK);
    assertThat(ledgerCalls).containsOnly("read job");
  }

  @Test
  void theFirstToReadGetsWhatIsAdded() {
    Job late = job(SPARK_ASSIGN).assign(0).open(at(10, 0));
    Job early = job(SPARK_ASSIGN).start(at(10, 1, 2));
    late.begin();
    pass(1_000);
    assertThat(early.plan()).containsExactly("ADD 3@0");
    assertThat(late.plan()).isEmpty();
    assertThat(late.codes()).isEmpty();
    early.applyPlan();
    assertThat(late.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aSiblingThatClaimsPartitionsVoidsThePlanToAddThem() {
    Job first = stream(0, 1);
    assertThat(first.plan()).containsExactly("ADD 2@0", "ADD 3@0");
    Job second = job(SPARK_ASSIGN).assign(2);
    assertThat(first.plan()).isEmpty();
    second.begin();
    assertThat(first.plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aSiblingThatNeverPollsHoldsTheVerdictUpForTheTimeoutOnly() {
    job(SPARK_ASSIGN).assign(2, 3);
    Job job = stream(0, 1);
    pass(4_999);
    assertThat(job.plan()).isEmpty();
    pass(1);
    assertThat(job.plan()).containsExactly("ADD 2@0", "ADD 3@0");
  }

  @Test
  void aSiblingThatClosesUnreadHoldsNothingUp() {
    Job lookUp = job(SPARK_ASSIGN).assign(3);
    Job job = stream(0, 1, 2);
    lookUp.close();
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
    assertThat(lookUp.history()).isEmpty();
  }

  @Test
  void aSiblingThatGivesItsShareUpUnreadHoldsNothingUp() {
    Job lookUp = job(SPARK_ASSIGN).assign(3);
    Job job = stream(0, 1, 2);
    lookUp.lose(3);
    assertThat(job.checked().plan()).containsExactly("ADD 3@0");
  }

  @Test
  void aSiblingThatClosesWhileTheLedgerIsAskedKeepsNoJobWaiting() {
    Job leaving = stream(0, 1, 2, 3);
    ledgerHangs = true;
    Job job = stream(0, 1, 2, 3);
    assertThat(job.waits()).isTrue();
    leaving.close();
    ledgerHangs = false;
    assertThat(job.checked().waits()).isFalse();
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aClaimThatComesAfterTheAdditionIsReported() {
    Job first = stream(0, 1, 2).applyPlan();
    stream(3);
    assertThat(first.status().findings).extracting(Finding::subject).contains("twice");
  }

  @Test
  void aPartitionThatTheJobTakesOverIsItsOwn() {
    Job job = stream(0, 1, 2).applyPlan().assign(3).open(Map.of());
    assertThat(job.gauge(Gauge.PARTITIONS_ADDED)).isZero();
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void readersThatOverlapEachGetTheRestAndAnEntryOfTheirOwn() {
    Job first = stream(0, 1, 2);
    Job second = stream(0, 1, 2);
    assertThat(first.plan()).containsExactly("ADD 3@0");
    assertThat(second.plan()).containsExactly("ADD 3@0");
    assertThat(ledgerCalls).containsOnly("read job", "read job#2");
  }

  @Test
  void readersOfAnotherKindOrClusterAreNoSiblings() {
    job(PLAIN_ASSIGN).start(at(10, 3));
    job(SPARK_ASSIGN).on("other:9092").start(at(10, 3));
    assertThat(stream(0, 1, 2).plan()).containsExactly("ADD 3@0");
  }

  @Test
  void siblingsThatCloseInTurnLeaveNothingUnread() {
    Job first = stream(0, 1);
    stream(2, 3).close();
    pass(999);
    first.tell(new CheckAgain()).checked();
    assertThat(first.plan()).isEmpty();
    assertThat(first.codes()).doesNotContain(PARTITIONS_UNREAD);
  }

  @Test
  void aClosedSiblingsShareIsReportedAndNotReadAgain() {
    Job first = job(PLAIN_ASSIGN).start(at(10, 0, 1));
    Job second = job(PLAIN_ASSIGN).start(at(10, 2, 3));
    pass(1_000);
    second.close();
    pass(INTERVAL);
    assertThat(first.plan()).isEmpty();
    assertThat(first.codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void whatWasReportedUnreadIsNotAddedOnceASiblingHasIt() {
    ledger.failure = "it is away";
    Job first = stream(0, 1);
    stream(2);
    ledger.failure = null;
    pass(2_000);
    assertThat(first.plan()).containsExactly("ADD 3@0");
    assertThat(first.history()).noneMatch(status -> status.moves.containsKey(partition(2)));
  }

  @Test
  void aSiblingsOwnOffsetForAPartitionVoidsThePlanToAddIt() {
    Job first = stream(0, 1);
    stream(2).tell(new AddedAtJobsOffset(partition(3)));
    assertThat(first.plan()).isEmpty();
  }

  @Test
  void aShareThatShrinksIsJudgedASecondLater() {
    Job job = job(PLAIN_ASSIGN).start(at(10, 0, 1, 2, 3)).checked().lose(3);
    pass(999);
    assertThat(job.codes()).doesNotContain(PARTITIONS_UNREAD);
    pass(1_000);
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
    assertThat(job.plan()).isEmpty();
  }

  @Test
  void oneOfManySiblingsWakesOnlyAFewOthers() {
    List<Job> jobs = manySiblings();
    steps.clear();

    jobs.get(50).tell(new ReaderEvent.CheckAgain()).checked();
    pass(1_000);

    assertThat(steps).isNotEmpty().allMatch(step -> step.output().statuses.size() <= 10);
  }

  @Test
  void aRegularCheckServesEverySibling() {
    List<Job> jobs = manySiblings();
    long before = now;

    pass(INTERVAL);

    assertThat(jobs).allMatch(job -> job.gauge(Gauge.LAST_GOOD_CHECK) > before);
  }

  private List<Job> manySiblings() {
    growTo(100);
    List<Job> jobs =
        IntStream.range(0, 100)
            .mapToObj(number -> job(PLAIN_ASSIGN).start(at(10, number)))
            .toList();
    pass(10_000);
    return jobs;
  }
}
