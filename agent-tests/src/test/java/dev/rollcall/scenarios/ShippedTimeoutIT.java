package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.LookupProxy;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The README's one option, with the time-out that users get. The agent's look-ups are held until
 * the jobs have gone on, so the machine's speed cannot change the outcome.
 */
class ShippedTimeoutIT extends LifeScenario {
  @Test
  void jobsGoOnAfterFiveSecondsAndTheLateAnswerRepairsThem() {
    LookupProxy proxy = workspace.own(new LookupProxy());
    Broker broker = workspace.privateBroker(KAFKA_2_8, Map.of(), proxy);
    Topic orders = grownTopic(broker, "orders");
    LookupProxy.Hold lookups = proxy.holdRequests(lookup -> true);

    List<RunningJob> jobs =
        Stream.of(Stack.SPARK_1_6, Stack.CLIENT_4_4)
            .map(stack -> StaleJob.on(workspace, stack, broker, orders))
            .map(job -> job.withAgentAsShipped().start())
            .toList();

    for (RunningJob job : jobs) {
      job.awaitFinding("CHECK_FAILED", "within 5,000 ms", "The job goes on");
      assertReadsExactly(job, orders.records(0, 1));
    }
    lookups.release();
    for (RunningJob job : jobs) {
      assertReadsExactly(job, orders.records());
      job.awaitFinding("PARTITIONS_ADDED", orders);
    }
  }
}
