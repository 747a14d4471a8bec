package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvent;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.GappedLog;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spark streams on topics whose offsets have gaps. */
class SparkGapsIT extends Scenario {
  private static final String ALLOW_GAPS = "spark.streaming.kafka.allowNonConsecutiveOffsets";

  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void anUnreadPartitionWithAMarkerIsReportedAndNotAdded() {
    Topic orders = broker.createTopic("orders", 2).growTo(3).produce(25, 0, 1);
    new GappedLog(broker, orders, 2).commit(5).commit(5);
    Optional<RunningJob> alone = stale("alone", orders).startAsControl();
    RunningJob guarded = guard(stale("guarded", orders)).start();

    alone.ifPresent(control -> Outcome.of(control.awaitRecords(50).awaitIdle(), orders).read(0, 1));
    assertReportedAndUnharmed(guarded, orders);
  }

  @FullTier
  @Test
  void allowingGapsDoesNotGetPastAMarkerThatEndsTheLog() {
    Topic orders = broker.createTopic("orders", 2).growTo(3).produce(25, 0, 1);
    new GappedLog(broker, orders, 2).commit(5);
    RunningJob mendedByHand =
        job(SPARK_2_4, "alone", store -> store.seed(orders, 2))
            .conf(ALLOW_GAPS, true)
            .conf("spark.streaming.kafka.consumer.poll.ms", 5_000)
            .start();
    RunningJob guarded = guard(stale("guarded", orders).conf(ALLOW_GAPS, true)).start();

    mendedByHand.awaitLine("Failed to get records for compacted");
    assertReportedAndUnharmed(guarded, orders);
  }

  @FullTier
  @Test
  void aPacedBacklogWithCompactedStretchesComesOnce() {
    Topic profiles = broker.createTopic("profiles", 2, GappedLog.COMPACTED).growTo(4);
    profiles.produce(25, 0, 1);
    GappedLog atHead = new GappedLog(broker, profiles, 2).write(0, 100).write(0, 100).roll();
    GappedLog within =
        new GappedLog(broker, profiles, 3).write(0, 5).write(5, 105).write(5, 105).roll();
    RunningJob alone = stale("alone", profiles).conf(ALLOW_GAPS, true).run(50);
    Outcome.of(alone, profiles).read(0, 1);
    List<String> backlog =
        Stream.of(atHead, within).flatMap(log -> log.awaitCompaction().records().stream()).toList();

    RunningJob guarded =
        guard(stale("guarded", profiles).conf(ALLOW_GAPS, true))
            .rollcall("catchup.rate", 50)
            .start();

    Outcome.of(guarded.awaitRecords(backlog).awaitIdle(), profiles)
        .read(profiles.records(0, 1), backlog)
        .added();
  }

  /** Connector 2.1 does not have the setting, so there it changes nothing. */
  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_2_4, false", "SPARK_2_1, true"})
  void gapsAreAnnouncedBeforeTheyEndTheJob(Stack spark, boolean asksForGaps) {
    Topic orders = broker.createTopic("orders", 1).produce(1);
    Topic profiles = broker.createTopic("profiles", 1, Map.of("cleanup.policy", "compact"));
    Topic payments = broker.createTopic("payments", 1);
    GappedLog transactions = new GappedLog(broker, payments, 0).commit(5);
    Consumer<SqlStore> offsets =
        store -> store.seed(orders, 0).seed(profiles, 0).put(payments, 0, transactions.end());
    RunningJob alone = job(spark, "alone", offsets).conf(ALLOW_GAPS, asksForGaps).start();
    RunningJob guarded =
        guard(job(spark, "guarded", offsets).conf(ALLOW_GAPS, asksForGaps)).start();
    List<RunningJob> both = List.of(alone, guarded);
    both.forEach(job -> job.awaitRecords(1).awaitIdle());
    guarded.await(
        "a verdict", () -> gapFindings().size() >= 2 || guarded.codes().contains("STREAM_OK"));
    List<FindingEvent> beforehand = gapFindings();

    // A batch that ended between the two would end in a marker, and die another way.
    both.forEach(RunningJob::freeze);
    transactions.commit(5).commit(5);
    both.forEach(RunningJob::thaw);
    both.forEach(job -> job.awaitLine("Got wrong record"));

    assertThat(guarded.codes()).doesNotContain("STREAM_OK");
    assertThat(beforehand)
        .allMatch(line -> line.level().equals("WARN"))
        .allMatch(line -> line.text("fix").contains(ALLOW_GAPS + "=true") == (spark == SPARK_2_4))
        .extracting(FindingEvent::topic)
        .containsExactlyInAnyOrder(profiles.name(), payments.name());
  }

  private void assertReportedAndUnharmed(RunningJob guarded, Topic orders) {
    guarded.awaitRecords(50).awaitFinding("PARTITIONS_UNREAD", orders);
    guarded.await("the check to end", new FindingEvents(findings())::everyStreamIsChecked);
    orders.produce(1, 0);

    Outcome.of(guarded.awaitRecords(51).awaitIdle(), orders).read(0, 1);
    assertThat(guarded.codes())
        .doesNotContain("PARTITIONS_ADDED", "STORE_DROPS_PARTITION", "STREAM_OK");
    assertThat(new FindingEvents(findings()).standing("PARTITIONS_UNREAD"))
        .extracting(line -> line.level() + " " + line.topic())
        .containsExactly("ERROR " + orders);
  }

  private List<FindingEvent> gapFindings() {
    return new FindingEvents(findings()).standing("OFFSET_GAPS");
  }

  private Job stale(String name, Topic topic) {
    return job(SPARK_2_4, name, store -> store.seed(topic, 0, 1));
  }

  private Job job(Stack spark, String name, Consumer<SqlStore> seed) {
    SqlStore store = new SqlStore(workspace.file(name));
    seed.accept(store);
    return workspace
        .job(spark, Program.testJob("SqlStoreJob"), broker)
        .offsets(store)
        .arg("store", "merge")
        .kafka("max.partition.fetch.bytes", 2_000_000);
  }

  private Job guard(Job job) {
    return job.withAgent().rollcall("discovery.interval", "1s").rollcall("findings", findings());
  }

  private Path findings() {
    return workspace.file("findings.jsonl");
  }
}
