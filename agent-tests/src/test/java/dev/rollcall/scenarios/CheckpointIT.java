package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent can be added to a job with checkpoints, and taken away again. */
class CheckpointIT extends Scenario {
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_3_5, KAFKA_2_8"})
  void recoversWithAndWithoutTheAgent(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = grownTopic(broker, "orders");
    workspace.store(spark, broker).seed(orders, 0, 1);
    // With no topics argument the job cannot set itself up, so it runs only if it recovers.
    Job recovering = workspace.directStream(spark, broker).checkpointed();
    List<String> read = new ArrayList<>(recovering.topics(orders).run(50).records());

    orders.produce(1);
    read.addAll(recovering.withAgent().run(54).records());
    orders.produce(1);
    read.addAll(recovering.run(4).records());

    assertThat(read).containsExactlyInAnyOrderElementsOf(orders.records());
  }
}
