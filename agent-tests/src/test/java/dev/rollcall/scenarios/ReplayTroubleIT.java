package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Ports;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Steps;
import dev.rollcall.harness.Topic;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills, failures and bad requests around a replay. */
@FullTier
class ReplayTroubleIT extends ReplayScenario {
  /** Without the agent, the same start shows what the store then holds. */
  @ParameterizedTest(name = "{0} {1}")
  @CsvSource({
    "ALONE, CLIENT_3_9",
    "GUARDED, SPARK_1_6",
    "GUARDED, SPARK_2_4",
    "GUARDED, SPARK_4_3",
    "GUARDED, CLIENT_3_9"
  })
  void aKillAfterASliceWasStoredRepeatsOnlyThatSlice(Run run, Stack stack) {
    readThirty(job(stack));
    Job replaying =
        recorded(job(stack))
            .rollcall("replay", named(4, 15))
            .rollcall("catchup.rate", stack.isSpark() ? 8 : 4);
    RunningJob killed = replaying.arg("haltOn", record(11)).start();
    assertThat(killed.awaitExit()).isEqualTo(137);
    assertThat(killed.records()).isEqualTo(range(orders, 0, 4, 12));
    assertThat(file().offsets(orders)).containsEntry(0, 12L);

    if (run == Run.ALONE) {
      assertReadsExactly(job(stack).start(), range(orders, 0, 12, 30));
    } else {
      RunningJob next = replaying.start();
      next.awaitFinding("REPLAYED", "8 to 15 in partition 0");
      assertGoesOnLive(next, range(orders, 0, 8, 16));
      assertNoError();
    }
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({"SPARK_2_4, 1", "CLIENT_3_9, 2"})
  void aDetourThatEndsTheJobIsNoCrashLoop(Stack stack, int deaths) {
    readThirty(job(stack));
    Job poisoned =
        recorded(job(stack))
            .rollcall("replay", named(4, 15))
            .arg("failOn", record(9))
            .arg("dies", true);
    for (int death = 0; death < deaths; death++) {
      assertThat(poisoned.start().awaitExit()).isNotZero();
    }

    RunningJob job = poisoned.start();

    job.awaitFinding("CHECK_FAILED", "has stopped before 4 to 15 in partition 0");
    assertGoesOnLive(job, List.of());
  }

  @ParameterizedTest(name = "{0}")
  @EnumSource(names = {"SPARK_1_6", "SPARK_2_4", "SPARK_4_3"})
  void aCheckpointRecoversWithoutTheAgentAndWithoutTheDetour(Stack spark) {
    workspace.store(spark, broker).put(orders.produce(30), 0, 30);
    workspace.store(spark, broker).put(orders, 1, 30);
    Job job =
        workspace.directStream(spark, broker).topics(orders).arg("batch", 4000).checkpointed();
    RunningJob guarded = recorded(job).rollcall("replay", named(4, 15)).start();
    guarded.awaitFinding("REPLAYED");
    guarded.kill();
    assertThat(guarded.records()).isEqualTo(range(orders, 0, 4, 16));

    List<String> live = oneMore(orders);
    RunningJob recovered = job.start();

    assertReadsExactly(recovered, live);
    recovered.stop();

    assertThat(workspace.store(spark, broker).offsets(orders)).isEqualTo(Map.of(0, 31L, 1, 31L));
  }

  @Test
  void badRangesAreRefusedAndChangeNothing() {
    readThirty(job(Stack.CLIENT_3_9));
    String asked =
        String.join(
            ",",
            named(20, 30),
            orders + ":7@0-1",
            "absent:0@0-1",
            orders + "@2026-01-01T00:00Z..2999-01-01T00:00Z");

    RunningJob job = recorded(job(Stack.CLIENT_3_9)).rollcall("replay", asked).start();

    job.awaitFinding("CHECK_FAILED", named(20, 30), "beyond the log");
    job.awaitFinding("CHECK_FAILED", orders + ":7@0-1", "reads that partition");
    job.awaitFinding("CHECK_FAILED", "absent:0@0-1");
    job.awaitFinding("CHECK_FAILED", "ends in the future");
    assertThat(Rollcall.run(workspace, 2, "attach", job.pid(), "replay=" + named(9, 5)))
        .contains("runs backwards");
    assertGoesOnLive(job, List.of());
    assertThat(job.codes()).doesNotContain("REPLAYING", "REPLAYED");
  }

  @Test
  void aTimeOnALogWithoutTimestampsIsRefused() {
    Broker old = Brokers.shared(BrokerStack.KAFKA_0_8);
    Topic clicks = old.createTopic("clicks", 1).produce(10);
    workspace.store(Stack.SPARK_1_6, old).seed(clicks, 0);

    RunningJob job =
        recorded(workspace.directStream(Stack.SPARK_1_6, old).topics(clicks))
            .rollcall("replay", clicks + "@2020-01-01T00:00Z.." + Instant.now())
            .start();

    job.awaitFinding("CHECK_FAILED", "timestamp");
    assertReadsExactly(job, clicks.records());
  }

  @Test
  void reportModeSaysWhatWouldBeRead() {
    readThirty(job(Stack.CLIENT_3_9));
    file().put(orders.produce(10, 0), 0, 40);

    RunningJob job =
        recorded(job(Stack.CLIENT_3_9))
            .rollcall("mode", "report")
            .rollcall("replay", named(25, 39))
            .start();

    job.awaitFinding("REPLAYING", "would read 15 offsets", "processed 5 of them");
    assertGoesOnLive(job, List.of());
  }

  @Test
  void readersThatCannotReplayAreToldHowToReadTheRange() {
    orders.produce(30);
    Job subscriber =
        workspace.job(Stack.CLIENT_3_9, Program.testJob("SubscriberJob"), broker).topics(orders);
    Job forgetful =
        job(Stack.CLIENT_3_9).kafka("group.id", "other-" + orders).rollcall("ledger", "off");
    file().put(orders, 0, 30);
    Steps batches = newSteps();
    batches.allow(2);
    store().put(orders, 0, 30);
    Job windowed = steppedJob().arg("batches", batches).arg("window", 2);

    Map.of(
            subscriber,
            "seek partition 0 to 4 and stop before 16",
            forgetful,
            "rollcall.ledger",
            windowed,
            "OffsetRange(\"" + orders + "\", 0, 4, 16)")
        .forEach(
            (job, advice) -> {
              RunningJob running = watched(job).rollcall("replay", named(4, 15)).start();
              running.awaitFinding(
                  "CHECK_FAILED", "does not replay 4 to 15 in partition 0", advice);
              running.stop();
              assertThat(running.records()).doesNotHaveDuplicates();
            });
  }

  @Test
  void progressShowsInJmxAndTheSparkUi() throws Exception {
    file().put(orders.produce(400), 0, 400);
    file().put(orders, 1, 400);
    int ui = Ports.free();
    int metrics = Ports.free();
    RunningJob job =
        recorded(job(Stack.SPARK_2_4))
            .rollcall("replay", named(0, 399))
            .rollcall("catchup.rate", 2)
            .conf("spark.ui.enabled", true)
            .conf("spark.ui.port", ui)
            .jvmOption(MonitoringIT.exporterOn(metrics, workspace))
            .start()
            .awaitRecords(2);

    job.await(
        "the gauges",
        () ->
            MonitoringIT.fetch("http://127.0.0.1:" + metrics + "/metrics")
                .matches("(?s).*rollcall_replay_remaining\\S+ 3\\d\\d\\.0.*"));
    String streaming = "http://127.0.0.1:" + ui + "/streaming/";
    String batch = MonitoringIT.first("batch/?\\?id=(\\d+)", MonitoringIT.fetch(streaming));

    assertThat(MonitoringIT.fetch(streaming + "batch/?id=" + batch))
        .containsPattern("REPLAYING[^<]*Done:");
    job.awaitRecords(oneMore(orders));
    assertThat(job.codes()).as("live records came meanwhile").doesNotContain("REPLAYED");
  }
}
