package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static dev.rollcall.scenarios.AuditScenario.oneMore;
import static dev.rollcall.scenarios.ConsumerScenario.assertOnceEach;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that split a topic on purpose, and the undoing of a wrong widening. */
class SharesIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @FullTier
  @Test
  void twoHalvesReadAGrowingTopicOnceBetweenThem() {
    Topic orders = broker.createTopic("orders", 4).produce(10);
    workspace.store(SPARK_2_4, broker).seed(orders, 0, 2);
    Job stream = workspace.directStream(SPARK_2_4, broker).topics(orders);
    Job consumer = consumer(CLIENT_3_9, "odd").assign(orders, 1, 3);
    RunningJob even = watched(stream).rollcall("share", orders + ":0/2").start();
    RunningJob odd = watched(consumer).rollcall("share", orders + ":1/2").start();
    Optional<RunningJob> alone =
        consumer.kafka("group.id", workspace.group() + "-alone").startAsControl();
    even.awaitRecords(20).awaitFinding("STREAM_OK", orders);
    odd.awaitRecords(20).awaitFinding("STREAM_OK", orders);

    orders.growTo(7).produce(10).growTo(12).produce(10);

    even.awaitRecords(orders.records(0, 2, 4, 6, 8, 10)).awaitIdle();
    odd.awaitRecords(orders.records(1, 3, 5, 7, 9, 11)).awaitIdle();
    assertOnceEach(orders.records(), even, odd);
    alone.ifPresent(control -> assertReadsExactly(control, orders.records(1, 3)));
    assertThat(all(even.codes(), odd.codes())).doesNotContain("PARTITIONS_UNREAD", "CHECK_FAILED");
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({
    "SPARK_2_4, KAFKA_2_8",
    "SPARK_1_6, KAFKA_0_8",
    "SPARK_2_1, KAFKA_2_8",
    "SPARK_4_3, KAFKA_4_4"
  })
  void aWrongWideningIsUndoneWithNoRestartAndStaysUndone(Stack spark, BrokerStack kafka) {
    Broker cluster = Brokers.shared(kafka);
    Topic orders = grownTopic(cluster, "orders");
    workspace.store(spark, cluster).seed(orders, 0, 1);
    Job half = watched(workspace.directStream(spark, cluster).topics(orders));
    RunningJob widened = half.start().awaitRecords(100);
    widened.awaitFinding("CAUGHT_UP", orders);

    assertThat(attach(widened, 2, "exclude=" + orders)).contains("undoes nothing");
    assertThat(attach(widened, 0, "exclude=", "share=" + orders + ":0-1"))
        .contains("0 to 24 in partition 2, 0 to 24 in partition 3")
        .contains("delete the rows for partitions 2-3");
    List<String> doubled = orders.records(2, 3);
    orders.produce(5);
    assertReadsExactly(widened, all(orders.records(0, 1), doubled));
    widened.stop();

    // Its store has kept the rows.
    oneMore(orders, 2, 3);
    List<String> next = oneMore(orders, 0, 1);
    RunningJob narrowed = half.rollcall("share", orders + ":0-1").start();
    assertReadsExactly(narrowed, next);
    narrowed.awaitFinding("PARTITIONS_WITHHELD", orders, "partitions 2-3");
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_2_4, KAFKA_2_8", "SPARK_4_3, KAFKA_4_4"})
  void aShareNarrowsWhatACheckpointSupplies(Stack spark, BrokerStack kafka) {
    Broker cluster = Brokers.shared(kafka);
    Topic orders = grownTopic(cluster, "orders");
    workspace.store(spark, cluster).seed(orders, 0, 1);
    Job job = watched(workspace.directStream(spark, cluster).topics(orders).checkpointed());
    job.run(100);
    oneMore(orders, 2, 3);
    List<String> next = oneMore(orders, 0, 1);

    assertReadsExactly(job.rollcall("share", orders + ":0-1").start(), next);
  }

  @Cases(always = "CLIENT_4_4", full = "CLIENT_0_9")
  void aConsumerNeitherReadsNorCommitsOutsideItsShare(Stack client) {
    Topic orders = grownTopic(broker, "orders");
    Job job = consumer(client, "whole").assign(orders, 0, 1, 2, 3);

    RunningJob narrowed = watched(job).rollcall("share", orders + ":0-1").start();

    assertReadsExactly(narrowed, orders.records(0, 1));
    assertThat(broker.admin().committed(workspace.group() + "-whole", orders.name()))
        .isEqualTo(Map.of(0, 25L, 1, 25L));
    attach(narrowed, 0, "share=" + orders + ":1-3");
    List<String> first = orders.records(0);
    orders.produce(1);
    assertReadsExactly(narrowed, all(first, orders.records(1, 2, 3)));
  }

  @FullTier
  @Test
  void aJobWhosePartnerIsInTheLedgerIsNotWidenedAndAnExcludedOneIsNotGreen() {
    Topic orders = grownTopic(broker, "orders");
    Path findings = workspace.file("findings.jsonl");
    Job second =
        watched(consumer(CLIENT_3_9, "second").assign(orders, 2, 3)).rollcall("job", "second");
    RunningJob partner = second.start().awaitRecords(50);
    defaultLedger().awaitLine(orders, "job=second");
    partner.awaitIdle().stop();
    workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);

    RunningJob first = watched(workspace.directStream(SPARK_2_4, broker).topics(orders)).start();

    first.awaitFinding(
        "PARTITIONS_UNREAD",
        "split the topic with second",
        orders + ":0-1 on this job",
        orders + ":2-3 on second");
    assertReadsExactly(first, orders.records(0, 1));
    oneMore(orders, 2);
    RunningJob excluded =
        second.rollcall("exclude", orders).rollcall("findings", findings).start().awaitRecords(1);
    excluded.await(
        "NOT_CHECKED", () -> new FindingEvents(findings).standing().contains("NOT_CHECKED"));
    assertThat(excluded.findings()).isEmpty();
    assertThat(Rollcall.run(workspace, 0, "report", findings))
        .contains("NOT JUDGED  second  NOT_CHECKED");
  }

  private Job consumer(Stack client, String name) {
    return workspace
        .job(client, Program.PLAIN_CONSUMER, broker)
        .kafka("group.id", workspace.group() + "-" + name);
  }

  private String attach(RunningJob job, int status, String... settings) {
    return Rollcall.run(
        workspace, status, "attach", job.pid(), "fetch=off;" + String.join(";", settings));
  }
}
