package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumers that find new partitions by themselves, but later than the agent does. */
class HandOverIT extends ConsumerScenario {
  @Cases(
      always = "TOPICS_NAMED",
      full = {"DEFAULTS", "NO_AGENT"})
  void seekingToTheBeginningOfWhatItFindsRepeatsNothing(Guard guard) {
    Topic orders = twoPartitions("orders");
    RunningJob job = settled(habit("RediscoveringJob", guard).topics(orders), guard, orders);

    growUnnoticed(job, orders);
    awaitVerdict(job, guard, orders);
    letTheJobLook();
    job.awaitLine("Found 2 new partitions");
    readToTheEnd(job, orders);

    assertOnceEach(orders.records(), job);
    assertEndsWell(job, guard, orders);
  }

  @FullTier
  @ParameterizedTest
  @EnumSource
  void supervisorsNewWorkersReadTheirPartitionsAlone(Guard guard) {
    Topic committed = twoPartitions("committed");
    Topic uncommitted = twoPartitions("uncommitted");
    List<Topic> topics = List.of(committed, uncommitted);
    Job supervisor =
        habit("SupervisorJob", guard)
            .topics(committed, uncommitted)
            .arg("uncommitted", uncommitted);
    RunningJob job = settled(supervisor, guard, committed, uncommitted);
    if (guard.hasAgent()) {
      topics.forEach(topic -> awaitFound(job, topic, "INFO", "STREAM_OK"));
    }

    growUnnoticed(job, committed, uncommitted);
    topics.forEach(topic -> awaitVerdict(job, guard, topic));
    letTheJobLook();
    topics.forEach(topic -> awaitWorkersAtTheEnd(job, topic));
    topics.forEach(topic -> awaitWorkersAtTheEnd(job, topic.produce(10)));
    // A few polls of each of the eight workers.
    job.awaitBatches(24);

    assertOnceEach(all(committed.records(), uncommitted.records()), job);
    assertEndsWell(job, guard, uncommitted);
    if (guard == Guard.DEFAULTS) {
      assertOnlyReported(committed);
    }
  }

  private void assertEndsWell(RunningJob job, Guard guard, Topic topic) {
    if (!guard.hasAgent()) {
      return;
    }
    if (guard == Guard.DEFAULTS) {
      assertOnlyReported(topic);
    } else {
      job.await(
          "a finding on the hand-over",
          () ->
              findings().found(topic, "PARTITIONS_ADDED").stream()
                  .anyMatch(event -> event.text("subject").equals("handover")));
    }
    job.await(
        "STREAM_OK and nothing unread",
        () -> {
          List<String> standing = findings().standing();
          return standing.contains("STREAM_OK") && !standing.contains("PARTITIONS_UNREAD");
        });
    assertThat(findings().codes(topic)).doesNotContain("RECORDS_REPEATED");
    assertThat(findings().errors())
        .allMatch(error -> guard == Guard.DEFAULTS && error.code().equals("PARTITIONS_UNREAD"));
  }

  private static void awaitWorkersAtTheEnd(RunningJob job, Topic topic) {
    for (int partition = 0; partition < topic.partitions(); partition++) {
      job.awaitLine(
          "The worker of %s-%d is at %d.".formatted(topic, partition, topic.endOffset(partition)));
    }
  }
}
