package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4_KAFKA_0_8;
import static dev.rollcall.harness.Stack.SPARK_3_5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.StandaloneCluster;
import dev.rollcall.harness.Topic;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A master, a worker and executors in JVMs of their own, with the agent in extraJavaOptions. */
@FullTier
class StandaloneClusterIT extends Scenario {
  private static final int TWO_MB = 2_000_000;

  @Test
  void clientModeRepairsBothIncidentsFromTheDriverAlone() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = grownTopic(broker, "images").configure("max.message.bytes", 200_000_000);
    workspace.store(SPARK_2_4_KAFKA_0_8, broker).seed(images, 0, 1);
    StandaloneCluster cluster = new StandaloneCluster(workspace, SPARK_2_4_KAFKA_0_8);
    Job job =
        workspace
            .directStream(SPARK_2_4_KAFKA_0_8, broker)
            .topics(images)
            .conf("spark.executor.memory", "512m")
            .conf("spark.driver.memory", "2g");

    RunningJob alone = cluster.submit(job).awaitRecords(50).awaitIdle();
    Outcome.of(alone, images).read(0, 1);
    images.produceSized(1, TWO_MB, 0);
    alone.awaitLine("Ran out of messages before reaching ending offset");
    alone.kill();

    RunningJob guarded =
        cluster.submit(job.withAgent().rollcall("fetch", "raise")).awaitRecords(51).awaitIdle();
    Outcome.of(guarded, images).read(images.recordsFrom(0, 25), images.records(2, 3)).added();
    assertThat(guarded.largestRecord()).isEqualTo(TWO_MB);
    assertThat(guarded.codes()).contains("FETCH_RAISED").doesNotContain("CHECK_FAILED");
    guarded.awaitFinding("HEAP_AT_RISK", "has 512 MB", "--executor-memory 1g");
    assertThat(cluster.executorLines())
        .anyMatch(line -> line.contains("Ran out of messages"))
        .noneMatch(line -> line.startsWith("Rollcall"));
  }

  @Test
  void clusterModeRepairsFromTheDriverAndDoesNothingOnExecutors() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders");
    StandaloneCluster cluster = new StandaloneCluster(workspace, SPARK_3_5);
    // An executor's consumer assigns one partition, which these settings would widen in a plain
    // job.
    String agentOnExecutors =
        "-javaagent:%s -Drollcall.topics=%s -Drollcall.fetch=raise -Drollcall.findings=%s -Drollcall.ledger=%s"
            .formatted(
                Project.agentJar(),
                orders,
                workspace.file("executors.jsonl"),
                workspace.file("executors-ledger"));
    Function<String, Job> job =
        name ->
            StaleJob.named(name, workspace, SPARK_3_5, broker, orders)
                .conf("spark.executor.extraJavaOptions", agentOnExecutors);

    RunningJob executorsOnly = cluster.submitInClusterMode(job.apply("executors-only"));
    RunningJob guarded =
        cluster.submitInClusterMode(
            job.apply("guarded").withAgent().rollcall("ledger", workspace.file("ledger")));

    Outcome.of(executorsOnly.awaitRecords(50).awaitIdle(), orders).read(0, 1);
    Outcome.of(guarded.awaitRecords(100).awaitIdle(), orders).readAll().added();
    assertThat(guarded.codes()).doesNotContain("CHECK_FAILED");

    assertThat(cluster.executorLines())
        .filteredOn(line -> line.matches("Rollcall.*|.*\\brollcall: .*"))
        .hasSizeGreaterThanOrEqualTo(2)
        .allMatch(line -> line.matches("Rollcall \\S+ mode=repair"));
    assertThat(workspace.file("executors.jsonl")).doesNotExist();
    assertThat(workspace.file("executors-ledger")).doesNotExist();
  }
}
