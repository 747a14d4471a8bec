package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.QUERY_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.RECORDS_REPEATED;
import static dev.rollcall.model.findings.Code.RECORDS_SKIPPED;
import static dev.rollcall.model.findings.Code.REPLAYED;
import static dev.rollcall.model.findings.Code.REPLAYING;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is offered for a replay, what the ledger keeps of it, and where a restart goes on. */
class ReplayTest extends CoreFixture {
  private static final OffsetRange SLICE = new OffsetRange(20, 30);

  @Test
  void aDetourIsInTheLedgerBeforeItMayBeTaken() {
    Job job = replaying();
    assertThat(job.status().replays).isEqualTo(Map.of(partition(0), new OffsetRange(20, 40)));

    job.tell(planned());
    assertThat(job.status().recordedDetours).isEmpty();
    assertThat(job.status().awaitsLedger).isTrue();

    assertThat(job.checked().status().recordedDetours).containsKey(partition(0));
    assertThat(saved().account().detours().get(0).taken()).containsExactly(new Detour(SLICE, 50));
    assertThat(job.status().replays).isEmpty();
  }

  @Test
  void nothingIsOfferedOrAwaitedWhileTheLedgerFails() {
    Job job = replaying();
    writeFailure = "the disk is full";

    job.tell(planned()).checked();

    assertThat(job.status().recordedDetours).isEmpty();
    assertThat(job.status().awaitsLedger).isFalse();
    assertThat(job.says(REPLAYING)).contains("waits until the ledger");
  }

  @ParameterizedTest
  @CsvSource({
    "19, ''",
    "20, RETURN 0@50",
    "25, RETURN 0@50",
    "30, RETURN 0@50",
    "31, ''",
    "50, ''"
  })
  void onlyAStartInsideADetourGoesOnAtTheLiveOffset(long stored, String plan) {
    replaying().tell(planned()).checked();
    kill();

    assertThat(String.join("", restartAt(stored).plan())).isEqualTo(plan);
  }

  @Test
  void reportModeSaysThatTheJobRereads() {
    replaying().tell(planned()).checked();
    kill();
    set("mode", "report");

    Job job = restartAt(30);

    assertThat(job.plan()).isEmpty();
    assertThat(job.names(RECORDS_REPEATED)).isEqualTo("{0=[30 to 49]}");
  }

  @Test
  void aRewindIsTheJobsOwnOnceItsStoreMustHaveMovedOn() {
    Job job = read(replaying()).process(50, 60, 0);
    pass(11 * 60_000);
    end(job);

    assertThat(restartAt(30).plan()).isEmpty();
  }

  @Test
  void aStoreThatHoldsASlicesEndByChanceSkipsNoQueuedBatch() {
    set("replay", "orders:0@40-49");
    restartAt(50)
        .tell(
            new ReaderEvent.BatchSubmitted(Map.of(partition(0), new OffsetRange(50, 70))),
            new ReaderEvent.DetoursPlanned(
                Map.of(partition(0), new Detour(new OffsetRange(40, 50), 70))))
        .checked();
    kill();

    assertThat(restartAt(50).plan()).isEmpty();
  }

  @Test
  void aFailedDetourStaysStoppedUntilTheSettingChanges() {
    end(replaying().tell(planned()).checked().tell(ended(DetourEnd.FAILED)));

    Job job = restartAt(50);
    assertThat(job.status().replays).isEmpty();
    assertThat(job.doubts()).containsExactly("replay-stopped");

    set("replay", "orders:0@20-38");
    assertThat(job.checked().status().replays).containsKey(partition(0));
  }

  @Test
  void oneKillIsTriedAgainAndTwoAreNot() {
    replaying().tell(planned()).checked();
    kill();
    Job second = restartAt(50);
    assertThat(second.status().replays).containsKey(partition(0));
    second.tell(planned()).checked();
    kill();

    assertThat(restartAt(50).doubts()).containsExactly("replay-stopped");
  }

  @Test
  void whatTheJobComesToByItselfIsNotReplayedLater() {
    set("replay", "orders:0@20-39");
    end(stream(0, 1, 2, 3).process(10, 50, 0));

    Job job = restartAt(50);

    assertThat(job.status().replays).isEmpty();
    assertThat(job.codes()).containsExactlyInAnyOrder(REPLAYED, STREAM_OK);
  }

  @Test
  void aSkipEndsOnceItIsReplayedAndIsNotToldAnewMeanwhile() {
    set("replay", "skipped");
    Job job = stream(0, 1, 2, 3).process(10, 20, 0).fail(20, 40, 0).process(40, 50, 0).checked();
    Finding first = job.finding(RECORDS_SKIPPED);

    assertThat(read(job).finding(RECORDS_SKIPPED).saysTheSameAs(first)).isTrue();
    assertThat(job.gauge(Gauges.Gauge.REPLAY_REMAINING)).isEqualTo(10);

    job.tell(new ReaderEvent.Replayed(Map.of(partition(0), new OffsetRange(30, 40)))).checked();
    assertThat(job.codes()).contains(REPLAYED).doesNotContain(RECORDS_SKIPPED, REPLAYING);
    assertThat(saved().account().of(OffsetOutcome.SKIPPED).isEmpty()).isTrue();
  }

  @Test
  void aJumpFromAnExpiredOffsetCountsAsUnread() {
    set("replay", "orders:0@20-39");
    Job job = job(PLAIN_ASSIGN).start(at(50, 0, 1, 2, 3)).checked().tell(planned()).checked();
    logs.put(0, new Bounds(25, 100));

    job.tell(
        new ReaderEvent.JumpedOnDetour(Map.of(partition(0), SLICE)), ended(DetourEnd.FINISHED));
    pass(2_000);

    assertThat(job.status().replays).isEqualTo(Map.of(partition(0), new OffsetRange(25, 40)));
  }

  @Test
  void aQueryIsGivenTheRangeInItsOwnForm() {
    set("replay", "orders:2@20-39");

    Finding finding = job(QUERY_ASSIGN).start(at(50, 0, 1, 2, 3)).checked().finding(CHECK_FAILED);

    assertThat(finding.fix())
        .contains(
            "startingOffsets={\"orders\":{\"2\":20}}", "endingOffsets={\"orders\":{\"2\":40}}");
  }

  @Test
  void aRangeBeyondTheLogStaysRefusedWhenTheLogGrows() {
    set("replay", "orders:0@90-100");
    Job job = restartAt(100);

    logs.put(0, new Bounds(0, 200));
    job.process(100, 200, 0);
    pass(INTERVAL);

    assertThat(job.says(CHECK_FAILED)).contains("beyond the log");
    assertThat(job.status().replays).isEmpty();
  }

  private Job replaying() {
    set("replay", "orders:0@20-39");
    return restartAt(50);
  }

  private Job restartAt(long offset) {
    Map<Partition, Long> starts = at(10, 1, 2, 3);
    starts.put(partition(0), offset);
    return job(SPARK_ASSIGN).start(starts).checked();
  }

  private Job read(Job job) {
    return job.tell(planned())
        .checked()
        .tell(new ReaderEvent.Replayed(Map.of(partition(0), SLICE)), ended(DetourEnd.FINISHED))
        .checked();
  }

  private static ReaderEvent planned() {
    return new ReaderEvent.DetoursPlanned(Map.of(partition(0), new Detour(SLICE, 50)));
  }

  private static ReaderEvent ended(DetourEnd how) {
    return new ReaderEvent.DetoursEnded(partitions(0), how);
  }
}
