package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cue;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A job that survives its {@code OutOfMemoryError}s, which strike the agent's threads too. */
@FullTier
class FullHeapIT extends LifeScenario {
  /** Both run on Java 8. With the older one, look-ups use the agent's own sockets too. */
  @ParameterizedTest
  @EnumSource(names = {"CLIENT_0_10", "CLIENT_2_8"})
  void checksGoOn(Stack stack) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Cue fill = new Cue(workspace.file("fill"));
    Job job =
        workspace
            .job(stack, Program.testJob("FullHeapJob"), broker)
            .assign(orders, 0, 1)
            .heap("64m")
            .arg("fillAt", fill);
    RunningJob alone = job.kafka("group.id", workspace.group() + "-alone").start().awaitRecords(50);
    RunningJob guarded =
        watched(job.arg("times", 4)).rollcall("topics", orders).startAndAwaitVerdict(50);

    fill.give();
    guarded.awaitLine("The heap is free again");
    alone.awaitLine("The heap is free again");
    orders.growTo(4).produce(25, 2, 3);

    assertReadsExactly(guarded, orders.records());
    Outcome.of(guarded, orders).added();
    defaultLedger().awaitLine(orders, "added=2:25,25");
    assertThat(guarded.isAlive()).isTrue();
    assertReadsExactly(alone, orders.records(0, 1));
  }
}
