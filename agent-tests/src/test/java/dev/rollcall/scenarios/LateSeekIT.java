package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/**
 * A consumer under {@code latest} has offsets for two partitions of four. Until it seeks, it looks
 * like one that means to start them all at the end.
 */
class LateSeekIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders = grownTopic(broker, "orders");

  @Test
  void listenerThatOutlastsSeveralChecks() {
    onlyTheGuardedJobReadsAll(job().topics(orders).arg("loading", 4_000));
  }

  @Test
  void seeksAfterAPollThatIsThrownAway() {
    onlyTheGuardedJobReadsAll(job().assign(orders, 0, 1, 2, 3));
  }

  private Job job() {
    return workspace
        .job(CLIENT_3_9, Program.testJob("LateSeekJob"), broker)
        .kafka("auto.offset.reset", "latest")
        .partitions("stored", orders, 0, 1);
  }

  private void onlyTheGuardedJobReadsAll(Job job) {
    Optional<RunningJob> alone = job.kafka("group.id", "alone-" + orders).startAsControl();
    RunningJob guarded = job.withAgent().rollcall("discovery.interval", "1s").start();

    alone.ifPresent(control -> assertReadsExactly(control, orders.records(0, 1)));
    assertReadsExactly(guarded, orders.records());
    guarded.awaitFinding("PARTITIONS_ADDED", orders);
  }
}
