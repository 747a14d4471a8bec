package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4_KAFKA_0_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.PySpark;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A Python job's stream lives in the driver's JVM, where the agent finds it. */
@Tag("compatibility")
class PySparkIT extends Scenario {
  private static final String SCRIPT = "from_offsets.py";
  private static final int TWO_MB = 2_000_000;

  @Test
  void directStreamWithFromOffsets() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = grownTopic(broker, "images").configure("max.message.bytes", 5_000_000);
    Job job =
        workspace
            .job(SPARK_2_4_KAFKA_0_8, Program.ZOOKEEPER_OFFSETS, broker)
            .arg("batch", 1000)
            .assign(images, 0, 1);

    RunningJob alone = PySpark.submit(job, SCRIPT).awaitRecords(50).awaitIdle();
    Outcome.of(alone, images).read(0, 1);
    images.produceSized(1, TWO_MB, 0);
    alone.awaitLine("Ran out of messages before reaching ending offset");
    alone.kill();

    RunningJob guarded =
        PySpark.submit(job.withAgent().rollcall("fetch", "raise"), SCRIPT)
            .awaitRecords(101)
            .awaitIdle();
    Outcome.of(guarded, images).readAll().added();
    assertThat(guarded.largestRecord()).isEqualTo(TWO_MB);
    assertThat(guarded.lines()).contains("Next offset of " + images + "/3 is 25");
    assertThat(guarded.codes()).contains("FETCH_RAISED").doesNotContain("CHECK_FAILED");
  }
}
