package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FlinkStack;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** With its partition discovery off, Flink misses new partitions in silence. */
class FlinkIT extends LifeScenario {
  private static final Map<String, String> SETTINGS =
      Map.of(
          "consumer", "Set flink.partition-discovery.interval-millis=",
          "source", "Set partition.discovery.interval.ms=");

  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Map<String, Topic> blind = new TreeMap<>();
  private final List<Topic> discovering = new ArrayList<>();

  @Cases(
      always = "FLINK_1_12",
      full = {"FLINK_1_7", "FLINK_1_20", "FLINK_2_2"})
  void growthIsReportedAndNothingChanged(FlinkStack flink) {
    Job job = flink.job(workspace, broker);
    for (String kind : flink.sources()) {
      blind.put(kind, broker.createTopic("blind-" + kind, 2).produce(25));
      Topic found = broker.createTopic("discovering-" + kind, 2).produce(25);
      discovering.add(found);
      job = job.arg(kind, blind.get(kind)).arg(kind + ".discovering", found);
    }
    Path findings = workspace.file("findings.jsonl");
    // FlinkKafkaConsumer starts from its group's commits, so the two jobs must not share a group.
    Optional<RunningJob> alone =
        job.kafka("group.id", workspace.group() + "-alone").startAsControl();
    RunningJob guarded =
        watched(job)
            .rollcall("topics", blind.get(flink.sources().get(0)))
            .rollcall("findings", findings)
            .start();
    List<RunningJob> runs = withControl(guarded, alone);
    runs.forEach(run -> run.awaitRecords(readable()));
    blind.values().forEach(topic -> guarded.awaitFinding("STREAM_OK", topic));

    blind.values().forEach(topic -> awaitState(guarded, findings, topic));
    discovering.forEach(topic -> awaitState(guarded, findings, topic));
    blind.forEach(
        (kind, topic) ->
            assertThat(Rollcall.run(workspace, 1, "plan", findings, "--grow", topic + "=4"))
                .contains("misses", SETTINGS.get(kind)));
    assertThat(Rollcall.run(workspace, 0, "plan", findings, "--grow", discovering.get(0) + "=4"))
        .contains("safe");

    blind.values().forEach(topic -> topic.growTo(4).produce(25));
    discovering.forEach(topic -> topic.growTo(4).produce(25));

    blind.forEach(
        (kind, topic) ->
            guarded.awaitFinding("PARTITIONS_UNREAD", topic, "partitions 2-3", SETTINGS.get(kind)));
    for (RunningJob run : runs) {
      assertThat(run.awaitRecords(readable()).records())
          .containsExactlyInAnyOrderElementsOf(readable());
    }
    assertThat(guarded.findings("PARTITIONS_UNREAD")).hasSameSizeAs(flink.sources());
    assertThat(guarded.findings("NOT_CHECKED"))
        .hasSameSizeAs(discovering)
        .allMatch(text -> text.contains("Flink looks for"));
    assertThat(AuditRun.of(workspace, findings).needsAgent()).isEqualTo("unknown");
    assertThat(guarded.codes()).containsOnly("STREAM_OK", "PARTITIONS_UNREAD", "NOT_CHECKED");
  }

  private List<String> readable() {
    List<String> records = new ArrayList<>();
    blind.values().forEach(topic -> records.addAll(topic.records(0, 1)));
    discovering.forEach(topic -> records.addAll(topic.records()));
    return records;
  }
}
