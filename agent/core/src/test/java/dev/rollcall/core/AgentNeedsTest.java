package dev.rollcall.core;

import static dev.rollcall.core.reader.ReaderType.PLAIN_ASSIGN;
import static dev.rollcall.core.reader.ReaderType.SPARK_ASSIGN;
import static dev.rollcall.model.findings.Code.STORE_DROPS_PARTITION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.snapshot.HistorySnapshot;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a stream records for the audit: its ranges, and how it depends on the agent. */
class AgentNeedsTest extends CoreFixture {
  @Test
  void anAddedPartitionIsInDoubtUntilAStartShowsWhetherTheStoreKeptIt() {
    Job first = stream(0, 1, 2);
    assertThat(needs(first.applyPlan())).containsExactly("NEWLY_STARTED [3]", "BACKLOG [3]");
    assertThat(needs(first.catchUp(3))).containsExactly("NEWLY_STARTED [3]");
    end(first);

    Job forgetful = stream(0, 1, 2).applyPlan().catchUp(3);
    assertThat(needs(forgetful)).containsExactly("DROPPED [3]");
    assertThat(forgetful.finding(STORE_DROPS_PARTITION).fix())
        .contains("check --complete --ledger /ledger --job job ")
        .doesNotContain("offset 100");
    end(forgetful);

    assertThat(needs(job(SPARK_ASSIGN).start(at(100, 0, 1, 2, 3)).checked())).isEmpty();
  }

  @Test
  void aRowThatIsBehindTheLedgerIsNotYetMended() {
    end(stream(0, 1, 2).applyPlan().catchUp(3).process(10, 20, 0, 1, 2));

    assertThat(needs(job(ReaderType.SPARK_ASSIGN).start(at(20, 0, 1, 2, 3)).checked().applyPlan()))
        .containsExactly("MOVED_UP [3]");
  }

  @Test
  void aCheckpointHidesWhetherTheStoreKeptIt() {
    end(stream(0, 1, 2).applyPlan().catchUp(3));

    Job recovered = job(SPARK_ASSIGN).with(spec -> spec.batches(500, null, true));

    assertThat(needs(recovered.start(at(100, 0, 1, 2, 3)).checked()))
        .containsExactly("IN_CHECKPOINT [3]");
  }

  @Test
  void aConsumerWithNeitherStoreNorListingHasAFixedList() {
    set("topics", TOPIC);
    commit(10, 0, 1, 2);

    assertThat(needs(job(PLAIN_ASSIGN).get(0, 1, 2).begin().checked().applyPlan()))
        .containsExactly("FIXED_LIST [3]");
  }

  @Test
  void aConsumerThatSeeksMayTakeItsListFromItsStore() {
    assertThat(needs(widened())).containsExactly("NEWLY_STARTED [3]");
  }

  @Test
  void aStreamThatEndsBeforeItsPlanIsAppliedIsNotFine() {
    assertThat(last(stream(0, 1, 2).close()).needs)
        .extracting(need -> need.cause)
        .containsExactly("UNDECIDED");
  }

  @Test
  void aLateStartCountsUntilItIsCommitted() {
    commit(10, 0, 1, 2, 3);
    Job job = afterGrowth().checked().applyPlan();
    assertThat(needs(job)).containsExactly("UNCOMMITTED [4]");

    commit(100, 4);
    assertThat(needs(job.catchUp(4))).isEmpty();
  }

  @Test
  void aLateStartThatIsOnlyReportedIsSkipped() {
    set("mode", "report");
    commit(10, 0, 1, 2, 3);
    Job job = afterGrowth().checked().goOn().process(100, 110, 4).close();

    assertThat(last(job).skipped).hasToString("[[4, 0, 100]]");
  }

  @ParameterizedTest
  @CsvSource({
    "SPARK_ASSIGN, earliest, [MOVED_UP [0]]",
    "PLAIN_ASSIGN, latest, [MOVED_UP [0]]",
    "PLAIN_ASSIGN, earliest, []"
  })
  void aMovedStartCountsUnlessTheClientWouldGoThereToo(
      ReaderType readerType, String reset, String needs) {
    set("expired", "skip");
    logs.put(0, new Bounds(40, 100));
    Job job = job(readerType).with("auto.offset.reset", reset).start(at(10, 0, 1, 2, 3)).checked();

    assertThat(needs(job.applyPlan())).hasToString(needs);
  }

  @ParameterizedTest
  @CsvSource({"true, [max.partition.fetch.bytes=5000000]", "false, []"})
  void aRaisedFetchSizeCountsOnlyWhereARecordCanBlock(boolean oldClient, String details) {
    set("fetch", "raise");
    limits = new TopicLimits(5_000_000, false);
    Job job = oldClient ? job(SPARK_ASSIGN).withOldClient() : job(SPARK_ASSIGN);
    job.start(at(10, 0, 1, 2, 3)).checked().applyRaise().close();

    assertThat(last(job).needs.stream().map(need -> need.detail).toList()).hasToString(details);
  }

  @Test
  void whatExpiredStaysExpiredAfterAKill() {
    logs.put(3, new Bounds(80, 100));
    stream(0, 1, 2).applyPlan().process(80, 100, 3);
    ledger.entry = saved();

    Job restarted = job(SPARK_ASSIGN).on("other").start(at(100, 0, 1, 2, 3)).checked();

    assertThat(restarted.gauge(Gauge.EXPIRED)).isEqualTo(80);
    assertThat(last(restarted).expired).hasToString("[[3, 0, 80]]");
    assertThat(last(restarted).processedEarlier).hasToString("[[3, 80, 100]]");
    assertThat(last(restarted).processed).isEmpty();
  }

  @Test
  void aSkipIsRecordedWithoutWaitingForACheck() {
    Job job = stream(0, 1, 2, 3).fail(10, 20, 0).checked();
    assertThat(last(job).failed).hasToString("[[0, 10, 20]]");
    assertThat(last(job).skipped).isEmpty();

    assertThat(last(job.process(20, 30, 0)).skipped).hasToString("[[0, 10, 20]]");
  }

  @Test
  void aJobThatIsOnlyReportedOnStillLacksItsPartitions() {
    set("mode", "report");

    assertThat(needs(stream(0, 1, 2))).containsExactly("ONLY_REPORTED [3]");
  }

  @Test
  void aWidenedQueryIsGivenItsWholeList() {
    set("topics", TOPIC);
    Job query =
        job(ReaderType.QUERY_ASSIGN).start(at(10, 0, 1, 2)).checked().applyPlan().catchUp(3);

    assertThat(needs(query)).containsExactly("ASSIGN_OPTION [3]");
    assertThat(last(query).needs.get(0).detail).contains("{\"orders\":[0,1,2,3]}");
  }

  private List<String> needs(Job job) {
    pass(INTERVAL);
    return last(job).needs.stream().map(need -> need.cause + " " + need.partitions).toList();
  }

  private static HistorySnapshot last(Job job) {
    return job.history().stream()
        .map(status -> status.snapshot)
        .filter(Objects::nonNull)
        .reduce((earlier, later) -> later)
        .orElseThrow()
        .topics
        .get(0)
        .account;
  }
}
