package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.benchmark.RequestTap;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Repair without a restart: the agent is loaded into jobs that were started without it. */
class AttachIT extends Scenario {
  @Test
  void oldSparkGoesFromReportToRepairToOff() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_0_8);
    Topic orders = grownTopic(broker, "orders");
    RunningJob job = halfBlind(Stack.SPARK_1_6, broker, orders);

    assertThat(attach(Jdk.JAVA_8, job, 1, "mode=report", "discovery.interval=500ms"))
        .contains("mode=report", "ERROR PARTITIONS_UNREAD " + orders);
    assertThat(job.awaitIdle().records()).hasSize(50);

    assertThat(attach(Jdk.CURRENT, job, 0, "-Drollcall.mode=repair"))
        .contains("PARTITIONS_ADDED " + orders)
        .doesNotContain("PARTITIONS_UNREAD");
    assertThat(job.awaitRecords(100).awaitIdle().records())
        .containsExactlyInAnyOrderElementsOf(orders.records());

    assertThat(attach(Jdk.JAVA_8, job, 0, "mode=off")).contains("mode=off");
    orders.growTo(5).produce(1);
    assertThat(job.awaitRecords(104).awaitBatches(6).records())
        .containsExactlyInAnyOrderElementsOf(orders.records(0, 1, 2, 3));
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_4_3, KAFKA_4_4", "SPARK_3_5, KAFKA_2_8"})
  void newSparkReadsTheOtherHalf(Stack spark, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = grownTopic(broker, "orders");
    RunningJob job = halfBlind(spark, broker, orders);

    assertThat(attach(Jdk.JAVA_8, job, 0, "findings=late.jsonl"))
        .contains("mode=repair", "PARTITIONS_ADDED " + orders);

    assertThat(job.awaitRecords(100).awaitIdle().records())
        .containsExactlyInAnyOrderElementsOf(orders.records());
    assertThat(workspace.file("late.jsonl")).content().contains("\"PARTITIONS_ADDED\"");
  }

  @FullTier
  @Test
  void agentThatLooksOnlyAtTheStartCanBeToldToKeepLooking() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2);
    Job consumer = workspace.job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker);
    RunningJob job =
        consumer
            .assign(orders, 0, 1)
            .withAgent("topics=" + orders)
            .rollcall("discovery.interval", 0)
            .start();
    job.awaitFinding("STREAM_OK", orders);
    orders.growTo(4).produce(25);

    assertThat(attach(Jdk.CURRENT, job, 1)).contains("PARTITIONS_UNREAD", "only at the start");
    Outcome.of(job.awaitRecords(50).awaitIdle(), orders).read(0, 1);

    assertThat(attach(Jdk.CURRENT, job, 0, "discovery.interval=1s")).contains("PARTITIONS_ADDED");
    Outcome.of(job.awaitRecords(100).awaitIdle(), orders).readAll();
  }

  @FullTier
  @Test
  void verdictIsNotThatOfACheckBegunUnderTheOldSettings() {
    RequestTap tap = new RequestTap(workspace);
    Topic orders = grownTopic(tap.broker(), "orders");
    RunningJob job =
        StaleJob.on(workspace, Stack.CLIENT_3_9, tap.broker(), orders)
            .kafka("bootstrap.servers", tap.address())
            .withAgent("mode=report;timeout=60s;discovery.interval=500ms")
            .start();
    job.awaitFinding("PARTITIONS_UNREAD", orders);
    tap.hold();
    job.await("a check to be under way", tap::isHoldingARequest);

    Child attach = startAttach(Jdk.CURRENT, job, "mode=repair");
    attach.awaitLine("mode=repair");
    tap.release();

    assertThat(attach.awaitExit()).as(attach::output).isZero();
    assertThat(attach.output()).contains("PARTITIONS_ADDED").doesNotContain("PARTITIONS_UNREAD");
  }

  @Test
  void existingConsumerIsToldToRestart() {
    Topic orders = grownTopic(Brokers.shared(BrokerStack.KAFKA_2_8), "orders");
    RunningJob job =
        workspace
            .job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, Brokers.shared(BrokerStack.KAFKA_2_8))
            .assign(orders, 0, 1)
            .start()
            .awaitRecords(50);

    assertThat(attach(Jdk.CURRENT, job, 2, "topics=" + orders))
        .contains("CHECK_FAILED")
        .containsIgnoringCase("restart");

    orders.produce(1);
    assertThat(job.awaitRecords(52).awaitIdle().records())
        .containsExactlyInAnyOrderElementsOf(orders.records(0, 1));
  }

  @Test
  void processThatIsNoJvmIsLeftAliveAndOneThatHasEndedIsNamed() {
    Child sleeper = workspace.start("sleep", List.of("sleep", "600"));
    assertThat(attach(Jdk.JAVA_8, sleeper, 2)).hasLineCount(1).contains("is not a JVM");
    assertThat(sleeper.isAlive()).isTrue();

    sleeper.kill();
    assertThat(attach(Jdk.JAVA_8, sleeper, 2)).hasLineCount(1).contains("There is no process");
  }

  @Cases(
      always = "JAVA_8, -XX:+DisableAttachMechanism, forbids attaching",
      full = {
        "JAVA_25, -XX:-EnableDynamicAgentLoading, forbids attaching",
        "JAVA_7, -Xshare:off, runs Java 7"
      })
  void jvmThatCannotTakeTheAgentIsLeftAsItWas(Jdk jdk, String option, String reason) {
    Child jvm = idleJvm(jdk, option);

    assertThat(attach(Jdk.CURRENT, jvm, 2)).hasLineCount(1).contains(reason);

    assertThat(jvm.isAlive()).isTrue();
    assertThat(jvm.output()).doesNotContain("Rollcall", "thread dump");
  }

  @Test
  void jvmWithNoStreamIsNotCalledFine() {
    Child jvm = idleJvm(Jdk.JAVA_8, "-Xrs");

    assertThat(attach(Jdk.JAVA_8, jvm, 2, "--wait=1")).contains("mode=repair", "No stream ran");
  }

  /** The JDK's debugger, which every JDK has, waits for a command for ever. */
  private Child idleJvm(Jdk jdk, String option) {
    Child jvm =
        workspace.start("idle", List.of(jdk.home().resolve("bin/jdb").toString(), "-J" + option));
    jvm.awaitLine("Initializing");
    return jvm;
  }

  private RunningJob halfBlind(Stack spark, Broker broker, Topic orders) {
    workspace.store(spark, broker).seed(orders, 0, 1);
    RunningJob job = workspace.directStream(spark, broker).topics(orders).start();
    assertThat(job.awaitRecords(50).awaitIdle().records())
        .containsExactlyInAnyOrderElementsOf(orders.records(0, 1));
    return job;
  }

  private String attach(Jdk jdk, Child target, int status, String... settings) {
    Child attach = startAttach(jdk, target, settings);
    assertThat(attach.awaitExit()).as(attach::output).isEqualTo(status);
    return attach.output();
  }

  private Child startAttach(Jdk jdk, Child target, String... settings) {
    List<String> command = jdk.command("128m");
    command.addAll(List.of("-jar", Project.agentJar().toString(), "attach", "" + target.pid()));
    // On a busy machine, the first verdict would otherwise be that the broker is slow.
    command.add("timeout=60s");
    command.addAll(List.of(settings));
    return workspace.start("attach", command);
  }
}
