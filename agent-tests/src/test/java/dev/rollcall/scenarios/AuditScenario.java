package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the scenarios share that audit one job. */
abstract class AuditScenario extends LifeScenario {
  final Broker broker = Brokers.shared(KAFKA_2_8);

  Job recorded(Job job) {
    return watched(job).rollcall("job", "billing").rollcall("findings", findings());
  }

  Path findings() {
    return workspace.file("findings.jsonl");
  }

  AuditRun audit() {
    return AuditRun.of(workspace, findings());
  }

  void assertNeedsAgent(String answer, String... mentions) {
    AuditRun audit = audit();
    assertThat(audit.needsAgent()).as(audit.json()).isEqualTo(answer);
    List.of(mentions).forEach(mention -> assertThat(audit.json()).contains(mention));
  }

  /** Writes one more record to each partition, and returns those. */
  static List<String> oneMore(Topic topic, int... partitions) {
    List<String> before = topic.records();
    return without(topic.produce(1, partitions).records(), before);
  }

  static List<String> without(List<String> all, List<String> some) {
    List<String> rest = new ArrayList<>(all);
    some.forEach(rest::remove);
    return rest;
  }

  /** Runs the job with the agent until it has read just these and recorded that. */
  RunningJob runRecorded(Job job, Topic topic, List<String> records) {
    RunningJob running = recorded(job).start();
    assertReadsExactly(running, records);
    awaitRecorded(running, topic, records);
    running.stop();
    return running;
  }

  static void runBare(Job job, List<String> records) {
    RunningJob running = job.start();
    assertReadsExactly(running, records);
    running.stop();
  }

  /** Waits until the partitions of these records are recorded as processed up to their end. */
  void awaitRecorded(RunningJob job, Topic topic, List<String> records) {
    records.stream()
        .map(record -> Integer.valueOf(record.split("/", -1)[1]))
        .distinct()
        .forEach(partition -> awaitRecorded(job, partition, topic.endOffset(partition)));
  }

  private void awaitRecorded(RunningJob job, int partition, long end) {
    String row = ".*\"processed\":[^\"]*\\[%d,\\d+,%d].*".formatted(partition, end);
    job.await(
        "a state with partition " + partition + " at " + end,
        () ->
            Files.exists(findings())
                && Files.readAllLines(findings()).stream().anyMatch(line -> line.matches(row)));
  }
}
