package dev.rollcall.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.core.ReaderEvent.Refused;
import dev.rollcall.core.RecordedJob;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.Partition;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Assume;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlanGrowthTest {
  private static final String GROW = "--grow orders=12";

  @ParameterizedTest
  @CsvSource({
    "SPARK_ASSIGN, ledger=, misses",
    "SPARK_SUBSCRIBE, ledger=, misses",
    "SPARK_ASSIGN, ledger=off, repaired",
    "SPARK_ASSIGN, ledger=;topics=orders, repaired"
  })
  void aDriverInClusterModeNeedsALastingLedger(ReaderType type, String settings, String outcome) {
    RecordedJob job =
        new RecordedJob("job", type)
            .settings(settings)
            .spec(spec -> spec.inDriver(null, true))
            .whole();

    PlanRun.Job planned = PlanRun.of(GROW, job).job("job");

    assertThat(planned.outcome()).isEqualTo(outcome).isEqualTo(job.outcomeOfGrowthTo(12));
    if (outcome.equals("misses")) {
      assertThat(planned.fix()).contains("Set -Drollcall.ledger");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPARK_ASSIGN    | latest   | ''                   | repaired | ''           | would not read partitions 4-11
          SPARK_ASSIGN    | latest   | mode=report          | misses   | mode=repair  | does not read partitions 4-11.
          SPARK_ASSIGN    | latest   | mode=strict          | misses   | mode=repair  | does not read partitions 4-11.
          SPARK_ASSIGN    | latest   | start=latest         | misses   | start=earliest | rollcall.start=latest
          SPARK_ASSIGN    | latest   | discovery.interval=0 | misses   | discovery.interval=30s | only at the start
          SPARK_ASSIGN    | latest   | exclude=orders       | misses   | exclude=     | rollcall.exclude names orders
          PLAIN_ASSIGN    | earliest | topics=orders        | repaired | ''           | would not read partitions 4-11
          PLAIN_SUBSCRIBE | earliest | mode=report          | safe     | ''           | finds the new partitions
          PLAIN_SUBSCRIBE | latest   | mode=report          | misses   | mode=repair  | before it arrived.
          PLAIN_SUBSCRIBE | latest   | ''                   | repaired | ''           | has no offset for partitions 4-11
          PLAIN_SUBSCRIBE | none     | mode=report          | stops    | mode=repair  | auto.offset.reset=none
          PLAIN_SUBSCRIBE | none     | ''                   | repaired | ''           | has no offset
          SPARK_SUBSCRIBE | latest   | ''                   | repaired | ''           | has no offset
          SPARK_SUBSCRIBE | none     | ''                   | repaired | ''           | has no offset
          RECEIVER        | largest  | ''                   | misses   | ''           | before it arrived.
          RECEIVER        | smallest | ''                   | safe     | ''           | finds the new partitions
          FIXED           | earliest | topics=orders        | misses   | ''           | does not change this kind
          RANGES          | earliest | ''                   | misses   | ''           | unless each run takes
          FLINK_SOURCE    | earliest | ''                   | misses   | ''           | does not read partitions 4-11.
          DISCOVERING     | latest   | ''                   | safe     | ''           | finds the new partitions
          UNJUDGED        | earliest | ''                   | unknown  | ''           | does not judge
          QUERY_SUBSCRIBE | earliest | mode=report          | safe     | ''           | finds the new partitions
          """)
  void aJobThatReadsTheWholeTopic(
      ReaderType readerType,
      String reset,
      String settings,
      String outcome,
      String remedy,
      String why) {
    RecordedJob job =
        new RecordedJob("job", readerType)
            .settings(settings)
            .kafka("auto.offset.reset", reset)
            .whole();

    PlanRun.Job planned = PlanRun.of(GROW, job).job("job");

    assertThat(planned.outcome()).isEqualTo(outcome);
    assertThat(planned.why()).contains(why).doesNotContain(",000");
    assertThat(planned.settings()).isEqualTo(SettingSources.fromArguments(remedy));
    assertThat(planned.fix().isEmpty()).isEqualTo(!Set.of("misses", "stops").contains(outcome));
  }

  @Property(tries = 300, seed = "10", edgeCases = EdgeCasesMode.NONE)
  void thePredictionIsWhatTheRecordedCoreThenDoesAndTheFixHolds(
      @ForAll ReaderType readerType,
      @ForAll("settings") String settings,
      @ForAll boolean latest,
      @ForAll boolean compacted,
      @ForAll Caller caller,
      @ForAll @Size(min = 1, max = 4) Set<@IntRange(max = 3) Integer> own,
      @ForAll @IntRange(min = 5, max = 9) int count) {
    Assume.that(
        readerType.isJudged() && caller != Caller.SELF_DISCOVERING && !readerType.readsRanges());
    Function<String, RecordedJob> run =
        given ->
            new RecordedJob("job", readerType)
                .settings(given)
                .cluster(
                    1, compacted ? Cleanup.COMPACTED : Cleanup.NOT_COMPACTED, BrokerLimits.UNKNOWN)
                .kafka("auto.offset.reset", latest ? "latest" : "earliest")
                .spec(
                    spec ->
                        spec.calledBy(caller)
                            .batches(0, readerType.readsInBatches() ? GapSupport.ON : null, false))
                .reading(own.stream().mapToInt(number -> number).toArray());
    RecordedJob job = run.apply(settings);

    PlanRun.Job planned = PlanRun.of("--grow orders=" + count, job).job("job");

    assertThat(planned.outcome()).as(planned.why()).isEqualTo(job.outcomeOfGrowthTo(count));
    if (!planned.settings().isEmpty()) {
      String fix =
          planned.settings().entrySet().stream()
              .map(Object::toString)
              .collect(Collectors.joining(";"));
      assertThat(run.apply(settings + ";" + fix).outcomeOfGrowthTo(count)).isIn("safe", "repaired");
    }
  }

  @Provide
  Arbitrary<String> settings() {
    return Arbitraries.subsetOf(
            "mode=report", "topics=orders", "discovery.interval=0", "ledger=off")
        .map(some -> String.join(";", some));
  }

  @Test
  void aFixedShareMissesNewPartitionsUnlessAPartnersShareHasThem() {
    RecordedJob first =
        new RecordedJob("first", ReaderType.SPARK_ASSIGN)
            .settings("share=orders:0-1")
            .reading(0, 1);
    RecordedJob fixed =
        new RecordedJob("second", ReaderType.SPARK_ASSIGN)
            .settings("share=orders:2-3")
            .reading(2, 3);
    RecordedJob open =
        new RecordedJob("second", ReaderType.SPARK_ASSIGN)
            .settings("share=orders:2-99")
            .reading(2, 3);

    assertThat(PlanRun.of("--grow orders=8", first).job("first").settings())
        .containsEntry("share", "orders:0-1,4-7");
    PlanRun both = PlanRun.of("--grow orders=8", first, fixed);
    assertThat(both.job("first").outcome()).isEqualTo("misses");
    assertThat(both.job("first").settings()).containsEntry("share", "orders:0-1,4-5");
    assertThat(both.job("second").settings()).containsEntry("share", "orders:2-3,6-7");
    PlanRun covered = PlanRun.of("--grow orders=8", first, open);
    assertThat(covered.job("first").outcome()).isEqualTo("safe");
    assertThat(covered.job("second").outcome()).isEqualTo("repaired");
  }

  @Test
  void aSubsetThatIsAssignedByHandNeedsTwoSettingsAndGetsACaveat() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN).settings("mode=report").reading(1);

    assertThat(PlanRun.of(GROW, job).job("job").fix())
        .startsWith("Run it with -Drollcall.mode=repair -Drollcall.topics=orders.")
        .contains("If another job reads a part");
  }

  @Test
  void siblingsAreJudgedOnTheirUnion() {
    RecordedJob job = new RecordedJob("job", ReaderType.SPARK_ASSIGN).reading(0, 2).reading(1, 3);

    assertThat(PlanRun.of(GROW, job).job("job").outcome()).isEqualTo("repaired");
  }

  @Test
  void aConsumerThatAssignsMissesNewPartitionsUntilItsTopicIsNamed() {
    PlanRun.Job planned =
        PlanRun.of(GROW, new RecordedJob("job", ReaderType.PLAIN_ASSIGN).whole()).job("job");

    assertThat(planned.outcome()).isEqualTo("misses");
    assertThat(planned.why()).contains("unless each run takes its partitions from the cluster");
    assertThat(planned.settings().toString()).contains("topics", "orders");
  }

  @Test
  void aJobThatHasTurnedAPartitionDownIsNotToldToForceIt() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .settings("topics=orders")
            .reading(0, 1, 2)
            .then(new Refused(List.of(new Partition("orders", 3)), Reason.RESTORES_ASSIGNMENT));

    PlanRun.Job planned = PlanRun.of(GROW, job).job("job");

    assertThat(planned.outcome()).isEqualTo("misses");
    assertThat(planned.settings()).isEmpty();
    assertThat(planned.fix()).startsWith("Extend the job's own list");
  }

  @Test
  void aStreamThatWouldFailAtGapsIsToldOfThoseAndNotOfTheMode() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.SPARK_ASSIGN)
            .settings("mode=report")
            .cluster(1, Cleanup.COMPACTED, BrokerLimits.UNKNOWN)
            .spec(spec -> spec.batches(0, GapSupport.OFF, false))
            .whole();

    PlanRun.Job planned = PlanRun.of(GROW, job).job("job");

    assertThat(planned.outcome()).isEqualTo("misses");
    assertThat(planned.settings()).isEmpty();
    assertThat(planned.fix()).contains(GapSupport.SETTING + "=true");
  }

  @Test
  void aLibraryThatKeepsItsOwnBooksIsUnknown() {
    RecordedJob job =
        new RecordedJob("job", ReaderType.PLAIN_ASSIGN)
            .spec(spec -> spec.calledBy(Caller.SELF_DISCOVERING))
            .whole();

    PlanRun run = PlanRun.of(GROW, job);

    assertThat(run.job("job").outcome()).isEqualTo("unknown");
    assertThat(run.status()).isEqualTo(2);
  }
}
