package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.OFFSET_GAPS;
import static dev.rollcall.model.findings.Code.PARTITIONS_UNREAD;
import static dev.rollcall.model.findings.Code.STREAM_OK;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Retention;
import dev.rollcall.model.findings.Finding;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a look into the logs means for a direct stream. */
class LogSamplesTest extends CoreFixture {
  @ParameterizedTest
  @CsvSource({
    "OFF, FOUND, false, false",
    "ABSENT, FOUND, false, false",
    "ON, FOUND, true, false",
    "ON, FOUND, false, true",
    "OFF, NONE, false, true",
    "OFF, NONE_SEEN, false, true"
  })
  void aPartitionIsAddedUnlessItsGapsWouldFailTheStream(
      GapSupport support, LogSample.Gaps gaps, boolean transactional, boolean added) {
    samples.put(3, sample(gaps, transactional));
    Job job = direct(support, 0, 1, 2).checked();
    assertThat(job.plan()).isEqualTo(added ? List.of("ADD 3@0") : List.of());
    assertThat(job.codes()).isEqualTo(added ? List.of() : List.of(PARTITIONS_UNREAD));
  }

  @Test
  void theFixIsOneThatTheConnectorHas() {
    samples.put(3, sample(LogSample.Gaps.FOUND, true));
    assertThat(direct(GapSupport.ABSENT, 0, 1, 2).checked().finding(PARTITIONS_UNREAD).fix())
        .contains("no setting for gaps", "Structured Streaming");
  }

  @Test
  void theStreamWaitsForTheLookAndNoPlanComesBeforeIt() {
    samples.put(3, sample(LogSample.Gaps.FOUND, false));
    Job job = direct(GapSupport.OFF, 0, 1, 2).checked();
    assertThat(job.history()).noneMatch(ReaderStatus::hasPlan);
    assertThat(job.history())
        .filteredOn(status -> status.findings.isEmpty())
        .allMatch(status -> status.waiting);
    assertThat(job.waits()).isFalse();
  }

  @Test
  void gapsInItsOwnPartitionsAreToldOfBeforeAnyOk() {
    samples.put(1, sample(LogSample.Gaps.FOUND, false));
    Job job = direct(GapSupport.OFF, 0, 1, 2, 3).checked();
    assertThat(job.says(OFFSET_GAPS)).contains("partition 1");
    assertThat(job.history())
        .flatExtracting(status -> status.findings)
        .extracting(Finding::code)
        .containsOnly(OFFSET_GAPS);
    assertThat(job.history())
        .filteredOn(status -> status.checkEnded)
        .singleElement()
        .matches(status -> !status.findings.isEmpty());
  }

  @Test
  void eachPartitionIsLookedAtOnceFromWhereTheJobStands() {
    logs.put(2, new Bounds(0, 10));
    logs.put(3, new Bounds(10, 10));
    Job job = direct(GapSupport.OFF, 0, 1, 2, 3).standAt(at(20, 1)).checked();
    pass(3 * INTERVAL);
    assertThat(looks).containsExactly(Map.of(0, 10L, 1, 20L, 2, 10L));
    assertThat(job.codes()).containsExactly(STREAM_OK);
    logs.put(3, new Bounds(10, 11));
    pass(INTERVAL);
    assertThat(looks).hasSize(2).last().isEqualTo(Map.of(3, 10L));
  }

  @Test
  void anAddedPartitionIsLookedAtFromWhereItResumes() {
    ledger.entry = new LedgerEntry(4, "first", Map.of(), Map.of(3, 40L), Set.of(), 0, 0);
    direct(GapSupport.OFF, 0, 1, 2).checked();
    assertThat(looks).anyMatch(look -> Long.valueOf(40).equals(look.get(3)));
  }

  @Test
  void aReaderThatMindsNoGapsCostsNoLook() {
    widened();
    assertThat(looks).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ON, NOT_COMPACTED, NONE, true",
    "ON, NOT_COMPACTED, FOUND, false",
    "ON, COMPACTED, NONE, false",
    "ON, UNKNOWN, NONE, false",
    "OFF, UNKNOWN, NONE, true"
  })
  void aBacklogThatMayHaveGapsIsReadInOneGo(
      GapSupport support, Cleanup cleanup, LogSample.Gaps gaps, boolean paced) {
    topicIs(cleanup, Retention.UNKNOWN);
    samples.put(3, sample(gaps, false));
    ReaderStatus status = direct(support, 0, 1, 2).checked().applyPlan().status();
    assertThat(status.catchingUp).containsExactly(partition(3));
    assertThat(status.unpaced).isEqualTo(paced ? Set.of() : status.catchingUp);
  }

  @Test
  void theOkAdmitsThatTheCleanupPolicyIsUnknown() {
    String doubting = direct(GapSupport.OFF, 0, 1, 2, 3).checked().says(STREAM_OK);
    String accepting = direct(GapSupport.ON, 0, 1, 2, 3).checked().says(STREAM_OK);
    topicIs(Cleanup.NOT_COMPACTED, Retention.UNKNOWN);
    String knowing = direct(GapSupport.OFF, 0, 1, 2, 3).checked().says(STREAM_OK);
    assertThat(knowing).isEqualTo(accepting).isNotEqualTo(doubting);
  }

  private Job direct(GapSupport support, int... numbers) {
    return job(SPARK_ASSIGN).with(s -> s.batches(1_000, support, false)).start(at(10, numbers));
  }

  private static LogSample sample(LogSample.Gaps gaps, boolean transactional) {
    OptionalLong unknown = OptionalLong.empty();
    return new LogSample(gaps, transactional, unknown, unknown, unknown);
  }
}
