package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cue;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** A job interrupts threads that are not its own. */
class InterruptIT extends LifeScenario {
  @Test
  void checksLedgerAndFindingsFileGoOn() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2).produce(25);
    Cue interrupt = new Cue(workspace.file("interrupt"));
    Path findings = workspace.file("findings.jsonl");
    Job job =
        workspace
            .job(CLIENT_3_9, Program.testJob("InterruptingJob"), broker)
            .assign(orders, 0, 1)
            .arg("threads", "rollcall-")
            .arg("interruptAt", interrupt);
    Optional<RunningJob> alone = job.kafka("group.id", "alone-" + orders).startAsControl();
    RunningJob guarded =
        watched(job).rollcall("topics", orders).rollcall("findings", findings).start();
    guarded.awaitFinding("STREAM_OK", orders);

    interrupt.give();
    guarded.awaitLine("The interrupts are sent");
    assertThat(guarded.output()).contains("Interrupted rollcall-");
    orders.growTo(4).produce(25);

    alone.ifPresent(control -> assertReadsExactly(control, orders.records(0, 1)));
    assertReadsExactly(guarded, orders.records());
    defaultLedger().awaitLine(orders, "count=4");
    guarded.await(
        "the repair in the findings file",
        () -> Files.readString(findings).contains("PARTITIONS_ADDED"));
  }
}
