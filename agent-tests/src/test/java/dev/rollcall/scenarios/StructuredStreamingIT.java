package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Structured Streaming's {@code assign} ignores new partitions. The agent reports that. */
class StructuredStreamingIT extends LifeScenario {
  @ParameterizedTest
  @EnumSource(names = {"SPARK_2_4", "SPARK_3_5"})
  void assignIsReportedAndNotChanged(Stack spark) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders").configure("max.message.bytes", 5_000_000);
    Job query =
        workspace
            .job(spark, Program.testJob("StructuredJob"), broker)
            .platform(spark.sparkModule("spark-sql"))
            .library(spark.sparkModule("spark-sql-kafka-0-10"))
            .checkpointed()
            .arg("assign", "{\"" + orders + "\":[0,1]}");

    RunningJob job = watched(query).rollcall("topics", orders).rollcall("fetch", "raise").start();

    job.awaitFinding("PARTITIONS_UNREAD", orders, "partitions 2-3", "50 records");
    job.awaitFinding("FETCH_BELOW_LIMIT", orders, "5,000,000");
    orders.growTo(5).produce(1);
    job.awaitFinding("PARTITIONS_UNREAD", orders, "has 5 partitions");
    assertThat(job.awaitRecords(52).records())
        .containsExactlyInAnyOrderElementsOf(orders.records(0, 1));
    assertThat(job.codes()).doesNotContain("PARTITIONS_ADDED", "FETCH_RAISED");
  }
}
