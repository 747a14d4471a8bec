package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvent;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the agent says of records that a Spark job skips or repeats. */
@FullTier
class SparkAccountIT extends LifeScenario {
  private static final String FAILURE = "The output failed on";

  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void aJobThatInsertsOffsetZeroAtEachStartRepeatsNothingUnannounced() {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job plain = job("SeedingJob", "alone", orders).topics(orders);
    Job watched = job("SeedingJob", "guarded", orders).topics(orders);
    RunningJob alone = plain.start();
    RunningJob guarded = guard(watched, "first").start().awaitRecords(50);
    alone.awaitRecords(50);

    orders.growTo(4).produce(25, 2, 3);
    List<String> verdicts = List.of("PARTITIONS_ADDED", "PARTITIONS_UNREAD");
    guarded.await("a verdict", () -> !Collections.disjoint(guarded.codes(orders), verdicts));
    if (guarded.codes(orders).contains("PARTITIONS_ADDED")) {
      guarded.awaitRecords(orders.records());
    }
    guarded.awaitIdle().stop();
    alone.awaitIdle().stop();

    orders.produce(1);
    RunningJob aloneAgain = plain.start();
    RunningJob guardedAgain = guard(watched, "second").start();
    assertThat(readInBoth(alone, aloneAgain, orders))
        .containsExactlyInAnyOrderElementsOf(orders.records());
    List<String> repeats = readInBoth(guarded, guardedAgain, orders);
    orders.records().forEach(repeats::remove);
    FindingEvents second = new FindingEvents(findings("second"));
    guardedAgain.await("a check", second::everyStreamIsChecked);
    guardedAgain.await(
        "the repeats to be counted",
        () ->
            second.standing("RECORDS_REPEATED").stream()
                    .mapToLong(line -> line.number("repeated"))
                    .sum()
                >= repeats.size());
    List<FindingEvent> told = second.standing("RECORDS_REPEATED");
    assertThat(told.stream().flatMap(line -> line.recordsInRanges(orders).stream()))
        .as("the records of RECORDS_REPEATED, against those that came twice")
        .containsExactlyInAnyOrderElementsOf(repeats);
    for (FindingEvent line : told) {
      assertThat(line.level()).isEqualTo("WARN");
      assertThat(line.number("repeated")).isEqualTo(repeats.size());
    }
  }

  @Test
  void aFailedBatchStandsUntilARewindHasReadIt() {
    Topic orders = broker.createTopic("orders", 2).produce(5);
    List<String> lost = loseABatch("SqlStoreJob", orders);
    Job job = job("SqlStoreJob", "guarded").arg("store", "merge");

    RunningJob restarted = guard(job, "restarted").start();
    assertSkipped(restarted, "restarted", orders, lost);
    restarted.stop();
    assertThat(restarted.records()).isEmpty();
    assertThat(restarted.codes()).doesNotContain("STREAM_OK");

    store("guarded").put(orders, 0, 5);
    RunningJob rewound = guard(job, "rewound").start().awaitRecords(orders.recordsFrom(0, 5));
    rewound.await(
        "STREAM_OK", () -> new FindingEvents(findings("rewound")).standing().contains("STREAM_OK"));
    assertThat(rewound.awaitIdle().records()).isEqualTo(orders.recordsFrom(0, 5));
    assertThat(new FindingEvents(findings("rewound")).standing("RECORDS_SKIPPED")).isEmpty();
  }

  @Test
  void aSecondOutputThatStoresOffsetsDoesNotMakeABatchASuccess() {
    loseABatch("TwoOutputsJob", broker.createTopic("orders", 2).produce(5));
  }

  @Test
  void aBacklogWhoseBatchFailedIsNotCaughtUp() {
    Topic orders = broker.createTopic("orders", 2).growTo(4).produce(25, 2, 3);
    RunningJob alone = failingOn(orders + "/2/0", job("SqlStoreJob", "alone", orders)).start();
    RunningJob guarded =
        guard(failingOn(orders + "/2/0", job("SqlStoreJob", "guarded", orders)), "only").start();
    guarded.awaitLine(FAILURE);
    orders.produce(1, 0);

    Outcome.of(alone.awaitRecords(1).awaitIdle(), orders).read(0, 1);
    Outcome.of(guarded.awaitRecords(1).awaitIdle(), orders).read(0, 1);
    assertSkipped(guarded, "only", orders, orders.records(2, 3));
    assertThat(guarded.codes()).doesNotContain("CAUGHT_UP", "STREAM_OK");
  }

  /** Runs the job with and without the agent through a failed batch. Returns what both lost. */
  private List<String> loseABatch(String program, Topic orders) {
    String poison = orders + "/0/5";
    RunningJob alone = failingOn(poison, job(program, "alone", orders)).start();
    RunningJob guarded = guard(failingOn(poison, job(program, "guarded", orders)), "first").start();
    List<RunningJob> both = List.of(alone, guarded);
    both.forEach(job -> job.awaitRecords(10));
    guarded.awaitFinding("STREAM_OK");

    // They are written as one, so no batch ends among them.
    List<String> lost = orders.producerSetting("linger.ms", "500").produce(20, 0).recordsFrom(0, 5);
    both.forEach(job -> job.awaitLine(FAILURE));
    List<String> read = new ArrayList<>(orders.produce(5).records());
    read.removeAll(lost);
    both.forEach(
        job -> Outcome.of(job.awaitRecords(read).awaitIdle(), orders).read(read, List.of()));
    alone.stop();
    assertThat(store("alone").offsets(orders)).containsEntry(0, 30L);

    assertSkipped(guarded, "first", orders, lost);
    defaultLedger().awaitLine(orders, "skipped=0:5-25");
    guarded.stop();
    List<String> codes = guarded.codes();
    assertThat(codes.subList(codes.indexOf("RECORDS_SKIPPED"), codes.size()))
        .doesNotContain("STREAM_OK");
    return lost;
  }

  private void assertSkipped(RunningJob job, String run, Topic topic, List<String> lost) {
    FindingEvents findings = new FindingEvents(findings(run));
    job.await("a check", findings::everyStreamIsChecked);
    job.await(
        "RECORDS_SKIPPED for " + lost.size(),
        () ->
            findings.standing("RECORDS_SKIPPED").stream()
                .anyMatch(line -> line.number("skipped") >= lost.size()));
    job.awaitIdle();
    assertThat(findings.standing("RECORDS_SKIPPED"))
        .singleElement()
        .satisfies(
            line -> {
              assertThat(line.level()).isEqualTo("ERROR");
              assertThat(line.topic()).isEqualTo(topic.name());
              assertThat(line.number("skipped")).isEqualTo(lost.size());
              assertThat(line.recordsInRanges(topic)).containsExactlyInAnyOrderElementsOf(lost);
            });
  }

  /** All that two runs read, once the second has read what the first left. */
  private static List<String> readInBoth(RunningJob first, RunningJob second, Topic topic) {
    List<String> left = new ArrayList<>(topic.records());
    left.removeAll(first.records());
    second.awaitRecords(left).awaitIdle();
    List<String> read = new ArrayList<>(first.records());
    read.addAll(second.records());
    return read;
  }

  /** A job with a table of its own, which gets offset 0 for partitions 0 and 1 of the topics. */
  private Job job(String program, String name, Topic... seeded) {
    List.of(seeded).forEach(topic -> store(name).seed(topic, 0, 1));
    return workspace.job(SPARK_2_4, Program.testJob(program), broker).offsets(store(name));
  }

  private static Job failingOn(String record, Job job) {
    return job.arg("store", "merge").arg("failOn", record);
  }

  private Job guard(Job job, String run) {
    return job.withAgent().rollcall("discovery.interval", "1s").rollcall("findings", findings(run));
  }

  private SqlStore store(String name) {
    return new SqlStore(workspace.file(name));
  }

  private Path findings(String run) {
    return workspace.file(run + ".jsonl");
  }
}
