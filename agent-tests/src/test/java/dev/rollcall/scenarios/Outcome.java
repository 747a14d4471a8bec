package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.stream.Stream;

/** Assertions on what a job read of one topic, and on what the agent said about its partitions. */
record Outcome(RunningJob job, Topic topic) {
  static Outcome of(RunningJob job, Topic topic) {
    return new Outcome(job, topic);
  }

  Outcome readAll() {
    return read();
  }

  /** Each record of these partitions once, and no other. */
  Outcome read(int... partitions) {
    return read(topic.records(partitions), List.of());
  }

  Outcome read(List<String> some, List<String> more) {
    assertThat(job.records(topic))
        .as(description())
        .containsExactlyInAnyOrderElementsOf(Stream.concat(some.stream(), more.stream()).toList());
    return this;
  }

  void added() {
    job.awaitFinding("PARTITIONS_ADDED", topic);
    assertThat(job.codes(topic))
        .as(description())
        .containsOnlyOnce("PARTITIONS_ADDED")
        .doesNotContain("PARTITIONS_UNREAD");
  }

  /** Once, with the setting that would change it. */
  void reported(String setting) {
    assertThat(job.awaitFinding("PARTITIONS_UNREAD", topic)).contains(setting);
    assertThat(job.codes(topic))
        .as(description())
        .containsOnlyOnce("PARTITIONS_UNREAD")
        .doesNotContain("PARTITIONS_ADDED");
  }

  void leftAlone() {
    assertThat(job.codes(topic))
        .as(description())
        .doesNotContain("PARTITIONS_ADDED", "PARTITIONS_UNREAD");
  }

  void unmentioned() {
    assertThat(job.codes(topic)).as(description()).isEmpty();
  }

  private String description() {
    return topic + " in " + job.log();
  }
}
