package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;

class EarlierAgentIT extends Scenario {
  @Test
  void aConsumerClassThatAnotherAgentHasLoadedIsHookedToo() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders");
    Job job =
        workspace
            .job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker)
            .assign(orders, 0, 1)
            .classPathFirst(Program.testJob("EagerAgent").jars(Stack.CLIENT_3_9).get(0))
            .withTestAgent("EagerAgent")
            .withAgent("topics=" + orders);

    assertThat(job.run(100).records()).containsExactlyInAnyOrderElementsOf(orders.records());
  }
}
