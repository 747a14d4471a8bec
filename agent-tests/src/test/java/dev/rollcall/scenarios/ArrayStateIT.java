package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A consumer that throws on a record from a partition that it did not list at its start. */
@FullTier
class ArrayStateIT extends ConsumerScenario {
  private static final int RETENTION_BYTES = 400_000;
  private static final int RECORD_BYTES = 1000;

  @ParameterizedTest
  @CsvSource({"NO_AGENT, false", "NO_AGENT, true", "DEFAULTS, false", "DEFAULTS, true"})
  void livesThroughTheWaitAndLosesNothingAfterIt(Guard guard, boolean autoCommit) {
    Topic orders = twoPartitions("orders").configure("retention.bytes", RETENTION_BYTES);
    Job job = arrayJob(guard, orders, autoCommit);
    RunningJob first = settled(job, guard, orders);

    first.freeze();
    orders.growTo(4).produceSized(EARLY, RECORD_BYTES, 2, 3);
    first.thaw();
    awaitVerdict(first, guard, orders);
    readToTheEnd(first, orders, 0, 1);
    if (guard.hasAgent()) {
      assertOnlyWaited(orders);
    }

    // Its own records keep coming, so that one may share a poll with the record that it throws on.
    Traffic traffic = traffic(orders, 0, 1);
    orders.produceSized(RETENTION_BYTES * 2 / 3 / RECORD_BYTES, RECORD_BYTES, 2, 3);
    if (guard.hasAgent()) {
      awaitCrash(first);
      traffic.close();
    } else {
      traffic.close();
      readToTheEnd(first, orders, 0, 1);
      Map<Integer, Long> ends = Map.of(0, orders.endOffset(0), 1, orders.endOffset(1));
      first.await(
          "its commits",
          () -> broker.admin().committed(workspace.group(), orders.name()).equals(ends));
      first.stop();
    }

    assertNextStartReadsTheRest(job, first, orders);
  }

  @Test
  void commitOnCloseDoesNotPassWhatItThrewOn() {
    Topic orders = twoPartitions("orders");
    Job job = arrayJob(Guard.TOPICS_NAMED, orders, true);
    RunningJob first = settled(job, Guard.TOPICS_NAMED, orders);

    first.freeze();
    orders.growTo(4).produce(EARLY);
    first.thaw();
    awaitCrash(first);

    assertNextStartReadsTheRest(job, first, orders);
  }

  private Job arrayJob(Guard guard, Topic orders, boolean autoCommit) {
    return habit("ArrayStateJob", guard)
        .topics(orders)
        .kafka("enable.auto.commit", autoCommit)
        .kafka("auto.commit.interval.ms", 100);
  }

  private static void awaitCrash(RunningJob job) {
    assertThat(job.awaitExit()).isNotZero();
    assertThat(job.output()).contains("ArrayIndexOutOfBoundsException");
  }

  private static void assertNextStartReadsTheRest(Job job, RunningJob first, Topic orders) {
    RunningJob second = job.start();
    readToTheEnd(second, orders);
    assertOnceEach(orders.records(), first, second);
  }
}
