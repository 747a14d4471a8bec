package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.PLAIN_SUBSCRIBE;
import static dev.rollcall.model.findings.Code.CAUGHT_UP;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.PARTITIONS_ADDED;
import static dev.rollcall.model.findings.Code.RECORDS_EXPIRED;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.RECORDS_SKIPPED;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ConsumedRange;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A consumer's position jumps: at a reset, or over offsets that hold no record. */
class JumpsTest extends CoreFixture {
  @Test
  void aResetToTheEndHasExpiredAndSkippedOffsets() {
    Job job = consumer("latest");
    logs.put(0, new Bounds(40, 100));
    job.read(0, jump(20, 100));
    assertThat(job.codes()).doesNotContain(RECORDS_SKIPPED);
    pass(1_000);
    assertThat(job.codes()).containsExactly(RECORDS_SKIPPED, RECORDS_EXPIRED);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[40 to 99]}");
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(20);
    assertThat(saved().account().of(OffsetOutcome.PROCESSED))
        .hasToString("{0=[10 to 19, 100 to 104]}");
  }

  @Test
  void aResetToTheStartSkipsNothing() {
    Job job = consumer("earliest");
    logs.put(0, new Bounds(40, 100));
    job.read(0, jump(20, 45));
    pass(1_000);
    assertThat(job.codes()).containsExactly(RECORDS_EXPIRED, STREAM_OK);
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(20);
  }

  @Test
  void aJumpFromInsideTheLogPassedNoRecord() {
    Job job = consumer("latest");
    logs.put(0, new Bounds(20, 100));
    job.read(0, jump(20, 50));
    pass(1_000);
    assertThat(job.codes()).containsExactly(STREAM_OK);
    job.close();
    assertThat(saved().account().of(OffsetOutcome.PROCESSED)).hasToString("{0=[10 to 54]}");
  }

  @Test
  void gapsCostOneExtraCheckAndNoMore() {
    Job job = consumer("latest").read(0, jump(20, 25));
    pass(2_000);
    assertThat(requests).hasSize(2);
    job.read(1, jump(20, 25));
    pass(2_000);
    assertThat(requests).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theWiderOfTwoJumpsIsJudged(boolean widerFirst) {
    Job job = consumer("latest");
    logs.put(0, new Bounds(40, 200));
    if (widerFirst) {
      job.read(0, jump(20, 100), consumed(105, 115, new OffsetRange(108, 110)));
    } else {
      job.read(
          0,
          consumed(10, 20, new OffsetRange(12, 14)),
          consumed(20, 105, new OffsetRange(20, 100)));
    }
    pass(1_000);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[40 to 99]}");
  }

  @Test
  void aJumpWaitsForItsPartitionsLeader() {
    Job job = consumer("latest").read(0, jump(20, 100));
    logs.put(0, new Bounds(40, 100));
    leaderless.add(0);
    pass(1_000);
    assertThat(job.codes()).doesNotContain(RECORDS_SKIPPED);
    leaderless.clear();
    pass(INTERVAL);
    assertThat(job.codes()).contains(RECORDS_SKIPPED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFirstRecordBeyondAnExpiredCommitIsAReset(boolean answerFirst) {
    commit(10, 0, 1, 2, 3);
    logs.put(0, new Bounds(40, 110));
    Job job = job(PLAIN_SUBSCRIBE).subscribe().get(0, 1, 2, 3).goOn();
    if (answerFirst) {
      job.checked();
    }
    job.process(100, 110, 0);
    pass(1_000);
    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[40 to 99]}");
    assertThat(job.gauge(Gauge.EXPIRED)).isEqualTo(30);
    assertThat(saved().account().of(OffsetOutcome.SKIPPED)).hasToString("{0=[40 to 99]}");
  }

  @Test
  void theJobsOwnSeekSkipsNothing() {
    commit(10, 0, 1, 2, 3);
    Job job = subscriber();
    logs.put(0, new Bounds(40, 100));
    job.read(0, new ConsumedRange(new OffsetRange(90, 100), null, true));
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void theJobsOwnRetryInAnAddedPartitionIsNotReported() {
    Job job = widened().catchUp(3).read(3, new ConsumedRange(new OffsetRange(90, 100), null, true));
    assertThat(job.codes()).doesNotContain(RECORDS_REPEATED);
  }

  @Test
  void aConsumerIsCaughtUpAtItsBacklogsLastOffset() {
    Job job = widened().process(0, 99, 3);
    assertThat(job.codes()).containsExactly(PARTITIONS_ADDED);
    assertThat(job.process(99, 100, 3).codes()).contains(CAUGHT_UP, STREAM_OK);
  }

  @Test
  void aConsumerThatSeeksOverItsBacklogHasNotCaughtUp() {
    Job job = widened().read(3, new ConsumedRange(new OffsetRange(90, 100), null, true));
    assertThat(job.codes()).doesNotContain(CAUGHT_UP);
    assertThat(job.status().catchingUp).isEmpty();
  }

  @Test
  void aBacklogWithAJumpIsCaughtUpOnlyOnceThatIsJudged() {
    Job job = widened().read(3, consumed(0, 100, new OffsetRange(20, 30)));
    assertThat(job.codes()).doesNotContain(CAUGHT_UP);
    pass(1_000);
    assertThat(job.codes()).contains(CAUGHT_UP);
  }

  @Test
  void aJumpThatIsStillOpenAtTheCloseIsInDoubt() {
    Job job = consumer("latest").read(0, jump(20, 100)).close();

    assertThat(job.codes()).contains(CHECK_FAILED).doesNotContain(STREAM_OK);
  }

  @Test
  void okIsWithdrawnUntilAJumpIsJudged() {
    assertThat(consumer("latest").read(0, jump(20, 100)).codes()).isEmpty();
  }

  @Test
  void afterAResetToTheStartWhatHoldsNoRecordCountsAsProcessed() {
    Job job = consumer("earliest");
    logs.put(0, new Bounds(40, 100));
    job.read(0, jump(20, 45));
    pass(1_000);

    job.close();

    assertThat(saved().account().of(OffsetOutcome.PROCESSED))
        .hasToString("{0=[10 to 19, 40 to 49]}");
  }

  @Test
  void aTopicWithGapsPassesOneOffsetAsAMarkerButIsStillWatchedForResets() {
    Job job = consumer("latest").read(0, jump(20, 25));
    pass(1_000);
    logs.put(1, new Bounds(50, 100));
    logs.put(2, new Bounds(50, 100));

    job.read(1, jump(20, 21)).read(2, jump(20, 100));
    pass(INTERVAL);

    assertThat(job.names(RECORDS_EXPIRED)).isEqualTo("{2=[20 to 49]}");
    assertThat(saved().account().of(OffsetOutcome.PROCESSED, 1)).hasToString("[10 to 25]");
  }

  @Test
  void amongManyJumpsTheNarrowestIsGivenUp() {
    Job job = consumer("latest");
    logs.put(0, new Bounds(40, 300));
    job.read(0, consumed(10, 100, new OffsetRange(20, 99)));
    for (long from = 100; from < 200; from += 10) {
      job.read(0, consumed(from, from + 10, new OffsetRange(from + 2, from + 5)));
    }

    pass(INTERVAL);

    assertThat(job.names(RECORDS_SKIPPED)).isEqualTo("{0=[40 to 98]}");
    assertThat(saved().account().of(OffsetOutcome.PROCESSED))
        .hasToString("{0=[10 to 19, 99 to 199]}");
  }

  @Test
  void aJumpInATopicThatIsThenRecreatedIsForgotten() {
    Job job = consumer("latest").read(0, jump(20, 90));
    logs.put(0, new Bounds(40, 100));
    topicId = "second";

    pass(1_000);

    assertThat(job.codes()).doesNotContain(RECORDS_SKIPPED, RECORDS_EXPIRED);
  }

  @Test
  void theLedgerFollowsTheRecordsOfAnAddedPartitionAndNoBareJump() {
    Job job = widened().process(0, 30, 3);
    assertThat(saved().added()).isEqualTo(Map.of(3, 30L));

    job.read(3, consumed(30, 100, new OffsetRange(30, 100)));

    assertThat(saved().added()).isEqualTo(Map.of(3, 30L));
  }

  @Test
  void aMemberStillNamesWhatItSkippedInAPartitionThatItHasLost() {
    commit(10, 0, 1, 2, 3);
    Job job = subscriber();
    logs.put(0, new Bounds(40, 110));
    job.read(0, jump(20, 100));
    pass(1_000);

    assertThat(job.lose(0).checked().names(RECORDS_SKIPPED)).isEqualTo("{0=[40 to 99]}");
  }

  @Test
  void whatARewindRepeatsIsCountedOnceAndNotAsProcessedBeforeTheBacklog() {
    Job job = afterGrowth().goOn().readFrom(at(90, 4)).process(90, 95, 4).checked();

    job.applyPlan(at(95, 4)).process(0, 100, 4).close();

    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{4=[90 to 94]}");
    assertThat(job.status().snapshot.topics.get(0).account.repeated).hasToString("[[4, 90, 95]]");
  }

  private Job consumer(String reset) {
    return job(PLAIN_ASSIGN).with("auto.offset.reset", reset).start(at(10, 0, 1, 2, 3)).checked();
  }

  /** It reads from offset 10, jumps, and reads five more. */
  private static ConsumedRange jump(long from, long until) {
    return consumed(10, until + 5, new OffsetRange(from, until));
  }

  private static ConsumedRange consumed(long from, long until, OffsetRange jump) {
    return new ConsumedRange(new OffsetRange(from, until), jump, false);
  }
}
