package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The first incident: a topic grows from 2 partitions to 4, and the job knows only the old two. */
class GrownTopicIT extends Scenario {
  @Cases(
      always = {"SPARK_1_3, KAFKA_0_8", "SPARK_4_3, KAFKA_4_4"},
      full = {
        "SPARK_1_6, KAFKA_0_8",
        "SPARK_2_4_KAFKA_0_8, KAFKA_0_10",
        "SPARK_2_1, KAFKA_0_10",
        "SPARK_2_4, KAFKA_2_8",
        "SPARK_3_5, KAFKA_2_8"
      })
  void directStream(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic damaged = grownTopic(broker, "damaged");
    Topic orders = grownTopic(broker, "orders");
    OffsetStore store = workspace.store(spark, broker).seed(damaged, 0, 1).seed(orders, 0, 1);
    Job job = workspace.directStream(spark, broker);

    readsAllOnce(job.topics(damaged), job.topics(damaged, orders).withAgent(), damaged, orders);

    long end = orders.endOffset(0);
    assertThat(store.offsets(orders)).isEqualTo(Map.of(0, end, 1, end, 2, end, 3, end));
  }

  @Cases(
      always = {"CLIENT_0_9, KAFKA_0_10", "CLIENT_4_4, KAFKA_4_4"},
      full = {"CLIENT_0_10, KAFKA_0_10", "CLIENT_2_8, KAFKA_2_8", "CLIENT_3_9, KAFKA_4_4"})
  void plainConsumer(Stack client, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic damaged = grownTopic(broker, "damaged");
    Topic orders = grownTopic(broker, "orders");
    Job job = workspace.job(client, Program.PLAIN_CONSUMER, broker).assign(damaged, 0, 1);

    readsAllOnce(
        job,
        job.assign(orders, 0, 1).withAgent().rollcall("topics", damaged + "," + orders),
        damaged,
        orders);
  }

  /** In the full tier, the job meets the damaged topic first without the agent. */
  private static void readsAllOnce(Job alone, Job guarded, Topic damaged, Topic orders) {
    List<String> left = new ArrayList<>(damaged.records());
    if (Tier.isFull()) {
      Outcome.of(alone.run(50), damaged).read(0, 1);
      left.removeAll(damaged.records(0, 1));
    }

    RunningJob repaired = guarded.startAndAwaitVerdict(orders.records().size() + left.size());
    repaired.stop();
    assertThat(repaired.records(orders)).containsExactlyInAnyOrderElementsOf(orders.records());
    assertThat(repaired.records(damaged)).containsExactlyInAnyOrderElementsOf(left);
    assertThat(repaired.codes(orders)).containsOnlyOnce("PARTITIONS_ADDED");
    assertThat(repaired.codes()).doesNotContain("CHECK_FAILED", "PARTITIONS_UNREAD");

    Tier.onlyInFull(() -> assertRestartRepeatsNothing(guarded, orders));
  }

  private static void assertRestartRepeatsNothing(Job guarded, Topic orders) {
    orders.produce(1);
    assertThat(guarded.run(4).records())
        .containsExactlyInAnyOrder(
            orders + "/0/25", orders + "/1/25", orders + "/2/25", orders + "/3/25");
  }
}
