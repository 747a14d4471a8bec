package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumers that a library drives, and one that only looks as if it did. */
class ConsumerLibrariesIT extends ConsumerScenario {

  @Cases(always = "DEFAULTS", full = "NO_AGENT")
  void stormFindsNewPartitionsByItself(Guard guard) {
    Topic orders = twoPartitions("orders");
    RunningJob job = storm(guard).topics(orders).start().awaitRecords(orders.records());
    awaitCheckOf(job, guard, orders);

    growUnnoticed(job, orders);
    awaitCheckOf(job, guard, orders);
    letTheJobLook();
    readToTheEnd(job, orders);

    assertOnceEach(orders.records(), job);
    assertLeftAlone(orders);
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void stormWorkerWithItsShareIsHealthy(Guard guard) {
    Topic orders = grownTopic(broker, "orders");

    RunningJob job = storm(guard).arg("shared", orders).start().awaitRecords(orders.records(0, 2));
    awaitCheckOf(job, guard, orders);

    assertOnceEach(orders.records(0, 2), job);
    assertLeftAlone(orders);
  }

  @Cases(always = "DEFAULTS", full = "NO_AGENT")
  void springListenerUnderLatestReadsTheEarlyRecords(Guard guard) {
    Topic orders = broker.createTopic("orders", 2);
    Job listener =
        library("SpringListenerJob", CLIENT_3_9, guard)
            .platform("org.springframework.kafka:spring-kafka:2.9.13")
            .topics(orders)
            .kafka("auto.offset.reset", "latest");
    RunningJob job = settled(listener, guard, orders);
    // The container commits the position at which it enters a partition.
    job.await(
        "2 commits", () -> broker.admin().committed(workspace.group(), orders.name()).size() == 2);
    readToTheEnd(job, orders);

    growUnnoticed(job, orders);
    job.await(
        "4 commits", () -> broker.admin().committed(workspace.group(), orders.name()).size() == 4);
    readToTheEnd(job, orders);

    if (guard.hasAgent()) {
      assertOnceEach(orders.records(), job);
      awaitFound(job, orders, "WARN", "PARTITIONS_ADDED");
      assertThat(findings().errors()).isEmpty();
    } else {
      assertOnceEach(
          all(orders.records(0, 1), orders.recordsFrom(2, EARLY), orders.recordsFrom(3, EARLY)),
          job);
    }
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"DEFAULTS", "NO_AGENT"})
  void alpakkaWithAFixedAssignmentIsReported(Guard guard) {
    Topic orders = twoPartitions("orders");
    Job source =
        library("AlpakkaJob", CLIENT_2_8, guard)
            .platform("com.typesafe.akka:akka-stream-kafka_2.13:2.1.1")
            .assign(orders, 0, 1);
    RunningJob job = settled(source, guard, orders);

    growUnnoticed(job, orders);
    awaitVerdict(job, guard, orders);
    readToTheEnd(job, orders, 0, 1);

    assertOnceEach(orders.records(0, 1), job);
    if (guard.hasAgent()) {
      assertThat(findings().codes(orders)).doesNotContain("PARTITIONS_ADDED");
      assertReportedUnread(job, orders);
    }
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "TOPICS_NAMED"})
  void usersPackageThatResemblesKafkaConnectIsGuarded(Guard guard) {
    Topic orders = twoPartitions("orders");
    Program reader =
        new Program("com.example.kafka.connect.OrdersReader", Program.testJob("Output").jarPaths());
    RunningJob job =
        settled(
            guarded(workspace.job(CLIENT_3_9, reader, broker), guard).assign(orders, 0, 1),
            guard,
            orders);

    growUnnoticed(job, orders);
    awaitVerdict(job, guard, orders);
    readToTheEnd(job, orders, 0, 1);

    if (guard.hasAgent()) {
      assertOnceEach(orders.records(), job);
      awaitFound(job, orders, "WARN", "PARTITIONS_ADDED");
    } else {
      assertOnceEach(orders.records(0, 1), job);
    }
  }

  /** Waits until any agent has seen all of the topic's partitions, and the job has polled since. */
  private void awaitCheckOf(RunningJob job, Guard guard, Topic topic) {
    if (guard.hasAgent()) {
      awaitState(job, findings().file(), topic);
    }
    job.awaitIdle();
  }

  private void assertLeftAlone(Topic topic) {
    assertThat(findings().errors()).isEmpty();
    assertThat(findings().codes(topic)).doesNotContain("PARTITIONS_ADDED", "STORE_DROPS_PARTITION");
  }

  private Job storm(Guard guard) {
    return library("StormWorkerJob", CLIENT_2_8, guard)
        .platform("org.apache.storm:storm-client:2.4.0")
        .platform("org.apache.storm:storm-kafka-client:2.4.0");
  }

  private Job library(String name, Stack client, Guard guard) {
    return guarded(workspace.job(client, Program.testJob("libraries." + name), broker), guard);
  }
}
