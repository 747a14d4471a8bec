package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvent;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import dev.rollcall.harness.Unchecked;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What the scenarios share in which a plain consumer runs without the agent and with it. */
abstract class ConsumerScenario extends LifeScenario {
  static final int EARLY = 25;

  final Broker broker = Brokers.shared(KAFKA_2_8);

  /** How the job is run. */
  enum Guard {
    NO_AGENT,
    DEFAULTS,
    /** With {@code rollcall.topics}. */
    TOPICS_NAMED;

    boolean hasAgent() {
      return this != NO_AGENT;
    }
  }

  Job habit(String name, Guard guard) {
    return guarded(workspace.job(CLIENT_3_9, Program.testJob("habits." + name), broker), guard);
  }

  Job guarded(Job job, Guard guard) {
    Job plain = job.kafka("metadata.max.age.ms", 500).arg("look", workspace.file("look"));
    Job watched = watched(plain).rollcall("findings", findings().file());
    return switch (guard) {
      case NO_AGENT -> plain;
      case DEFAULTS -> watched;
      case TOPICS_NAMED -> watched.rollcall("topics", "*");
    };
  }

  FindingEvents findings() {
    return new FindingEvents(workspace.file("findings.jsonl"));
  }

  /** The topic before its growth. */
  Topic twoPartitions(String prefix) {
    return broker.createTopic(prefix, 2).produce(EARLY);
  }

  /** Starts the job, and waits until it has read the topics and any agent is content. */
  RunningJob settled(Job job, Guard guard, Topic... topics) {
    RunningJob running = job.start();
    Stream.of(topics).forEach(topic -> running.awaitRecords(topic.records()));
    if (guard.hasAgent()) {
      running.await("STREAM_OK", () -> findings().standing().contains("STREAM_OK"));
    }
    return running.awaitIdle();
  }

  /** From 2 partitions to 4. Neither the job nor the agent sees the new ones empty. */
  static void growUnnoticed(RunningJob job, Topic... topics) {
    job.freeze();
    Stream.of(topics).forEach(topic -> topic.growTo(4).produce(EARLY, 2, 3));
    job.thaw();
  }

  /** The job's own timer for finding new partitions is due from now on. */
  void letTheJobLook() {
    Unchecked.run(() -> Files.createFile(workspace.file("look")));
  }

  /** Waits until any agent has dealt with the growth, rightly or not. */
  void awaitVerdict(RunningJob job, Guard guard, Topic topic) {
    List<String> verdicts = List.of("PARTITIONS_UNREAD", "CAUGHT_UP");
    if (guard.hasAgent()) {
      job.await(
          "one of " + verdicts, () -> !Collections.disjoint(findings().codes(topic), verdicts));
    }
  }

  /** Waits for the code on the topic, checks its level, and returns its latest form. */
  FindingEvent awaitFound(RunningJob job, Topic topic, String level, String code) {
    job.await(code + " for " + topic, () -> findings().codes(topic).contains(code));
    List<FindingEvent> found = findings().found(topic, code);
    assertThat(found).extracting(event -> event.text("level")).containsOnly(level);
    return found.get(found.size() - 1);
  }

  /** The agent has reported the new partitions, and has done nothing else. */
  void assertOnlyReported(Topic topic) {
    assertThat(findings().codes(topic))
        .contains("PARTITIONS_UNREAD")
        .doesNotContain("PARTITIONS_ADDED", "CAUGHT_UP");
  }

  /** The new partitions are reported as unread, and were never said to be read. */
  void assertReportedUnread(RunningJob job, Topic topic) {
    assertThat(findings().codes(topic)).doesNotContain("CAUGHT_UP");
    awaitFound(job, topic, "ERROR", "PARTITIONS_UNREAD");
    job.awaitIdle();
    assertThat(findings().standing()).contains("PARTITIONS_UNREAD").doesNotContain("STREAM_OK");
    assertThat(findings().codes(topic)).doesNotContain("CAUGHT_UP");
    assertThat(findings().found(topic, "STREAM_OK"))
        .noneMatch(event -> event.number("partitionCount") == topic.partitions());
  }

  /** Writes one more record to these partitions, or to all, and waits until the job is past it. */
  static void readToTheEnd(RunningJob job, Topic topic, int... partitions) {
    topic.produce(1, partitions);
    IntStream chosen =
        partitions.length > 0 ? IntStream.of(partitions) : IntStream.range(0, topic.partitions());
    chosen.forEach(
        partition ->
            job.awaitRecords(topic.recordsFrom(partition, topic.endOffset(partition) - 1)));
    job.awaitIdle();
  }

  /** For a job that enters partitions at their end: writes to them until it has its place there. */
  void flowUntilRead(RunningJob job, Topic topic, int... partitions) {
    Traffic traffic = traffic(topic, partitions);
    awaitRecordFrom(job, topic, partitions);
    traffic.close();
    readToTheEnd(job, topic, partitions);
  }

  /** Between them, the runs have processed each of these records once, and no other. */
  static void assertOnceEach(List<String> expected, RunningJob... runs) {
    Map<String, Integer> surplus = new TreeMap<>();
    expected.forEach(id -> surplus.put(id, -1));
    Stream.of(runs)
        .flatMap(run -> run.records().stream())
        .forEach(id -> surplus.merge(id, 1, Integer::sum));
    surplus.values().removeIf(count -> count == 0);
    int lost = -surplus.values().stream().filter(count -> count < 0).reduce(0, Integer::sum);
    int extra = surplus.values().stream().filter(count -> count > 0).reduce(0, Integer::sum);
    assertThat(surplus)
        .as("%d records lost and %d too many, by %s", lost, extra, runs[0].log())
        .isEmpty();
  }
}
