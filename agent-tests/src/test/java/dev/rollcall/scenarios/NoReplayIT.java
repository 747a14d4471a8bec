package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Consumers that have no commit for a partition, which is no reason to send it to its start. */
class NoReplayIT extends ConsumerScenario {
  @Cases(always = "DEFAULTS", full = "NO_AGENT")
  void startFromATimestampLeavesIdlePartitionsAtTheirEnd(Guard guard) {
    Topic orders = broker.createTopic("orders", 4).produce(EARLY);
    Job job = habit("TimestampJob", guard).topics(orders).kafka("auto.offset.reset", "latest");

    for (int start = 0; start < 2; start++) {
      List<String> old = orders.records();
      long since = System.currentTimeMillis() + 1;
      Await.until("the clock to move on", () -> System.currentTimeMillis() >= since);
      orders.produce(5, 0, 1);
      List<String> wanted = without(orders.records(), old);

      RunningJob run = job.arg("since", since).start().awaitRecords(wanted);
      if (guard.hasAgent()) {
        run.awaitFinding("STREAM_OK");
      }
      run.awaitIdle().stop();

      assertOnceEach(wanted, run);
    }
    assertThat(findings().codes(orders)).doesNotContain("PARTITIONS_ADDED");
    assertThat(findings().errors()).isEmpty();
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"DEFAULTS, latest", "DEFAULTS, none", "NO_AGENT, latest", "NO_AGENT, none"})
  void memberThatStaysDoesNotReplayWhatTheOtherRead(Guard guard, String reset) {
    Topic orders = broker.createTopic("orders", 2);
    Job member =
        habit("UncommittedMemberJob", guard)
            .topics(orders)
            .kafka("auto.offset.reset", reset)
            .kafka("heartbeat.interval.ms", 300)
            // Each member gets one of the new partitions.
            .kafka(
                "partition.assignment.strategy",
                "org.apache.kafka.clients.consumer.RoundRobinAssignor");
    RunningJob stays = member.start();
    RunningJob leaves = member.start();
    List<RunningJob> both = List.of(stays, leaves);
    both.forEach(job -> awaitHolding(job, 1));
    if (guard.hasAgent()) {
      both.forEach(job -> job.awaitFinding("STREAM_OK"));
    }

    leaves.freeze();
    growUnnoticed(stays, orders);
    leaves.thaw();
    List<String> early = orders.records(2, 3);
    both.forEach(job -> awaitHolding(job, 2));
    List<String> shared = without(orders.produce(EARLY).records(), early);
    stays.await(
        "both to have read", () -> all(stays.records(), leaves.records()).containsAll(shared));
    both.forEach(RunningJob::awaitIdle);

    leaves.stop();
    awaitHolding(stays, 4);
    readToTheEnd(stays, orders);

    boolean missesTheEarlyRecords = !guard.hasAgent() && reset.equals("latest");
    assertOnceEach(
        missesTheEarlyRecords ? without(orders.records(), early) : orders.records(), stays, leaves);
    assertThat(findings().errors()).isEmpty();
  }

  private static void awaitHolding(RunningJob job, int partitions) {
    String wanted = "Holds " + partitions + " partitions";
    job.await(
        wanted,
        () ->
            job.lines().stream()
                .filter(line -> line.startsWith("Holds "))
                .reduce("", (earlier, later) -> later)
                .equals(wanted));
    job.awaitIdle();
  }

  private static List<String> without(List<String> records, List<String> others) {
    return records.stream().filter(id -> !others.contains(id)).toList();
  }
}
