package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumers that held their whole topic of one partition, and that topic's growth to two. */
class FixedListHabitsIT extends ConsumerScenario {
  /** An added partition would make these lose or repeat records. */
  private static final List<String> FRAGILE =
      List.of("ONE_OFFSET", "FIXED_COUNT", "FILTERS", "ROLLS_BACK_ITS_LIST");

  /** These take an added partition, if an operator asks for it. */
  private static final List<String> STURDY =
      List.of(
          "POLLS_ONCE",
          "COMMITS_EACH_PARTITIONS_LAST",
          "COMMITS_EACH_RECORD",
          "COMMITS_ASYNCHRONOUSLY",
          "COMMITS_ITS_POSITIONS",
          "BUFFERS",
          "TAKES_RECORDS_BY_TOPIC",
          "STREAMS_THE_RESULT",
          "PAUSES_FOR_A_WORKER",
          "HAS_A_WORKER_FOR_EACH_PARTITION",
          "RETRIES_BY_SEEKING");

  @Cases(always = "DEFAULTS", full = "NO_AGENT")
  void byDefaultEachRunsAsItWouldAloneAndIsReported(Guard guard) {
    List<Topic> topics = new ArrayList<>();
    RunningJob job = grownUnder(all(FRAGILE, STURDY), guard, topics);

    for (Topic topic : topics) {
      if (guard.hasAgent()) {
        job.awaitFinding("PARTITIONS_UNREAD", "-Drollcall.topics=" + topic + ".");
      }
    }
    topics.forEach(topic -> topic.produce(1));
    topics.forEach(topic -> job.awaitRecords(topic.records(0)));

    for (Topic topic : topics) {
      Outcome.of(job, topic).read(0);
      assertThat(committed(topic)).doesNotContainKey(1);
    }
    assertThat(job.codes()).doesNotContain("PARTITIONS_ADDED", "CHECK_FAILED");
  }

  @Test
  void withTheTopicsNamedEachReadsAndCommitsEverythingOnce() {
    List<Topic> topics = new ArrayList<>();
    RunningJob job = grownUnder(STURDY, Guard.TOPICS_NAMED, topics);

    for (Topic topic : topics) {
      long ends = topic.endOffset(1);
      job.await(
          "the commits of " + topic,
          () -> committed(topic).equals(Map.of(0, topic.endOffset(0), 1, ends)));
    }
    topics.forEach(topic -> topic.produce(1));

    topics.forEach(topic -> Outcome.of(job.awaitRecords(topic.records()), topic).readAll());
    assertThat(findings().errors()).isEmpty();
    assertThat(job.codes()).doesNotContain("RECORDS_REPEATED", "CHECK_FAILED");
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void aJobThatWantsOnlyLiveRecordsGetsNoBacklogAtItsRestart(Guard guard) {
    Topic orders = broker.createTopic("orders", 1).produce(EARLY);
    Job job =
        habit("HabitLoop", guard).arg("LIVE_ONLY", orders).kafka("auto.offset.reset", "latest");
    RunningJob first = job.start();
    first.awaitLine("At the end");
    first.stop();
    orders.growTo(2).produce(EARLY);

    RunningJob second = job.start();
    second.awaitLine("At the end");
    awaitVerdict(second, guard, orders);
    List<String> live = AuditScenario.oneMore(orders, 0);

    assertThat(second.awaitRecords(live).records()).isEqualTo(live);
  }

  @FullTier
  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void aListFromAnotherClusterWidensNoShard(Guard guard) {
    Topic orders = grownTopic(broker, "orders");
    Broker other = Brokers.shared(BrokerStack.KAFKA_4_4);
    other
        .admin()
        .createTopic(
            orders.name(),
            new TreeMap<>(Map.of(0, other.replicas(0), 1, other.replicas(1))),
            Map.of());
    Await.until("the other cluster's topic", () -> other.admin().topics().contains(orders.name()));

    RunningJob job =
        habit("OtherClusterJob", guard)
            .topics(orders)
            .arg("other", other.bootstrapServers())
            .start();

    awaitVerdict(job, guard, orders);
    assertReadsExactly(job, orders.records(0, 1));
  }

  /** Adds a topic for each habit to the list. Old and new records then share the next poll. */
  private RunningJob grownUnder(List<String> habits, Guard guard, List<Topic> topics) {
    Job job = habit("HabitLoop", guard);
    for (String habit : habits) {
      Topic topic =
          broker.createTopic(habit.toLowerCase(Locale.ROOT).replace('_', '-'), 1).produce(EARLY);
      topics.add(topic);
      job = job.arg(habit, topic);
    }
    RunningJob running = job.start();
    topics.forEach(topic -> running.awaitRecords(topic.records()));
    running.freeze();
    topics.forEach(topic -> topic.growTo(2).produce(EARLY));
    running.thaw();
    return running;
  }

  private Map<Integer, Long> committed(Topic topic) {
    return broker.admin().committed(topic.name(), topic.name());
  }
}
