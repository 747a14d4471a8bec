package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;

/** The four modes, and how settings reach the agent. */
class ModesIT extends Scenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders = grownTopic(broker, "orders");

  @Cases(always = "CLIENT_3_9", full = "SPARK_1_6")
  void reportChangesNothing(Stack stack) {
    orders.configure("max.message.bytes", 5_000_000);

    RunningJob job =
        staleJob(stack)
            .withAgent()
            .rollcall("mode", "report")
            .rollcall("fetch", "raise")
            .startAndAwaitVerdict(50);

    assertStartLine(job, "report");
    Outcome.of(job, orders).read(0, 1).reported("rollcall.mode");
    assertThat(job.codes())
        .doesNotContain("FETCH_RAISED")
        .containsAnyOf("FETCH_TOO_SMALL", "FETCH_BELOW_LIMIT");
    assertThat(workspace.home().resolve(".rollcall")).doesNotExist();
  }

  @Cases(
      always = "CLIENT_3_9",
      full = {"SPARK_1_6", "SPARK_2_4"})
  void strictFailsTheStartOnAnError(Stack stack) {
    RunningJob job = staleJob(stack).withAgent().rollcall("mode", "strict").start();

    assertThat(job.awaitExit()).isNotZero();
    assertThat(job.codes(orders)).contains("PARTITIONS_UNREAD");
    assertThat(job.records()).isEmpty();
  }

  @Test
  void strictLetsASoundJobRun() {
    RunningJob job =
        staleJob(CLIENT_3_9)
            .assign(orders, 2, 3)
            .withAgent("mode=strict")
            .startAndAwaitVerdict(100);

    assertStartLine(job, "strict");
    job.awaitFinding("STREAM_OK");
    assertThat(job.codes()).containsExactly("STREAM_OK");
  }

  @Cases(always = "CLIENT_4_4", full = "SPARK_1_6")
  void startAtLatestSkipsTheBacklogAndSaysSo(Stack stack) {
    RunningJob job = staleJob(stack).withAgent().rollcall("start", "latest").start();

    assertThat(job.awaitFinding("PARTITIONS_ADDED", orders)).containsPattern("\\b50\\b");
    orders.produce(1, 3);

    Outcome.of(job.awaitRecords(51).awaitIdle(), orders)
        .read(orders.records(0, 1), orders.recordsFrom(3, 25));
  }

  @Test
  void offDoesNothing() {
    RunningJob job = staleJob(CLIENT_3_9).withAgent().rollcall("mode", "off").run(50);

    Outcome.of(job, orders).read(0, 1);
    assertThat(job.findings()).isEmpty();
  }

  @Test
  void aPropertyWinsOverAnArgumentAndABadValueMakesTheAgentOnlyReport() {
    RunningJob job =
        staleJob(CLIENT_3_9)
            .withAgent("mode=off;start=newest")
            .rollcall("mode", "repair")
            .startAndAwaitVerdict(50);

    assertThat(job.awaitLine("newest")).contains("rollcall.start", "earliest", "latest");
    Outcome.of(job, orders).read(0, 1);
    assertThat(job.codes(orders)).contains("PARTITIONS_UNREAD");
  }

  @Cases(
      always = {"excludes=T", "exclude=Orders-N"},
      full = {"Mode=report", "share=order-N:0-1"})
  void aSlipInASettingRepairsNothing(String slip) {
    String setting =
        slip.replace("T", orders.name()).replace("-N", orders.name().substring("orders".length()));

    RunningJob job =
        staleJob(slip.startsWith("share") ? SPARK_1_6 : CLIENT_3_9)
            .withAgent(setting)
            .startAndAwaitVerdict(50);

    job.awaitFinding("CHECK_FAILED", "Until it is corrected, Rollcall only reports");
    Outcome.of(job, orders).read(0, 1).reported("Correct the setting");
  }

  private Job staleJob(Stack stack) {
    if (!stack.isSpark()) {
      return consumer(stack).rollcall("topics", orders);
    }
    workspace.store(stack, broker).seed(orders, 0, 1);
    return workspace.directStream(stack, broker).topics(orders);
  }

  private Job consumer(Stack client) {
    return workspace.job(client, Program.PLAIN_CONSUMER, broker).assign(orders, 0, 1);
  }

  private static void assertStartLine(RunningJob job, String mode) {
    assertThat(job.lines())
        .filteredOn(line -> line.startsWith("Rollcall "))
        .singleElement()
        .asString()
        .matches("Rollcall \\d+\\.\\d+\\.\\d+\\S* mode=" + mode);
  }
}
