package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeperStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A job dies on offsets that its topic cannot have. Its log names the cause as {@code check} does.
 */
@FullTier
class ImpossibleOffsetsIT extends LifeScenario {
  private static final String CODE = "OFFSET_OUT_OF_RANGE";
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void storeNamesPartitionsThatDoNotExist() throws IOException {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    RunningJob alone = reader("alone", SPARK_1_6, orders, 0, 1, 2, 3).start();
    RunningJob guarded = reader("guarded", SPARK_1_6, orders, 0, 1, 2, 3).withAgent().start();
    String cause = "name partitions 2-3, but " + orders + " has only 2 partitions";

    assertThat(check(orders, "0:0,1:0,2:0,3:0")).contains(CODE, cause);
    bothDieAndOneIsTold(alone, guarded, "Couldn't find leader", cause);
  }

  /** The agent keeps its default interval, so that no regular check comes in between. */
  @ParameterizedTest(name = "{0} {1} partitions")
  @CsvSource({
    "SPARK_1_6, 1, 25, Couldn't find leader, name partition 1",
    "SPARK_1_6, 2, 5, numRecords must not be negative, partition 0 is at 25 but ends at 5",
    "SPARK_2_4, 2, 5, numRecords must not be negative, partition 0 is at 25 but ends at 5",
    "CLIENT_2_8, 2, 5, OffsetOutOfRangeException, is at 25 but ends at 5"
  })
  void topicIsRecreatedUnderARunningJob(
      Stack stack, int partitions, int recordsEach, String error, String cause) throws IOException {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    RunningJob alone = reader("alone", stack, orders, 0, 1).start();
    RunningJob guarded = reader("guarded", stack, orders, 0, 1).withAgent().start();
    List<RunningJob> both = List.of(alone, guarded);
    both.forEach(job -> assertReadsExactly(job, orders.records()));

    // A job that asked for the topic while it is gone would make the broker create it.
    both.forEach(RunningJob::freeze);
    orders.recreate(partitions).produce(recordsEach);
    both.forEach(RunningJob::thaw);

    assertThat(check(orders, "0:25,1:25")).contains(CODE, cause);
    bothDieAndOneIsTold(alone, guarded, error, cause);
  }

  private static void bothDieAndOneIsTold(
      RunningJob alone, RunningJob guarded, String error, String cause) {
    for (RunningJob job : List.of(alone, guarded)) {
      assertThat(job.awaitExit()).isNotZero();
      assertThat(job.output()).contains(error);
    }
    assertThat(guarded.findings(CODE))
        .as("%s among %s", CODE, guarded.codes())
        .anySatisfy(text -> assertThat(text).contains(cause));
  }

  /** A job with a group and a store of its own, at offset 0 of these partitions. */
  private Job reader(String name, Stack stack, Topic topic, int... partitions) {
    String group = name + "-" + topic;
    if (!stack.isSpark()) {
      return workspace
          .job(stack, Program.testJob("ConsumersJob"), broker)
          .assign(topic, partitions)
          .arg("seek", topic + ":0:0," + topic + ":1:0")
          .kafka("auto.offset.reset", "none")
          .kafka("group.id", group);
    }
    OffsetStore store =
        stack.hasOldConnector()
            ? new ZooKeeperStore(broker.zooKeeper(), "/offsets/" + group)
            : new SqlStore(workspace.file(name));
    return workspace
        .directStream(stack, broker)
        .topics(topic)
        .offsets(store.seed(topic, partitions))
        .kafka("group.id", group);
  }

  private String check(Topic topic, String offsets) throws IOException {
    Path file = Files.writeString(workspace.file("offsets.txt"), offsets);
    return Rollcall.check(workspace, 1, broker, "--topic", topic, "--offsets", file);
  }
}
