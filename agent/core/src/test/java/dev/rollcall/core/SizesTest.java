package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.RECEIVER;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.CHECK_FAILED;
import static dev.rollcall.model.findings.Code.FETCH_RAISED;
import static dev.rollcall.model.findings.Code.RECORD_TOO_LARGE;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.PollFailed;
import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Gauges.Gauge;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Fetch sizes, and the search for a record that blocks the job. */
class SizesTest extends CoreFixture {
  @Test
  void aNewClientIsNeverSearched() {
    stream(0, 1, 2, 3).fail(10, 20, 0).checked();
    assertThat(searches).isEmpty();
  }

  @Test
  void anOldClientIsProbedWhereItStartsAndThenWhereItStalls() {
    logs.put(2, new Bounds(10, 100));
    logs.put(3, new Bounds(0, 10));
    Job job = oldStream().standAt(at(10, 0, 1)).checked();
    job.standAt(at(20, 0));
    pass(INTERVAL);
    assertThat(searches).containsExactly("probe {0=10, 1=10, 2=10}", "probe {1=10}");
  }

  @Test
  void theStartOfAnAddedPartitionIsProbed() {
    set("ledger", "off");
    job(SPARK_ASSIGN).with("group.id", "").withOldClient().start(at(100, 0, 1, 2)).checked();

    assertThat(searches).containsExactly("probe {3=0}");
  }

  @Test
  void aReceiverIsProbedAtItsCommitsOrElseAtTheLogsStart() {
    growTo(2);
    commit(40, 0);
    job(RECEIVER).withOldClient().with("auto.offset.reset", "smallest").subscribe().checked();
    assertThat(searches).containsExactly("probe {0=40, 1=0}");
  }

  @Test
  void aFailureIsScannedForOnce() {
    oldStream().checked().fail(50, 60, 0).checked();
    assertThat(searches).endsWith("scan {0=50}");
    pass(INTERVAL);
    assertThat(searches).hasSize(2);
  }

  @Test
  void aBlockingRecordIsAnErrorUntilTheJobIsPastIt() {
    largeRecords.add(new LargeRecord(partition(0), 10, 2_000_000));
    Job job = oldStream().standAt(at(10, 0)).checked();
    assertThat(saved().recordSize()).isEqualTo(2_000_000);
    largeRecords.clear();
    pass(INTERVAL);
    assertThat(job.codes()).contains(RECORD_TOO_LARGE);
    job.standAt(at(11, 0));
    pass(INTERVAL);
    assertThat(job.codes()).containsExactly(STREAM_OK);
  }

  @Test
  void aRecordThatTheClientRefusedNeedsNoSearchToBeNamed() {
    Job job = oldStream().checked().tell(new PollFailed(at(50, 0)));
    assertThat(job.waits()).isTrue();
    assertThat(job.checked().codes()).contains(RECORD_TOO_LARGE);
    assertThat(searches).endsWith("scan {0=50}");
  }

  @Test
  void aFailedSearchIsReported() {
    searchFailure = "denied";
    assertThat(oldStream().checked().doubts()).containsExactly("record");
  }

  @Test
  void aSmallFetchSizeIsOnlyReportedByDefault() {
    limits = new TopicLimits(2_000_000, false);
    Job job = oldStream().checked();
    assertThat(job.status().hasPlan()).isFalse();
    assertThat(job.codes()).doesNotContain(STREAM_OK).isNotEmpty();
    assertThat(job.gauge(Gauge.FETCH_LIMIT)).isEqualTo(2_000_000);
  }

  @Test
  void aRaiseClearsARecordAwayThatHasDoneNoHarm() {
    set("fetch", "raise");
    largeRecords.add(new LargeRecord(partition(0), 10, 2_000_000));
    Job job = oldStream().checked();
    assertThat(job.codes()).isEmpty();
    assertThat(job.status().raise.raiseTo()).isEqualTo(2_000_000);
    assertThat(job.applyRaise().codes()).containsExactly(FETCH_RAISED, STREAM_OK);
    assertThat(job.gauge(Gauge.FETCH_SIZE)).isEqualTo(2_000_000);
  }

  @Test
  void aRaiseScansTheBacklogOnceIfTheLimitIsUnknown() {
    set("fetch", "raise");
    limits = new TopicLimits(0, false);
    Job job = oldStream().standAt(at(10, 0)).checked();
    pass(INTERVAL);
    assertThat(searches).containsExactly("scan {0=10, 1=10, 2=10, 3=10}", "probe {0=10}");
    assertThat(job.gauge(Gauge.FETCH_LIMIT)).isEqualTo(Gauges.UNKNOWN);
  }

  @Test
  void aRaiseCoversTheRecordThatTheLedgerRemembers() {
    set("fetch", "raise");
    ledger.entry = new LedgerEntry(4, "first", Map.of(), Map.of(), Set.of(), 0, 3_000_000);
    assertThat(stream(0, 1, 2, 3).status().raise.raiseTo()).isEqualTo(3_000_000);
  }

  @Test
  void aRaiseThatFailedIsReported() {
    Job job = stream(0, 1, 2, 3);
    Finding failure = StreamFindings.notApplied("raise", "it threw");
    assertThat(job.tell(new Hindered(failure), new FetcherChanged(job.fetcher())).codes())
        .containsExactly(CHECK_FAILED);
  }

  private Job oldStream() {
    return job(SPARK_ASSIGN).withOldClient().start(at(10, 0, 1, 2, 3));
  }
}
