package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;

import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LocalBroker;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A new partition whose broker is down. In a 0-8 stream it would end the job. */
@FullTier
class LeaderlessPartitionIT extends Scenario {
  @Test
  void isReportedUntilItHasALeaderAndThenRead() {
    LocalBroker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    // Puts the group coordinator on the broker that stays up.
    broker.admin().committed(workspace.group(), "any");
    LocalBroker peer = broker.addPeer();
    Topic orders = broker.createTopic("orders", 3).growTo(4, peer).produce(25);
    peer.stop();
    peer.deregister();
    orders.awaitLeaders(3);

    List<Job> readers = new ArrayList<>();
    readers.add(
        workspace
            .job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker)
            .assign(orders, 0, 1)
            .kafka("group.id", "plain")
            .rollcall("topics", orders));
    for (Stack spark : List.of(SPARK_1_6, SPARK_2_4)) {
      workspace.store(spark, broker).seed(orders, 0, 1);
      readers.add(workspace.directStream(spark, broker).topics(orders));
    }
    List<RunningJob> jobs = new ArrayList<>();
    for (Job reader : readers) {
      RunningJob job = reader.withAgent().rollcall("discovery.interval", "1s").start();
      job.awaitFinding("PARTITIONS_UNREAD", orders, "leader");
      Outcome.of(job.awaitRecords(75).awaitIdle(), orders).read(0, 1, 2);
      jobs.add(job);
    }

    peer.start();

    jobs.forEach(job -> Outcome.of(job.awaitRecords(100).awaitIdle(), orders).readAll());
  }
}
