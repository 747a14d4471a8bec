package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs on the 0-8 connector take a partition's index in the RDD for its number. */
@FullTier
class PartitionOrderIT extends LifeScenario {
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_2_4_KAFKA_0_8, KAFKA_0_10"})
  void theJobsOwnPartitionsKeepTheirIndexes(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 4);
    Job job =
        workspace
            .job(spark, Program.testJob("OldConnectorJob"), broker)
            .assign(orders, 0, 1, 2, 3)
            .arg("indexes", true)
            .arg("batch", 1000)
            .checkpointed();
    RunningJob first = watched(job).start().awaitIdle();
    String before = indexesOfNextBatch(first, orders);

    orders.growTo(6);
    first.awaitFinding("PARTITIONS_ADDED", orders);
    first.awaitIdle();

    assertThat(indexesOfNextBatch(first, orders)).isEqualTo(before + "45");
    first.kill();
    RunningJob recovered = watched(job).start().awaitIdle();
    assertThat(indexesOfNextBatch(recovered, orders)).isEqualTo(before + "45");
    recovered.kill();
    assertThat(indexesOfNextBatch(job.start().awaitIdle(), orders))
        .hasSize(6)
        .isNotEqualTo(before + "45");
  }

  /** Of a batch that has a record in each partition. */
  private static String indexesOfNextBatch(RunningJob job, Topic orders) {
    int linesBefore = job.lines().size();
    try (Traffic traffic = new Traffic(orders)) {
      job.await(
          "a batch with every partition",
          () ->
              job.lines().stream().skip(linesBefore).anyMatch(line -> line.startsWith("Indexes ")));
    }
    job.awaitIdle();
    return job.lines().stream()
        .skip(linesBefore)
        .filter(line -> line.startsWith("Indexes "))
        .findFirst()
        .orElseThrow()
        .substring("Indexes ".length());
  }
}
