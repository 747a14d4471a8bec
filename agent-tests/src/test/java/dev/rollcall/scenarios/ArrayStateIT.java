package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A consumer that throws on a record from a partition that it did not list at its start. */
@FullTier
class ArrayStateIT extends ConsumerScenario {

  @ParameterizedTest
  @EnumSource(names = {"NO_AGENT", "DEFAULTS"})
  void livesOnAndItsNextStartReadsTheRest(Guard guard) {
    Topic orders = twoPartitions("orders");
    Job job = arrayJob(guard, orders, false);
    RunningJob first = settled(job, guard, orders);

    growUnnoticed(first, orders);
    awaitVerdict(first, guard, orders);
    readToTheEnd(first, orders, 0, 1);
    first.stop();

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
