package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the scenarios that follow a job through its life share. */
abstract class LifeScenario extends Scenario {
  /** The job with an agent that looks at the cluster twice a second. */
  static Job watched(Job job) {
    return job.withAgent().rollcall("discovery.interval", "500ms");
  }

  /** A Spark stream on the store's rows. Unless told otherwise, it saves by {@code UPDATE}. */
  Job sqlStoreJob(Stack spark, Broker broker, OffsetStore store) {
    return workspace.job(spark, Program.testJob("SqlStoreJob"), broker).offsets(store);
  }

  LedgerPlace.InFolder defaultLedger() {
    return new LedgerPlace.InFolder(workspace.home().resolve(".rollcall"));
  }

  Traffic traffic(Topic topic, int... partitions) {
    return workspace.own(new Traffic(topic, partitions));
  }

  static void awaitRecordFrom(RunningJob job, Topic topic, int... partitions) {
    for (int partition : partitions) {
      job.awaitLine("Processed " + topic + "/" + partition + "/");
    }
  }

  /** Waits until a check has seen the topic as it is now, and its state is in the findings file. */
  static void awaitState(RunningJob job, Path findings, Topic topic) {
    job.await(
        "a state of " + topic,
        () ->
            Files.exists(findings)
                && Files.readAllLines(findings).stream()
                    .anyMatch(
                        line ->
                            line.contains(topic.name())
                                && line.contains("\"count\":" + topic.partitions() + ",")
                                && line.contains("\"cleanup\":")));
  }

  /** Waits for these records, and checks that the job reads no others and none twice. */
  static void assertReadsExactly(RunningJob job, List<String> records) {
    job.awaitRecords(records).awaitIdle();
    assertThat(job.records().stream().sorted()).isEqualTo(records.stream().sorted().toList());
  }

  @SafeVarargs
  static List<String> all(List<String>... lists) {
    List<String> all = new ArrayList<>();
    for (List<String> list : lists) {
      all.addAll(list);
    }
    return all;
  }
}
