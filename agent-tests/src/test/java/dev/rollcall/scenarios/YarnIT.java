package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_3_5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.YarnCluster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** YARN ships the jar to the driver's container, and the ledger outlives that in ZooKeeper. */
@Tag("compatibility")
class YarnIT extends Scenario {
  @Test
  void clusterMode() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders");
    YarnCluster yarn = new YarnCluster(workspace, SPARK_3_5);
    String ledger = "/ledger-" + workspace.group();

    RunningJob alone = yarn.submit(StaleJob.named("alone", workspace, SPARK_3_5, broker, orders));
    RunningJob guarded =
        yarn.submit(
            StaleJob.named("guarded", workspace, SPARK_3_5, broker, orders)
                .conf("spark.yarn.dist.files", Project.agentJar())
                .jvmOption("-javaagent:rollcall.jar=timeout=30s")
                .rollcall("ledger", "zk://" + broker.zooKeeper().address() + ledger));

    Outcome.of(alone.awaitRecords(50).awaitIdle(), orders).read(0, 1);
    Outcome.of(guarded.awaitRecords(100).awaitIdle(), orders).readAll().added();
    assertThat(guarded.codes()).doesNotContain("CHECK_FAILED");
    assertThat(broker.zooKeeper().children(ledger)).isNotEmpty();
  }
}
