package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumers that do not go along with an added partition. */
class TakeBackIT extends ConsumerScenario {
  private static final int RECORDS_A_POLL = 10;

  @Cases(
      always = "TOPICS_NAMED",
      full = {"DEFAULTS", "NO_AGENT"})
  void takingRecordsOfItsOwnListLosesNothingAcrossARestart(Guard guard) {
    Topic orders = twoPartitions("orders");
    Job job = habit("OwnListJob", guard).topics(orders);
    RunningJob first = settled(job, guard, orders);

    growUnnoticed(first, orders);
    awaitVerdict(first, guard, orders);
    readToTheEnd(first, orders, 0, 1);

    assertThat(committed(orders, 2) + committed(orders, 3)).as("records committed unread").isZero();
    if (guard == Guard.DEFAULTS) {
      assertOnlyReported(orders);
    } else if (guard == Guard.TOPICS_NAMED) {
      assertReportedUnread(first, orders);
    }

    first.stop();
    RunningJob second = job.start();
    readToTheEnd(second, orders);
    assertOnceEach(orders.records(), first, second);
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"TOPICS_NAMED", "NO_AGENT"})
  void guardingAFixedListWinsTheFirstTime(Guard guard) {
    Topic orders = twoPartitions("orders");
    RunningJob job =
        settled(habit("AssignmentKeepingJob", guard).assign(orders, 0, 1), guard, orders);

    growUnnoticed(job, orders);
    if (guard.hasAgent()) {
      job.await(
          "a finding or a fight",
          () -> findings().codes(orders).contains("PARTITIONS_UNREAD") || fights(job) > 1);
    }
    readToTheEnd(job.awaitBatches(10), orders, 0, 1);

    assertThat(fights(job))
        .as("returns to the store")
        .isLessThanOrEqualTo(guard.hasAgent() ? 1 : 0);
    assertThat(job.records()).containsAll(orders.records(0, 1)).doesNotHaveDuplicates();
    if (guard.hasAgent()) {
      awaitFound(job, orders, "ERROR", "PARTITIONS_UNREAD");
      assertThat(findings().standing()).contains("PARTITIONS_UNREAD").doesNotContain("STREAM_OK");
    }
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"TOPICS_NAMED", "NO_AGENT"})
  void keepingAnAddedPartitionPausedIsReported(Guard guard) {
    Topic orders = twoPartitions("orders");
    Job job =
        habit("PausingJob", guard).assign(orders, 0, 1).kafka("max.poll.records", RECORDS_A_POLL);
    RunningJob first = settled(job, guard, orders);

    growUnnoticed(first, orders);
    awaitVerdict(first, guard, orders);
    readToTheEnd(first, orders, 0, 1);

    // The poll that adds a partition may return its records before the job can pause it.
    assertThat(first.records())
        .hasSizeLessThanOrEqualTo(
            orders.records(0, 1).size() + (guard.hasAgent() ? RECORDS_A_POLL : 0));
    if (guard.hasAgent()) {
      assertReportedUnread(first, orders);
    }

    first.stop();
    RunningJob withTheFullList = job.assign(orders, 2, 3).start();
    readToTheEnd(withTheFullList, orders);
    assertOnceEach(orders.records(), first, withTheFullList);
  }

  private long committed(Topic topic, int partition) {
    return broker.admin().committed(workspace.group(), topic.name()).getOrDefault(partition, 0L);
  }

  /** How often the job went to its store after its start. */
  private static long fights(RunningJob job) {
    return job.lines().stream().filter("Seeking to the store"::equals).count() - 1;
  }
}
