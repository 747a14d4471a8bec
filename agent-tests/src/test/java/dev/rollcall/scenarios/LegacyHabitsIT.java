package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import org.junit.jupiter.api.Test;

/** Ways of writing a job under which a careless repair would itself lose or repeat records. */
class LegacyHabitsIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @FullTier
  @Test
  void consumersThatDiscardPollsSeekEarlyOrClose() {
    Topic dummyPoll = grownTopic(broker, "named-dummy");
    Topic seekFirst = grownTopic(broker, "named-seek");
    Topic pauses = grownTopic(broker, "named-pause");
    Topic reassigns = grownTopic(broker, "named-reassign").produce(25);
    Topic split = grownTopic(broker, "split");

    RunningJob job =
        watched(workspace.job(CLIENT_3_9, Program.testJob("HabitsJob"), broker))
            .rollcall("topics", "named-*")
            .kafka("max.poll.records", 80)
            .partitions("dummyPoll", dummyPoll, 0, 1)
            .partitions("seekFirst", seekFirst, 0, 1)
            .partitions("pauses", pauses, 0, 1)
            .partitions("reassigns", reassigns, 0)
            .partitions("thenAlso", reassigns, 1)
            .partitions("leaves", split, 0, 1)
            .partitions("stays", split, 2, 3)
            .start();

    job.awaitFinding("PARTITIONS_UNREAD", split, "partitions 0-1");
    assertReadsExactly(
        job,
        all(
            dummyPoll.records(),
            seekFirst.records(0, 1, 3),
            seekFirst.recordsFrom(2, 20),
            pauses.records(),
            reassigns.records(),
            split.records()));
    assertThat(job.codes(split)).doesNotContain("PARTITIONS_ADDED");
  }

  @FullTier
  @Test
  void consumerThatStaysPausedIsNotCalledRepaired() {
    Topic orders = grownTopic(broker, "orders");
    Job paused =
        workspace.job(CLIENT_3_9, Program.testJob("ConsumersJob"), broker).arg("paused", true);
    RunningJob job = watched(paused.assign(orders, 0, 1)).rollcall("topics", orders).start();

    job.awaitFinding("PARTITIONS_UNREAD", orders, "next poll that is not paused");
    assertThat(job.codes()).doesNotContain("PARTITIONS_ADDED", "STREAM_OK");
    assertThat(job.records()).isEmpty();
  }

  @FullTier
  @Test
  void ledgerSkipsNeitherAReplayNorABatchThatWasNeverMade() {
    Topic replayed = grownTopic(broker, "replayed");
    Topic orders = grownTopic(broker, "orders");
    Job job =
        workspace
            .job(SPARK_2_4, Program.testJob("StorelessJob"), broker)
            .withAgent()
            .partitions("replays", replayed, 0, 1)
            .partitions("fixed", orders, 0, 1);

    RunningJob first = job.arg("failAt", 25).start().awaitRecords(150).awaitIdle();
    defaultLedger().awaitLine(orders, "added=2:25,25");
    orders.produce(1, 2);
    first.awaitLine("The batch could not be made");
    orders.produce(1, 2);
    first.awaitRecords(orders.recordsFrom(2, 26)).awaitIdle().stop();
    assertThat(first.records()).doesNotContain(orders + "/2/25");

    // Its own offsets have never moved, so they confirm nothing that the ledger holds.
    RunningJob second = job.start();
    assertReadsExactly(second, all(replayed.records(), orders.records(2, 3)));
    second.awaitFinding("RECORDS_REPEATED", orders + " again: 0 to 24 in partition 2");
  }
}
