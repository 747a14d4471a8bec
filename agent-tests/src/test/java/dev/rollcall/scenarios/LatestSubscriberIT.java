package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static dev.rollcall.harness.Stack.CLIENT_4_4;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.benchmark.RequestTap;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import dev.rollcall.harness.ZooKeeper;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A subscriber with {@code auto.offset.reset=latest} enters a new partition at its end. */
class LatestSubscriberIT extends LifeScenario {
  private static final int EARLY = 25;

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_4_3, KAFKA_4_4, pattern", "SPARK_2_4, KAFKA_2_8, topics"})
  void sparkReadsWhatCameBeforeItNoticed(Stack spark, BrokerStack kafka, String subscription) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2).produce(5);
    Job job = workspace.job(spark, Program.testJob("NewConnectorJob"), broker);

    onlyTheGuardedJobReadsTheEarlyRecords(latest(job).arg(subscription, orders), orders);
  }

  @ParameterizedTest
  @CsvSource({
    "CLIENT_0_10, KAFKA_0_10, classic",
    "CLIENT_4_4, KAFKA_4_4, classic",
    "CLIENT_4_4, KAFKA_4_4, consumer"
  })
  void consumerReadsWhatCameBeforeItNoticed(Stack client, BrokerStack kafka, String protocol) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2).produce(5);
    Job job = workspace.job(client, Program.testJob("ConsumersJob"), broker);

    onlyTheGuardedJobReadsTheEarlyRecords(
        latest(job).topics(orders).kafka("group.protocol", protocol), orders);
  }

  @Cases(always = "classic", full = "consumer")
  void theJobsListenerRunsAndItsSeekWins(String protocol) {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    Job subscriber = subscriber(broker, orders).kafka("group.protocol", protocol);
    RunningJob job = subscriber.arg("seek", orders + ":3:20").withAgent().start();
    awaitFlow(List.of(job), orders, 0, 1);

    growUnnoticed(List.of(job), orders);

    List<String> wanted = all(orders.records(2), orders.recordsFrom(3, 20));
    job.awaitRecords(wanted).awaitIdle().stop();
    assertThat(recordsOfNewPartitions(job, orders)).containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(job.lines())
        .contains(
            "The listener was given " + orders + "-2", "The listener gave up " + orders + "-3");
  }

  @Test
  void growthWhileDownIsReadButAnOldIdlePartitionIsNot() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2).produce(5);
    Job subscriber = subscriber(broker, orders);
    Job guarded = subscriber.withAgent();
    Job alone = subscriber.kafka("group.id", "alone-" + orders);
    List<RunningJob> first = withControl(guarded.start(), alone.startAsControl());
    awaitFlow(first, orders, 0);
    defaultLedger().awaitLine(orders, "count=2");
    first.forEach(job -> job.awaitRecords(lastOf(orders, 0)).stop());
    assertThat(broker.admin().committed(workspace.group(), orders.name())).containsOnlyKeys(0);

    long committed = orders.endOffset(0);
    orders.growTo(4).produce(EARLY, 0, 2, 3);

    assertReadsExactly(
        guarded.start(), all(orders.recordsFrom(0, committed), orders.records(2, 3)));
    alone
        .startAsControl()
        .ifPresent(control -> assertReadsExactly(control, orders.recordsFrom(0, committed)));
  }

  @FullTier
  @Test
  void aConsumerThatListsAtItsStartReadsWhatCameWhileItWasReported() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2);
    Job job =
        watched(
                latest(
                    workspace.job(
                        Stack.CLIENT_3_9, Program.testJob("habits.ListsOnceJob"), broker)))
            .topics(orders);
    RunningJob first = job.start();
    first.awaitFinding("STREAM_OK", orders);
    orders.growTo(4).produce(EARLY, 2, 3);
    first.awaitFinding("PARTITIONS_UNREAD", orders);
    awaitFlow(List.of(first), orders, 0, 1);
    first.awaitRecords(lastOf(orders, 0, 1)).awaitIdle().stop();

    assertReadsExactly(job.start(), orders.records(2, 3));
  }

  @FullTier
  @Test
  void partitionStaysNewUntilItHasACommitAndARebalanceReplaysNothing() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    Job subscriber = watched(subscriber(broker, orders)).kafka("heartbeat.interval.ms", 500);
    RunningJob first = subscriber.start();
    awaitFlow(List.of(first), orders, 0, 1);
    defaultLedger().awaitLine(orders, "count=2");
    orders.growTo(4);
    first.awaitFinding("STREAM_OK", "4 partitions");
    first.awaitRecords(lastOf(orders, 0, 1)).awaitIdle().stop();

    orders.produce(EARLY, 2, 3);
    RunningJob second = subscriber.start();
    assertReadsExactly(second, orders.records(2, 3));

    RunningJob joiner = subscriber.start();
    joiner.awaitLine("The listener was given");
    assertReadsExactly(joiner, List.of());
    joiner.stop();
    orders.produce(1, 2, 3);
    assertReadsExactly(second, orders.records(2, 3));
  }

  @FullTier
  @Test
  void answerThatComesLateStillSendsItBack() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    RunningJob job = subscriber(broker, orders).withAgent("timeout=1ms").start();
    job.awaitFinding("STREAM_OK", orders);

    growUnnoticed(List.of(job), orders);

    assertReadsExactly(job, orders.records());
    job.awaitFinding("CHECK_FAILED", "a late answer is still used");
  }

  @FullTier
  @Test
  void ledgerThatAnswersLateSendsItBackPastItsOwnCommit() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    ZooKeeper zooKeeper = workspace.privateZooKeeper(KAFKA_2_8);
    LedgerPlace ledger = new LedgerPlace.InZooKeeper(zooKeeper, "/ledger");
    Job subscriber = watched(subscriber(broker, orders)).rollcall("ledger", ledger.location());
    RunningJob first = subscriber.start();
    awaitFlow(List.of(first), orders, 0, 1);
    ledger.awaitLine(orders, "count=2");
    first.awaitIdle().stop();
    orders.growTo(4).produce(EARLY, 2, 3);
    List<String> early = orders.records(2, 3);
    zooKeeper.stop();

    RunningJob job = subscriber.rollcall("timeout", "5s").start();
    job.awaitFinding("CHECK_FAILED", orders, "ledger cannot be reached");
    job.awaitLine("The listener was given");
    awaitFlow(List.of(job), orders, 2, 3);
    assertThat(job.records()).doesNotContainAnyElementsOf(early);
    zooKeeper.start();

    job.awaitRecords(orders.records(2, 3)).awaitFinding("PARTITIONS_ADDED", orders);
  }

  @FullTier
  @Test
  void restartThatWaitsForNoAnswerIsSentBackIfItHasNotCommitted() {
    RequestTap tap = new RequestTap(workspace);
    Topic orders = tap.broker().createTopic("orders", 2);
    RunningJob job = downWhileItGrows(tap, orders).start();
    job.awaitLine("The listener was given");
    assertReadsExactly(job, List.of());

    tap.release();

    assertReadsExactly(job, orders.records(2, 3));
  }

  @FullTier
  @Test
  void restartThatWaitsForNoAnswerIsToldIfItHasCommitted() {
    RequestTap tap = new RequestTap(workspace);
    Topic orders = tap.broker().createTopic("orders", 2);
    RunningJob job =
        downWhileItGrows(tap, orders)
            .kafka("enable.auto.commit", true)
            .kafka("auto.commit.interval.ms", 100)
            .start();
    job.await(
        "commits in the new partitions",
        () -> tap.broker().admin().committed(workspace.group(), orders.name()).size() == 4);

    tap.release();

    job.awaitFinding("CHECK_FAILED", orders, "partitions 2-3", "has skipped");
    assertReadsExactly(job, List.of());
  }

  @FullTier
  @Test
  void receiverHasTheSameGapAndItIsReported() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = broker.createTopic("orders", 2);
    Job receiver = workspace.job(SPARK_1_6, Program.RECEIVER, broker).topics(orders);
    RunningJob guarded = watched(receiver).start();
    RunningJob alone = receiver.kafka("group.id", "alone-" + orders).start();

    List<String> early = growBetweenFlows(List.of(guarded, alone), orders);

    assertThat(alone.records()).doesNotContainAnyElementsOf(early);
    assertThat(guarded.records()).doesNotContainAnyElementsOf(early);
    guarded.awaitFinding(
        "PARTITIONS_UNREAD", orders, "partitions 2-3", "auto.offset.reset=smallest");
  }

  /** Returns the job's next start, whose agent gets no answer until the tap is released. */
  private Job downWhileItGrows(RequestTap tap, Topic orders) {
    Job subscriber =
        watched(subscriber(tap.broker(), orders)).kafka("bootstrap.servers", tap.address());
    RunningJob first = subscriber.start();
    awaitFlow(List.of(first), orders, 0, 1);
    defaultLedger().awaitLine(orders, "count=2");
    first.awaitRecords(lastOf(orders, 0, 1)).stop();
    orders.growTo(4).produce(EARLY, 2, 3);
    tap.hold();
    return subscriber.rollcall("timeout", "1ms");
  }

  private static List<String> lastOf(Topic topic, int... partitions) {
    return IntStream.of(partitions)
        .mapToObj(partition -> topic.recordsFrom(partition, topic.endOffset(partition) - 1).get(0))
        .toList();
  }

  private void onlyTheGuardedJobReadsTheEarlyRecords(Job job, Topic orders) {
    List<String> beforeFirstStart = orders.records();
    RunningJob guarded = job.withAgent().start();
    Optional<RunningJob> alone = job.kafka("group.id", "alone-" + orders).startAsControl();

    List<String> early = growBetweenFlows(withControl(guarded, alone), orders);

    assertThat(early).hasSize(50);
    alone.ifPresent(control -> assertThat(control.records()).doesNotContainAnyElementsOf(early));
    guarded.awaitRecords(orders.records(2, 3)).awaitIdle();
    assertThat(recordsOfNewPartitions(guarded, orders))
        .containsExactlyInAnyOrderElementsOf(orders.records(2, 3));
    assertThat(guarded.records()).doesNotContainAnyElementsOf(beforeFirstStart);
    guarded.awaitFinding("PARTITIONS_ADDED", orders);
  }

  /** Returns what the new partitions held before the jobs could know of them. */
  private List<String> growBetweenFlows(List<RunningJob> jobs, Topic orders) {
    awaitFlow(jobs, orders, 0, 1);
    growUnnoticed(jobs, orders);
    List<String> early = orders.records(2, 3);
    awaitFlow(jobs, orders, 2, 3);
    return early;
  }

  private static void growUnnoticed(List<RunningJob> jobs, Topic orders) {
    jobs.forEach(RunningJob::freeze);
    orders.growTo(4).produce(EARLY, 2, 3);
    jobs.forEach(RunningJob::thaw);
  }

  /** Writes to the partitions until each job has read from each, so it has its place there. */
  private void awaitFlow(List<RunningJob> jobs, Topic orders, int... partitions) {
    jobs.forEach(job -> job.awaitBatches(1));
    Traffic traffic = traffic(orders, partitions);
    jobs.forEach(job -> awaitRecordFrom(job, orders, partitions));
    traffic.close();
  }

  private static List<String> recordsOfNewPartitions(RunningJob job, Topic orders) {
    return job.records().stream().filter(id -> id.matches(orders + "/[23]/.*")).toList();
  }

  private Job subscriber(Broker broker, Topic orders) {
    return latest(workspace.job(CLIENT_4_4, Program.testJob("SubscriberJob"), broker))
        .topics(orders);
  }

  private static Job latest(Job job) {
    return job.kafka("auto.offset.reset", "latest").kafka("metadata.max.age.ms", 1000);
  }
}
