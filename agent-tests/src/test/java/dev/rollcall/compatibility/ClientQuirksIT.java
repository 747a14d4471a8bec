package dev.rollcall.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.BareJars;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Library;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;

/** Releases that differ from both of their neighbours. */
class ClientQuirksIT extends ClientScenario {
  @FullTier
  @Test
  void client27HasNoConstructorThatTakesAConfiguration() {
    assertRepairsAGrownTopic("2.7.0");
  }

  /** Its SLF4J API is older than the job's binding, and it has another name for a position. */
  @Test
  void theFirstClientIsRepairedAndToldThroughItsOwnSlf4j() {
    RunningJob job =
        assertRepairsAGrownTopic("0.9.0.0", BareJars.of(Library.SLF4J, "1.7.6").get(0));

    assertThat(job.output()).contains("WARN rollcall - PARTITIONS_ADDED");
  }

  @FullTier
  @Test
  void closingWithATimeUnitEndsTheWatch() {
    Topic orders = broker.createTopic("orders", 2);
    Job closing = consumer(Program.testJob("TimedCloseJob")).assign(orders, 0);

    RunningJob job = start(closing.withAgent().rollcall("topics", orders), "1.1.1");

    job.await(
        "the agent's threads to end",
        () ->
            job.lines().stream().anyMatch(line -> line.matches("Left: 1 readers(?!.*rollcall).*")));
    assertThat(job.codes()).contains("PARTITIONS_ADDED");
  }

  @FullTier
  @Test
  void aSeekThatCallsItsOverloadKeepsItsOffset() {
    Topic orders = broker.createTopic("orders", 1).produce(25).deleteRecordsBefore(0, 10);
    Job seeking =
        consumer(Program.testJob("ConsumersJob")).assign(orders, 0).arg("seek", orders + ":0:4");

    RunningJob job = start(seeking.withAgent(), "2.2.2").awaitRecords(15).awaitIdle();

    assertThat(job.records()).isEqualTo(orders.recordsFrom(0, 10));
    job.awaitFinding("RECORDS_EXPIRED", orders, "6 offsets");
  }
}
