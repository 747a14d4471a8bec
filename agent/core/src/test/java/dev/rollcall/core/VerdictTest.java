package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderEvent.WaitTimedOut;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When a job waits, when it is OK, and what its gauges show. */
class VerdictTest extends CoreFixture {
  @Test
  void theJobWaitsForItsWholeFirstCheck() {
    set("ledger", "off");
    Job job = job(SPARK_ASSIGN).start(at(10, 0, 1, 2, 3));
    answerOnce();
    assertThat(job.waits()).isTrue();
    assertThat(job.codes()).isEmpty();
    answerOnce();
    assertThat(job.waits()).isFalse();
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void eachCheckEndsOnceAndOnlyAfterItsPlanIsApplied() {
    Job job = stream(0, 1, 2);
    assertThat(job.history()).noneMatch(status -> status.checkEnded);
    job.applyPlan().checked().catchUp(3);
    assertThat(job.history()).filteredOn(status -> status.checkEnded).hasSize(1);
  }

  @Test
  void aWaitThatRanOutIsReportedUntilTheAnswerComes() {
    Job job = job(SPARK_ASSIGN).start(at(10, 0, 1, 2, 3)).tell(new WaitTimedOut());
    assertThat(job.doubts()).containsExactly("delay");
    assertThat(job.checked().codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aFailedClusterHoldsNobodyUp() {
    clusterFailure = "down";
    Job job = subscriber();
    assertThat(job.waits()).isFalse();
    assertThat(job.doubts()).containsExactly("cluster");
    assertThat(job.gauge(Gauge.LAST_GOOD_CHECK)).isEqualTo(Gauges.UNKNOWN);
    clusterFailure = null;
    pass(1_000);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    assertThat(job.gauge(Gauge.LAST_GOOD_CHECK)).isGreaterThan(BEGINNING);
  }

  @Test
  void anAbsentTopicIsNoGoodCheck() {
    counts.clear();
    Job job = job(PLAIN_SUBSCRIBE).subscribe().checked();
    assertThat(job.doubts()).containsExactly("topic");
    assertThat(job.gauge(Gauge.LAST_GOOD_CHECK)).isEqualTo(Gauges.UNKNOWN);
  }

  @Test
  void aSubscriberIsNotOkBeforeItsFirstAssignment() {
    assertThat(job(PLAIN_SUBSCRIBE).subscribe().checked().codes()).isEmpty();
  }

  @Test
  void strictModeWaitsForEveryNewStart() {
    set("mode", "strict");
    assertThat(subscriber().lose(0).get(0).waits()).isTrue();
  }

  @Test
  void aFailedBatchEndsTheOk() {
    assertThat(stream(0, 1, 2, 3).fail(10, 20, 0).checked().codes()).isEmpty();
  }

  @Test
  void anExcludedTopicIsWithdrawn() {
    logs.put(2, new Bounds(0, 5));
    Job job = stream(2, 3);
    set("exclude", TOPIC);
    assertThat(job.codes()).containsExactly(Code.NOT_CHECKED);
    assertThat(job.waits()).isFalse();
    assertThat(ledgerCalls).endsWith("release");
  }

  @Test
  void aBadSettingIsReported() {
    set("timeout", "soon");
    assertThat(stream(0, 1, 2, 3).says(CHECK_FAILED)).contains("timeout");
  }

  @Test
  void anAnswerAfterTheCloseWithdrawsNoFinding() {
    Job job = stream(2, 3).tell(new CheckAgain()).close();
    ReaderStatus last = job.status();
    job.checked().assign(0, 1);
    assertThat(job.status()).isSameAs(last);
    assertThat(job.codes()).containsExactly(PARTITIONS_UNREAD);
  }

  @Test
  void aTopicThatWasNotAskedAboutIsNotAbsent() {
    counts.put("other", 1);
    Job job = job(PLAIN_SUBSCRIBE).subscribe().tell(new Subscribed(List.of("other")));
    answerOnce();
    assertThat(job.doubts()).isEmpty();
  }

  @Test
  void theGaugesCountWhatIsReadAddedAndBehind() {
    leaderless.add(3);
    Job job = stream(0, 1).applyPlan().standAt(at(30, 2));
    assertThat(job.status().gauges)
        .containsAllEntriesOf(
            Map.of(
                Gauge.PARTITIONS_KNOWN,
                4L,
                Gauge.PARTITIONS_READ,
                3L,
                Gauge.PARTITIONS_ADDED,
                1L,
                Gauge.PARTITIONS_UNREAD,
                1L,
                Gauge.BACKLOG,
                70L));
  }
}
