package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** {@code check} on several jobs, on the ledger, on a checkpoint, and over time. */
class CheckJobsIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders = grownTopic(broker, "orders");

  @Test
  void twoJobsInOneTableAreJudgedApart() throws IOException {
    String rows =
        "team,feed,shard,mark\n" + "a,T,0,25\na,T,1,25\nb,T,0,25\nb,T,1,25\nb,T,2,25\nb,T,3,25\n";
    Path table = write("offsets.csv", rows.replace("T", orders.name()));
    String columns = "--columns=job=team,topic=feed,partition=shard,offset=mark";

    assertThat(check(2, "--offsets", table))
        .contains("--columns partition=shard,offset=mark,topic=feed,job=team");
    assertThat(check(1, "--offsets", table, columns))
        .containsSubsequence(
            "Job a", "partitions 2-3", "Job b", "STREAM_OK", "2 jobs, 1 with an ERROR: a.");
    check(0, "--offsets", table, columns, "--group", "b");
  }

  @FullTier
  @Test
  void allGroupsAreJudgedAndAWatchNamesTheOffsetThatStandsStill() {
    consumer().kafka("group.id", workspace.group() + "-half").assign(orders, 0, 1).run(50);
    consumer().assign(orders, 0, 1, 2, 3).run(100);
    orders.produce(5, 3);

    assertThat(check(1, "--all-groups", "--topic", orders))
        .contains(
            "2 jobs, 1 with an ERROR: " + workspace.group() + "-half.",
            "flink.partition-discovery");
    check(0, "--group", workspace.group(), "--topic", orders);
    assertThat(check(1, "--group", workspace.group(), "--topic", orders, "--watch", "1s"))
        .contains("The offset of partition 3 of " + orders + " did not move");
  }

  @Test
  void aCheckpointCountsUpToItsLastFinishedBatch() throws IOException {
    String batch = "v1\n{\"batchWatermarkMs\":0}\n{\"" + orders + "\":{\"0\":%d,\"1\":25}}";
    write("query/offsets/9", batch.formatted(20));
    write("query/offsets/10", batch.formatted(25));
    write("query/commits/9", "v1\n{}");

    assertThat(check(1, "--checkpoint", workspace.file("query"), "--json"))
        .contains("\"partition\":0,\"stored\":20", "no offset for partitions 2-3");
  }

  @FullTier
  @Test
  void missingRowsAreCompletedFromTheJobsOwnLedgerEntry() throws IOException {
    Child job =
        watched(consumer().assign(orders, 0, 1))
            .rollcall("topics", orders)
            .rollcall("job", "billing")
            .start();
    defaultLedger().awaitLine(orders, "added=2:25,25");
    Path rows = write("offsets.csv", orders + ",0,25\n" + orders + ",1,25\n");
    assertThat(check(1, "--offsets", rows, "--complete", "--job", "billing"))
        .contains("If it is running");
    job.kill();

    assertThat(check(1, "--offsets", rows, "--complete", "--job", "billing"))
        .contains(orders + ",2,25\n" + orders + ",3,25");
    assertThat(check(2, "--offsets", rows, "--complete"))
        .as("nothing shows the entry to be this job's")
        .contains("billing", "--job")
        .doesNotContain(",2,0");
    assertThat(check(1, "--offsets", rows, "--complete", "--ledger", "off")).contains(",2,0");
  }

  private Job consumer() {
    return workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker);
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(workspace.file(name).getParent());
    return Files.writeString(workspace.file(name), text);
  }

  private String check(int status, Object... flags) {
    return Rollcall.check(workspace, status, broker, flags);
  }
}
