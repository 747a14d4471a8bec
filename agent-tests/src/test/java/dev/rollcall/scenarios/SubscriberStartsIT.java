package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SecuredKafka;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.acl.AclOperation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Where a subscriber starts a partition that it has no offset for, with no earlier run in the
 * ledger.
 */
class SubscriberStartsIT extends LifeScenario {
  /** The oldest brokers with timestamps have no index of them, and their clients cannot ask. */
  @Cases(
      always = "CLIENT_4_4, KAFKA_4_4",
      full = {"CLIENT_0_10, KAFKA_0_10", "CLIENT_0_10, KAFKA_2_8"})
  void growthWhileDownIsReadAndAnIdlePartitionsHistoryIsNot(Stack client, BrokerStack kafka) {
    Broker broker = Brokers.shared(kafka);
    Topic orders = broker.createTopic("orders", 2).produce(25, 1);
    later(() -> orders.produce(25, 0));
    later(() -> orders.growTo(4).produce(25, 2, 3));
    Job job = subscriber(client, broker).topics(orders).arg("seek", orders + ":0:25");
    Optional<RunningJob> alone = job.kafka("group.id", "alone-" + orders).startAsControl();

    RunningJob guarded = job.withAgent().start();

    assertReadsExactly(guarded, orders.records(2, 3));
    guarded.awaitFinding("CAUGHT_UP", orders);
    alone.ifPresent(control -> assertReadsNothing(control, orders));
  }

  @FullTier
  @Test
  void commitsShowWhereAnIdlePartitionsNewerRecordsBegin() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2).produce(25, 1);
    later(() -> orders.produce(25, 0));
    workspace.job(Stack.CLIENT_4_4, Program.PLAIN_CONSUMER, broker).assign(orders, 0).run(25);
    orders.produce(5, 1).growTo(3).produce(25, 2);

    RunningJob job = subscriber(Stack.CLIENT_4_4, broker).topics(orders).withAgent().start();

    assertReadsExactly(job, all(orders.recordsFrom(1, 25), orders.records(2)));
  }

  @FullTier
  @ParameterizedTest
  @ValueSource(strings = {"repair", "report"})
  void byDurationSkipsAsLatestDoes(String mode) {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2);
    Path findings = workspace.file("findings.jsonl");
    RunningJob job =
        watched(
                subscriber(Stack.CLIENT_4_4, broker)
                    .topics(orders)
                    .kafka("auto.offset.reset", "by_duration:PT1S"))
            .rollcall("mode", mode)
            .rollcall("findings", findings)
            .start();
    job.awaitFinding("STREAM_OK", orders);
    awaitState(job, findings, orders);
    boolean repairs = mode.equals("repair");
    assertThat(Rollcall.run(workspace, repairs ? 0 : 1, "plan", findings, "--grow", orders + "=4"))
        .contains(repairs ? "repaired" : "misses");

    job.freeze();
    orders.growTo(4).produce(25, 2, 3);
    long due = System.currentTimeMillis() + 1_100;
    Await.until("the records to be too old", () -> System.currentTimeMillis() > due);
    job.thaw();

    job.awaitFinding(repairs ? "PARTITIONS_ADDED" : "PARTITIONS_UNREAD", orders);
    assertReadsExactly(job, repairs ? orders.records() : List.of());
    job.stop();
    assertThat(AuditRun.of(workspace, findings).records(orders, repairs ? "processed" : "skipped"))
        .isEqualTo(orders.records());
  }

  @FullTier
  @Test
  void seekToEndWinsThoughItNamesTheNewPartitionFirst() {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2).produce(25);
    RunningJob first =
        subscriber(Stack.CLIENT_4_4, broker)
            .topics(orders)
            .arg("seek", orders + ":0:0")
            .withAgent()
            .start()
            .awaitRecords(25);
    defaultLedger().awaitLine(orders, "count=2");
    first.awaitIdle().stop();
    orders.growTo(3).produce(25);

    RunningJob job =
        workspace
            .job(Stack.CLIENT_4_4, Program.testJob("habits.SeekToEndJob"), broker)
            .kafka("auto.offset.reset", "latest")
            .topics(orders)
            .withAgent()
            .rollcall("job", "com.example.jobs.SubscriberJob/" + workspace.group())
            .startAndAwaitVerdict(0);

    job.awaitFinding("PARTITIONS_ADDED", orders);
    assertReadsExactly(job, AuditScenario.oneMore(orders));
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_2_1, topics", "SPARK_2_4, pattern", "SPARK_4_3, topics"})
  void aSparkSubscriberUnderNoneLivesThroughGrowth(Stack spark, String subscription) {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job job =
        workspace
            .job(spark, Program.testJob("NewConnectorJob"), broker)
            .arg(subscription, orders)
            .partitions("withOffset", orders, 0, 1)
            .kafka("auto.offset.reset", "none")
            .kafka("metadata.max.age.ms", 500);
    RunningJob guarded = job.withAgent().start().awaitRecords(50);
    RunningJob alone = job.kafka("group.id", "alone-" + orders).start().awaitRecords(50);

    orders.growTo(4).produce(25);

    assertReadsExactly(guarded, orders.records());
    alone.awaitLine("NoOffsetForPartitionException");
  }

  @FullTier
  @Test
  void aNewlyGrantedTopicIsNotReplayedAndANewOneIsReadWhole() {
    SecuredKafka kafka = new SecuredKafka(workspace);
    Topic known = kafka.broker().createTopic("feed-known", 1);
    Topic old = kafka.broker().createTopic("feed-old", 1).produce(25);
    kafka.allow(AclOperation.READ, known);
    RunningJob job =
        kafka
            .loggedIn(subscriber(Stack.CLIENT_4_4, kafka.broker()))
            .arg("pattern", "feed-.*")
            .withAgent()
            .start();
    job.awaitLine("The listener was given " + known);

    Topic created = kafka.broker().createTopic("feed-new", 1).produce(25);
    kafka.allow(AclOperation.READ, old);
    kafka.allow(AclOperation.READ, created);

    job.awaitLine("The listener was given " + old);
    assertReadsExactly(job, created.records());
    assertReadsExactly(job, all(created.records(), AuditScenario.oneMore(old)));
  }

  private static void assertReadsNothing(RunningJob job, Topic orders) {
    job.awaitLine("The listener was given " + orders);
    assertReadsExactly(job, List.of());
  }

  /** So that what it writes has later timestamps than all before. */
  private static void later(Runnable writing) {
    long now = System.currentTimeMillis();
    Await.until("the clock to move on", () -> System.currentTimeMillis() > now);
    writing.run();
  }

  private Job subscriber(Stack client, Broker broker) {
    return workspace
        .job(client, Program.testJob("SubscriberJob"), broker)
        .kafka("auto.offset.reset", "latest")
        .kafka("metadata.max.age.ms", 500);
  }
}
