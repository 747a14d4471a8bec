package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One place for a fleet's findings, and one command for a machine's jobs. */
class FleetIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void jobsReadOnWhileZooKeeperIsDownAndTheCommandsFindThemLater() {
    ZooKeeper zooKeeper = workspace.privateZooKeeper(KAFKA_0_8);
    String place = "zk://" + zooKeeper.address() + "/rollcall";
    Topic orders = grownTopic(broker, "orders");
    zooKeeper.stop();

    RunningJob stale = consumer("stale", orders).rollcall("findings", place).start();
    RunningJob mended =
        consumer("mended", orders).rollcall("findings", place).rollcall("topics", orders).start();
    assertReadsExactly(stale, orders.records(0, 1));
    assertReadsExactly(mended, orders.records());
    stale.awaitFinding("PARTITIONS_UNREAD", orders);
    mended.awaitFinding("CAUGHT_UP", orders);
    stale.awaitLine("WARN rollcall: Findings cannot be written to " + place);
    zooKeeper.start();
    Await.until("both jobs' nodes", () -> zooKeeper.children("/rollcall/runs").size() == 2);

    assertThat(Rollcall.run(workspace, 1, "report", place))
        .containsSubsequence("ERROR  stale  PARTITIONS_UNREAD", "  mended  PARTITIONS_ADDED");
    assertThat(Rollcall.run(workspace, 1, "plan", place, "--grow", orders + "=12"))
        .containsSubsequence("misses    stale", "repaired  mended");
    mended.await(
        "its account",
        () ->
            AuditRun.of(workspace, place)
                .records(orders, "processed")
                .containsAll(orders.records()));
  }

  /** No test may set the machine's clock, so the first run's times are moved afterwards. */
  @FullTier
  @Test
  void laterRunCountsThoughTheFirstRunsClockWasAhead(@TempDir Path folder) throws IOException {
    Topic orders = grownTopic(broker, "orders");
    Path findings = folder.resolve("findings.jsonl");
    RunningJob first = consumer("billing", orders).rollcall("findings", findings).start();
    first.awaitFinding("PARTITIONS_UNREAD", orders);
    awaitState(first, findings, orders);
    first.stop();
    Files.writeString(
        findings,
        Pattern.compile("(?<=\"time\":\")[^\"]+")
            .matcher(Files.readString(findings))
            .replaceAll(time -> Instant.parse(time.group()).plusSeconds(7_200).toString()));
    Rollcall.run(workspace, 1, "report", findings);

    RunningJob second =
        consumer("billing", orders)
            .rollcall("findings", findings)
            .rollcall("topics", orders)
            .start();
    second.awaitFinding("STREAM_OK", orders);
    second.stop();

    assertThat(Rollcall.run(workspace, 0, "report", findings))
        .contains("REPAIRED  billing  PARTITIONS_ADDED");
    assertThat(Rollcall.run(workspace, 0, "plan", findings, "--grow", orders + "=12"))
        .contains("repaired  billing");
    assertThat(AuditRun.of(workspace, findings).needsAgent()).isEqualTo("yes");
  }

  /** The links stay out of the checkout, where the formatter's scan would follow them for ever. */
  @FullTier
  @Test
  void attachAllTakesTheJvmsThatUseKafkaAndNoOther(@TempDir Path proc) throws IOException {
    Topic orders = grownTopic(broker, "orders");
    workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    RunningJob driver = workspace.directStream(SPARK_2_4, broker).topics(orders).start();
    RunningJob consumer =
        consumer("guarded", orders).rollcall("mode", "report").rollcall("topics", orders).start();
    Child sleeper = workspace.start("sleep", List.of("sleep", "600"));
    driver.awaitRecords(50);
    consumer.awaitRecords(50);
    // The command sees only these, and so reaches no other scenario's JVM.
    for (Object name : List.of("self", driver.pid(), consumer.pid(), sleeper.pid())) {
      Files.createSymbolicLink(proc.resolve(name.toString()), Path.of("/proc/" + name));
    }

    String output =
        Rollcall.run(workspace, 0, "attach", "--all", "--proc", proc, "mode=repair", "timeout=60s");

    assertThat(output)
        .contains("Attaching to 2 JVMs", "Process " + driver.pid(), "Process " + consumer.pid());
    assertReadsExactly(driver, orders.records());
    assertReadsExactly(consumer, orders.records());
    assertThat(sleeper.isAlive()).isTrue();
  }

  private Job consumer(String name, Topic topic) {
    return watched(workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker))
        .assign(topic, 0, 1)
        .kafka("group.id", workspace.group() + "-" + name)
        .rollcall("job", name);
  }
}
