package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** What a consumer's own records and commits go through once partitions are added to it. */
class AddedRecordsIT extends ConsumerScenario {
  @Cases(always = "TOPICS_NAMED", full = "NO_AGENT")
  void anInterceptorThatDropsDuplicatesLosesNothing(Guard guard) {
    Topic orders = grownTopic(broker, "orders");

    RunningJob job =
        habit("ListsOnceJob", guard)
            .assign(orders, 0, 1)
            .kafka("interceptor.classes", "com.example.jobs.habits.DroppingDuplicates")
            .start();

    assertReadsExactly(job, guard.hasAgent() ? orders.records() : orders.records(0, 1));
  }

  @Cases(
      always = {"TOPICS_NAMED, nextOffsets"},
      full = {
        "TOPICS_NAMED, traced",
        "TOPICS_NAMED, transaction",
        "TOPICS_NAMED, afterRollback",
        "NO_AGENT, afterRollback",
        "NO_AGENT, nextOffsets",
        "NO_AGENT, traced",
        "NO_AGENT, transaction"
      })
  void noCommitPassesRecordsThatTheJobNeverTook(Guard guard, String way) {
    Topic orders = grownTopic(broker, "orders");
    Job ownList =
        guarded(
                workspace.job(Stack.CLIENT_4_4, Program.testJob("habits.OwnListJob"), broker),
                guard)
            .assign(orders, 0, 1);

    RunningJob job =
        (way.equals("traced")
                ? ownList
                    .arg("traced", true)
                    .platform("io.zipkin.brave:brave-instrumentation-kafka-clients:6.0.3")
                : ownList.arg("commit", way))
            .start();

    if (guard.hasAgent()) {
      job.awaitFinding("PARTITIONS_UNREAD", "did not take the records");
    }
    readToTheEnd(job, orders, 0, 1);
    assertOnceEach(orders.records(0, 1), job);
    Map<Integer, Long> commits = new TreeMap<>(committed(orders));
    commits.values().removeIf(offset -> offset == 0);
    assertThat(commits).isEqualTo(Map.of(0, 26L, 1, 26L));
  }

  @FullTier
  @Test
  void aTransactionForAllOfTheAssignmentLeavesAPartnersCommitsAlone() {
    Topic orders = grownTopic(broker, "orders");
    RunningJob job =
        habit("OwnListJob", Guard.DEFAULTS)
            .assign(orders, 0, 1, 2, 3)
            .arg("commit", "transaction")
            .rollcall("share", orders + ":0-1")
            .start();
    assertReadsExactly(job, orders.records(0, 1));
    habit("ListsOnceJob", Guard.NO_AGENT).assign(orders, 2, 3).run(50);

    readToTheEnd(job, orders, 0, 1);

    assertThat(committed(orders)).isEqualTo(Map.of(0, 26L, 1, 26L, 2, 25L, 3, 25L));
  }

  @Cases(always = "TOPICS_NAMED", full = "NO_AGENT")
  void aConsumerThatWasHandedOnIsLeftToItsNewThread(Guard guard) {
    Topic orders = grownTopic(broker, "orders");
    RunningJob job =
        habit("HandingOnJob", guard)
            .assign(orders, 0, 1)
            .partitions("sibling", orders, 2, 3)
            .start();
    job.awaitRecords(guard.hasAgent() ? 100 : 50).awaitIdle();

    letTheJobLook();
    job.awaitLine("The second consumer reads");
    assertThat(committed(orders)).containsOnlyKeys(2, 3);
    readToTheEnd(job, orders, 2, 3);
    readToTheEnd(job, orders);

    assertOnceEach(orders.records(), job);
    assertThat(job.output()).doesNotContain("ConcurrentModificationException", "CHECK_FAILED");
  }

  private Map<Integer, Long> committed(Topic topic) {
    return broker.admin().committed(workspace.group(), topic.name());
  }
}
