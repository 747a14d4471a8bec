package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The agent on the oldest and newest JVMs. */
@FullTier
class JavaVersionsIT extends Scenario {
  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "JAVA_17", "JAVA_25"})
  void addsNoWarning(Jdk jdk) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders");
    Job job =
        workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker).jdk(jdk).assign(orders, 0, 1);

    RunningJob alone = job.kafka("group.id", workspace.group() + "-alone").run(50);
    RunningJob guarded =
        job.withAgent()
            .rollcall("topics", orders)
            .rollcall("zookeeper", broker.zooKeeper().address())
            .startAndAwaitVerdict(100);

    assertThat(guarded.lines())
        .filteredOn(line -> !line.matches("(Processed|Batch of|Rollcall) .*|.*rollcall(:| -) .*"))
        .isSubsetOf(alone.lines());
  }

  @Test
  void onJava7ItSaysWhatItNeedsAndTheJobRuns() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = grownTopic(broker, "orders");
    workspace.store(SPARK_1_6, broker).seed(orders, 0, 1);

    RunningJob job =
        workspace
            .directStream(SPARK_1_6, broker)
            .topics(orders)
            .jdk(Jdk.JAVA_7)
            .withAgent()
            .run(50);

    Outcome.of(job, orders).read(0, 1);
    assertThat(job.lines())
        .filteredOn(line -> line.toLowerCase(Locale.ROOT).contains("rollcall"))
        .singleElement()
        .asString()
        .contains("Java 8");
  }
}
