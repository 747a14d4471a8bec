package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.BrokerCluster;
import dev.rollcall.harness.Commits;
import dev.rollcall.harness.FragileLog;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.GappedLog;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Steps;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the findings and the audit make of the offsets between one run's end and the next start. */
@FullTier
class GapsBetweenRunsIT extends AccountScenario {
  private static final String OK = "STREAM_OK";
  private static final String SKIPPED = "RECORDS_SKIPPED";

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aStoreIsResetAhead(Run run) {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job job = sqlStoreJob(SPARK_2_4, broker, store().seed(orders, 0, 1));
    runThrough(run, job, orders.records(), OK);

    store().put(orders.produce(25), 0, 45);
    runThrough(run, job, all(orders.recordsFrom(0, 45), orders.recordsFrom(1, 25)), SKIPPED);

    assertSkipped(run, orders, range(orders, 0, 25, 45));
  }

  /** Another member may have read the gap, which only the audit can rule out. */
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aSubscribersCommitIsResetAhead(Run run) {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job job = consumer("SubscriberJob").topics(orders);
    runThrough(run, job, orders.records(), OK);

    commits().put(orders.produce(25), 0, 45);
    runThrough(run, job, all(orders.recordsFrom(0, 45), orders.recordsFrom(1, 25)), OK);

    if (run == Run.GUARDED) {
      assertNoError();
      assertAudit(1, orders, Map.of("skipped", range(orders, 0, 25, 45)));
    }
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void offsetsNotedInTransformAreSavedAheadOfTheirBatch(Run run) {
    Topic orders = broker.createTopic("orders", 1);
    Job job = sqlStoreJob(SPARK_2_4, broker, store().seed(orders, 0));
    Steps batches = newSteps();
    Steps outputs = newSteps();
    RunningJob first =
        as(run, steppedJob()).arg("batches", batches).arg("outputs", outputs).start();
    int made = 0;
    for (int size : List.of(20, 5, 60)) {
      orders.produce(size);
      batches.allow(++made);
      first.awaitLine("Noted batch " + made + ".");
    }
    outputs.allow(1);
    first.awaitLine("Batch of 20");
    if (run == Run.GUARDED) {
      defaultLedger().awaitLine(orders, "processed=0:0-20");
    }
    first.kill();
    assertThat(first.records()).isEqualTo(range(orders, 0, 0, 20));

    runThrough(run, job, orders.produce(15).recordsFrom(0, 85), SKIPPED);

    if (run == Run.GUARDED) {
      List<String> queued = range(orders, 0, 25, 85);
      assertThat(named(orders, SKIPPED)).isEqualTo(queued);
      assertAudit(1, orders, Map.of("unknown", range(orders, 0, 20, 25), "skipped", queued));
    }
  }

  /** Its first start at the end is its own choice, and no loss. */
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void theBrokerForgetsTheCommitsOfAGroupUnderLatest(Run run) {
    Topic orders = broker.createTopic("orders", 1).produce(10);
    Job job =
        as(run, consumer("GroupMemberJob").topics(orders))
            .kafka("auto.offset.reset", "latest")
            .arg("closes", true);
    List<String> before = orders.records();
    stopAfter(run, readFromTheEnd(job, orders, 15), OK);
    if (run == Run.GUARDED) {
      assertNoError();
      assertAudit(0, orders, Map.of("unknown", before));
    }

    orders.produce(20);
    commits().forget();
    stopAfter(run, readFromTheEnd(job, orders, 5), SKIPPED);

    if (run == Run.GUARDED) {
      List<String> gap = range(orders, 0, 25, 45);
      assertThat(named(orders, SKIPPED)).isEqualTo(gap);
      assertAudit(1, orders, Map.of("unknown", before, "skipped", gap));
    }
  }

  /** Spark 2.4 brings a client from before topic ids. */
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({"ALONE, SPARK_2_4", "GUARDED, SPARK_2_4", "GUARDED, SPARK_3_5"})
  void theTopicIsRecreatedAndRefilledBeyondTheStoredOffsets(Run run, Stack spark) {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    store().seed(orders, 0, 1);
    Job job = workspace.directStream(spark, broker).topics(orders);
    runThrough(run, job, orders.records(), OK);

    List<String> start = orders.recreate(2).produce(25).records();
    runThrough(run, job, without(orders.produce(15).records(), start), SKIPPED);

    assertSkipped(run, orders, start);
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void anUncleanElectionCutsOneLog(Run run) {
    BrokerCluster cluster = workspace.privateCluster(KAFKA_2_8, Map.of());
    FragileLog log = new FragileLog(cluster, "orders");
    Topic orders = log.topic().produce(25);
    Job job = sqlStoreJob(SPARK_2_4, cluster.broker(0), store().seed(orders, 0, 1));
    log.loseFollower();
    runThrough(run, job, orders.produce(25).records(), OK);

    assertThat(log.cut()).isEqualTo(25);
    RunningJob beyondTheEnd = as(run, job).start();
    assertThat(beyondTheEnd.awaitExit()).isNotZero();
    assertThat(beyondTheEnd.records()).isEmpty();
    if (run == Run.GUARDED) {
      assertThat(audit().records(orders, "processed")).isEqualTo(orders.records());
    }

    runThrough(run, job, orders.produce(35, 0).recordsFrom(0, 50), SKIPPED);

    assertSkipped(run, orders, range(orders, 0, 25, 50));
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aScheduledJobRestartsFromTheLogsStartAfterExpiry(Run run) {
    Topic orders = broker.createTopic("orders", 1).produce(25);
    Job job = as(run, workspace.job(SPARK_2_4, Program.testJob("scheduled.NewRangesJob"), broker));
    RunningJob first = job.arg("calls", orders + ":0:0:25").start();
    assertThat(first.awaitExit()).isZero();
    if (run == Run.GUARDED) {
      assertAudit(0, orders, Map.of("unknown", orders.records()));
    }

    orders.produce(25).deleteRecordsBefore(0, 40);
    RunningJob second = job.arg("calls", orders + ":0:40:50").start();
    assertThat(second.awaitExit()).isZero();

    List<String> expired = range(orders, 0, 25, 40);
    List<String> read = all(first.records(), second.records());
    assertThat(read).isEqualTo(without(orders.records(), expired));
    if (run == Run.GUARDED) {
      assertAudit(1, orders, Map.of("expired", expired, "unknown", read));
    }
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aDeletedTransactionMarkerIsNoLoss(Run run) {
    Topic orders = broker.createTopic("orders", 1);
    GappedLog log = new GappedLog(broker, orders, 0).commit(5);
    Job job = consumer("SubscriberJob").topics(orders);
    List<String> early = log.records();
    runThrough(run, job, early, OK);
    assertThat(broker.admin().committed(workspace.group(), orders.name())).containsEntry(0, 5L);

    orders.deleteRecordsBefore(0, log.end());
    runThrough(run, job, without(log.commit(5).records(), early), OK);

    if (run == Run.GUARDED) {
      assertNoError();
      assertThat(named(orders, "RECORDS_EXPIRED")).isEmpty();
      assertThat(audit())
          .satisfies(
              audit -> assertThat(audit.status()).as(audit.json()).isZero(),
              audit ->
                  assertThat(audit.records(orders, "processed"))
                      .containsAll(all(range(orders, 0, 0, 5), range(orders, 0, 6, 11))));
    }
  }

  /** No check comes between the records and the signal, so only the JVM's end can tell of them. */
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void aConsumerIsStoppedWithoutAClose(Run run) {
    Topic orders = broker.createTopic("orders", 2).produce(5);
    Job job = workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker).assign(orders, 0, 1);
    RunningJob running = as(run, job).rollcall("discovery.interval", "1h").start();
    if (run == Run.GUARDED) {
      running.awaitFinding(OK);
    }
    assertReadsExactly(running, orders.produce(45).records());
    running.stop();

    if (run == Run.GUARDED) {
      assertAudit(0, orders, Map.of());
    }
  }

  /** They are never closed, but wait at the end of an idle log when the signal comes. */
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void eachSiblingKeepsItsAccountOverARestart(Run run) {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job job = consumer("ConsumersJob").assign(orders, 0).partitions("sibling", orders, 1);
    runThrough(run, job, orders.records(), OK);
    runThrough(run, job, oneMore(orders), OK);
    if (run == Run.GUARDED) {
      assertAudit(0, orders, Map.of());
    }

    orders.produce(24);
    commits().put(orders, 0, 30);
    commits().put(orders, 1, 45);
    RunningJob last = as(run, job).start();
    assertReadsExactly(last, all(orders.recordsFrom(0, 30), orders.recordsFrom(1, 45)));
    List<String> gaps = all(range(orders, 0, 26, 30), range(orders, 1, 26, 45));
    last.await("both gaps", () -> run == Run.ALONE || named(orders, SKIPPED).containsAll(gaps));
    last.stop();

    if (run == Run.GUARDED) {
      assertThat(named(orders, SKIPPED)).containsExactlyInAnyOrderElementsOf(gaps);
      assertAudit(1, orders, Map.of("skipped", gaps));
    }
  }

  /** Each partition passes between the members, and so has gaps in each one's own account. */
  @ParameterizedTest(name = "{0}")
  @EnumSource
  void twoMembersOfAGroupShareAnAccountOverRestarts(Run run) {
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Job job = as(run, consumer("SubscriberJob").topics(orders)).kafka("heartbeat.interval.ms", 500);
    RunningJob first = job.start().awaitRecords(orders.records());
    RunningJob second = job.start();
    second.awaitLine("The listener was given");
    oneMore(orders);
    second.awaitRecords(1);
    first.awaitRecords(51);
    stopAfter(run, first, OK);
    second.awaitRecords(oneMore(orders)).awaitIdle();
    stopAfter(run, second, OK);
    List<String> late = oneMore(orders);
    RunningJob third = job.start().awaitRecords(late).awaitIdle();
    stopAfter(run, third, OK);

    assertThat(all(first.records(), second.records(), third.records()))
        .containsExactlyInAnyOrderElementsOf(orders.records());
    if (run == Run.GUARDED) {
      assertNoError();
      assertAudit(0, orders, Map.of());
    }
  }

  /** Starts a job that enters the log at its end, and has it read this many new records. */
  private static RunningJob readFromTheEnd(Job job, Topic topic, int records) {
    long end = topic.endOffset(0);
    RunningJob running = job.start();
    running.awaitLine("Has a position in");
    assertReadsExactly(running, topic.produce(records).recordsFrom(0, end));
    return running;
  }

  private void assertSkipped(Run run, Topic topic, List<String> records) {
    if (run == Run.GUARDED) {
      assertThat(named(topic, SKIPPED)).containsExactlyInAnyOrderElementsOf(records);
      assertAudit(1, topic, Map.of("skipped", records));
    }
  }

  private Job consumer(String program) {
    return workspace.job(CLIENT_3_9, Program.testJob(program), broker);
  }

  private Commits commits() {
    return new Commits(broker, workspace.group());
  }
}
