package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Steps;
import dev.rollcall.harness.Topic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * What the scenarios share that tell one story twice. The job must read the same with the agent as
 * without, and with it the account must equal the producer's list.
 */
abstract class AccountScenario extends AuditScenario {
  private int runs;

  /** How the job is run. */
  enum Run {
    ALONE,
    GUARDED
  }

  Job as(Run run, Job job) {
    return run == Run.GUARDED ? recorded(job) : job;
  }

  /** Runs the job until it has read just these, and any agent has given this verdict. */
  RunningJob runThrough(Run run, Job job, List<String> records, String verdict) {
    RunningJob running = as(run, job).start();
    assertReadsExactly(running, records);
    stopAfter(run, running, verdict);
    return running;
  }

  static void stopAfter(Run run, RunningJob job, String verdict) {
    if (run == Run.GUARDED) {
      job.awaitFinding(verdict);
    }
    job.stop();
  }

  OffsetStore store() {
    return workspace.store(SPARK_2_4, broker);
  }

  Job steppedJob() {
    return workspace.job(SPARK_2_4, Program.testJob("SteppedJob"), broker).offsets(store());
  }

  Steps newSteps() {
    return new Steps(workspace.file("steps-" + ++runs));
  }

  /** The records of one partition, from one offset to before another. */
  static List<String> range(Topic topic, int partition, long from, long until) {
    return LongStream.range(from, until)
        .mapToObj(at -> topic + "/" + partition + "/" + at)
        .toList();
  }

  /** The records that findings with this code have named, in any run. */
  List<String> named(Topic topic, String code) {
    return new FindingEvents(findings())
        .found(topic, code).stream()
            .flatMap(finding -> finding.recordsInRanges(topic).stream())
            .distinct()
            .toList();
  }

  void assertNoError() {
    assertThat(new FindingEvents(findings()).errors()).isEmpty();
  }

  /** The audit has just these records of these kinds, and all the topic's others as processed. */
  void assertAudit(int status, Topic topic, Map<String, List<String>> kinds) {
    Map<String, List<String>> expected = new HashMap<>(kinds);
    List<String> processed = topic.records();
    for (String kind : List.of("skipped", "expired", "unknown", "waiting")) {
      processed = without(processed, expected.computeIfAbsent(kind, none -> List.of()));
    }
    expected.put("processed", processed);
    expected.putIfAbsent("repeated", List.of());

    AuditRun audit = audit();
    expected.forEach(
        (kind, records) ->
            assertThat(audit.records(topic, kind))
                .as("%s in %s", kind, audit.json())
                .containsExactlyInAnyOrderElementsOf(records));
    assertThat(audit.status()).as(audit.json()).isEqualTo(status);
  }
}
