package dev.rollcall.compatibility;

import static dev.rollcall.harness.BrokerStack.KAFKA_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** An old client's own request for a log's start sees only the segments on the broker's disk. */
@FullTier
class TieredStorageIT extends Scenario {
  @Test
  void recordsInRemoteStorageAreNotTakenForExpired() {
    Broker broker = tieredBroker();
    Topic orders =
        broker.createTopic(
            "orders",
            2,
            Map.of(
                "remote.storage.enable",
                "true",
                "local.retention.bytes",
                "1",
                "segment.bytes",
                "2000"));
    for (int segment = 0; segment < 3; segment++) {
      orders.produceSized(1, 1500, 1);
    }
    Await.until("a segment to be remote only", () -> localStart(broker, orders, 1) > 0);
    Job job =
        workspace
            .job(Stack.CLIENT_0_10, Program.testJob("ConsumersJob"), broker)
            .assign(orders, 0, 1)
            .arg("seek", orders + ":1:0");

    RunningJob alone = job.run(3);
    RunningJob guarded = job.withAgent().rollcall("expired", "skip").startAndAwaitVerdict(1);
    guarded.awaitRecords(orders.recordsFrom(1, 2)).awaitIdle();

    assertThat(alone.records()).isEqualTo(orders.records());
    assertThat(guarded.records()).isEqualTo(orders.records());
    assertThat(guarded.codes()).isNotEmpty().doesNotContain("RECORDS_EXPIRED", "CHECK_FAILED");
  }

  /** The remote storage is a folder, through the plug-in of Kafka's own tests. */
  private Broker tieredBroker() {
    String plugIn = "org.apache.kafka:kafka-storage:" + KAFKA_3_9.version() + ":test";
    return workspace.privateBroker(
        KAFKA_3_9,
        Map.of(
            "remote.log.storage.system.enable", "true",
            "remote.log.storage.manager.class.name",
                "org.apache.kafka.server.log.remote.storage.LocalTieredStorage",
            "remote.log.storage.manager.class.path", Artifacts.jar(plugIn).toString(),
            "rsm.config.dir", workspace.file("remote").toString(),
            "remote.log.metadata.manager.listener.name", "PLAINTEXT",
            "rlmm.config.remote.log.metadata.topic.replication.factor", "1",
            "rlmm.config.remote.log.metadata.topic.num.partitions", "1",
            "remote.log.manager.task.interval.ms", "200",
            "log.initial.task.delay.ms", "0"));
  }

  private static long localStart(Broker broker, Topic topic, int number) throws Exception {
    TopicPartition partition = new TopicPartition(topic.name(), number);
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
      return admin
          .listOffsets(Map.of(partition, OffsetSpec.earliestLocal()))
          .partitionResult(partition)
          .get()
          .offset();
    }
  }
}
