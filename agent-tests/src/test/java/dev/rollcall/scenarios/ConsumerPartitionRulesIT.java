package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cue;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Which assignments of a plain consumer are widened. */
class ConsumerPartitionRulesIT extends Scenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @ParameterizedTest
  @EnumSource(names = {"CLIENT_0_10", "CLIENT_4_4"})
  void eachShapeOfSubset(Stack client) {
    Topic excluded = grownTopic(broker, "named-excluded");
    Topic whole = grownTopic(broker, "whole");
    Topic sharded = grownTopic(broker, "sharded");
    Topic named = grownTopic(broker, "named").deleteRecordsBefore(2, 10);
    Topic split = grownTopic(broker, "split");
    Topic halfSplit = grownTopic(broker, "named-half");
    Job job =
        consumers(client)
            .assign(excluded, 0, 1)
            .assign(whole, 0, 1, 2, 3)
            .assign(sharded, 0, 1)
            .assign(named, 1, 3)
            .assign(split, 0, 1)
            .partitions("sibling", split, 2, 3)
            .assign(halfSplit, 0)
            .partitions("sibling", halfSplit, 1);

    Tier.onlyInFull(
        () ->
            assertThat(job.kafka("group.id", workspace.group() + "-alone").run(400).records())
                .hasSize(400));
    RunningJob run =
        job.withAgent()
            .rollcall("topics", "named-*")
            .rollcall("exclude", excluded)
            .startAndAwaitVerdict(490);

    Outcome.of(run, excluded).read(0, 1).unmentioned();
    Outcome.of(run, whole).readAll().leftAlone();
    Outcome.of(run, sharded).read(0, 1).reported("rollcall.topics");
    Outcome.of(run, named).read(named.records(0, 1, 3), named.recordsFrom(2, 10)).added();
    Outcome.of(run, split).readAll().leftAlone();
    Outcome.of(run, halfSplit).readAll().added();
  }

  @FullTier
  @Test
  void consumersThatDoNotPollAreNoReaders() {
    Topic orders = grownTopic(broker, "orders");
    Topic watched = grownTopic(broker, "watched");

    RunningJob job =
        consumers(CLIENT_3_9)
            .assign(orders, 0, 1)
            .partitions("helper", orders, 2, 3)
            .partitions("helper", watched, 0)
            .arg("unassigned", true)
            .withAgent()
            .rollcall("topics", "*")
            .startAndAwaitVerdict(100);

    Outcome.of(job, orders).readAll().added();
    Outcome.of(job, watched).unmentioned();
    assertThat(job.lines())
        .filteredOn(line -> line.startsWith("Helper holds"))
        .containsOnly("Helper holds 3 partitions", "Helper holds 0 partitions");
    assertThat(job.codes()).doesNotContain("CHECK_FAILED");
  }

  @Test
  void theJobsOwnSeeksWin() {
    Topic orders = grownTopic(broker, "orders");

    RunningJob job =
        consumers(CLIENT_3_9)
            .assign(orders, 0, 1)
            .arg("seek", orders + ":0:15")
            .arg("laterSeek", orders + ":3:20")
            .withAgent()
            .rollcall("topics", orders)
            .start();
    String sought = job.awaitLine("Sought " + orders + ":3:20");
    job.awaitRecords(orders.records(1, 2)).awaitRecords(orders.recordsFrom(0, 15));
    job.awaitRecords(orders.recordsFrom(3, 20)).awaitIdle();

    assertThat(job.records())
        .filteredOn(id -> id.startsWith(orders + "/0/"))
        .isEqualTo(orders.recordsFrom(0, 15));
    assertThat(
            job.lines().stream()
                .dropWhile(line -> !line.equals(sought))
                .filter(line -> line.startsWith("Processed " + orders + "/3/")))
        .map(line -> line.split(" ")[1])
        .isEqualTo(orders.recordsFrom(3, 20));
  }

  @Test
  void everyPartitionButOffsetsOnlyForTheOldOnes() {
    Topic orders = grownTopic(broker, "orders");
    Job job =
        consumers(CLIENT_2_8)
            .assign(orders, 0, 1, 2, 3)
            .arg("seek", orders + ":0:0," + orders + ":1:0")
            .kafka("auto.offset.reset", "latest");

    Tier.onlyInFull(
        () ->
            Outcome.of(job.kafka("group.id", workspace.group() + "-alone").run(50), orders)
                .read(0, 1));
    Outcome.of(job.withAgent().startAndAwaitVerdict(100), orders).readAll().added();
  }

  @FullTier
  @Test
  void siblingThatClaimsAnAddedPartitionLaterIsReported() {
    Topic orders = grownTopic(broker, "orders");
    Cue sibling = new Cue(workspace.file("sibling"));

    RunningJob job =
        consumers(CLIENT_3_9)
            .assign(orders, 0, 1)
            .partitions("sibling", orders, 3)
            .arg("siblingAt", sibling)
            .withAgent()
            .rollcall("topics", orders)
            .rollcall("discovery.interval", "1s")
            .start();

    job.awaitFinding("PARTITIONS_ADDED", orders);
    job.awaitRecords(orders.records(3));
    sibling.give();
    job.await(
        "a finding about the overlap",
        () ->
            job.findings().stream()
                .anyMatch(finding -> finding.isAbout(orders) && finding.text().contains("twice")));
  }

  private Job consumers(Stack client) {
    return workspace.job(client, Program.testJob("ConsumersJob"), broker);
  }
}
