package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.SPARK_2_4_KAFKA_0_8;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.KraftBroker;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;

/** KRaft refuses to tell a 0.8 client its group's commits. A direct stream does not need them. */
@FullTier
class OldStreamOnKraftIT extends LifeScenario {
  @Test
  void streamWithAGroupIsRepairedAfterGrowthWhileItWasDown() {
    Broker broker = new KraftBroker(workspace);
    Topic orders = broker.createTopic("orders", 2);
    Job job =
        workspace
            .job(SPARK_2_4_KAFKA_0_8, Program.testJob("OldConnectorJob"), broker)
            .assign(orders, 0, 1);
    RunningJob first = job.withAgent().start().awaitBatches(1);
    defaultLedger().awaitLine(orders, "count=2");
    first.stop();
    orders.growTo(4).produce(25);

    Outcome.of(job.run(50), orders).read(0, 1);

    RunningJob guarded = job.withAgent().start();
    assertReadsExactly(guarded, orders.records());
    guarded.awaitFinding("PARTITIONS_ADDED", orders);
  }
}
