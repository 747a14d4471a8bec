package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerCluster;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LookupProxy;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A subscriber under {@code latest} starts while one of three brokers is in trouble. */
@FullTier
class BrokerTroubleIT extends LifeScenario {
  /** A broker that has just started lists no topic until the controller has told it of them. */
  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void emptyAnswersOfARestartedBrokerReplayNothing(int emptyAnswers) {
    LookupProxy proxy = workspace.own(new LookupProxy());
    BrokerCluster cluster = workspace.privateCluster(KAFKA_0_10, Map.of(), proxy);
    Topic orders = cluster.createTopic("orders", 3).produce(1001);
    List<String> old = orders.records();
    Broker controller = cluster.broker(0);
    Broker bootstrap = cluster.broker(2);
    cluster.failOver(bootstrap.id());
    controller.freeze();
    bootstrap.start();
    AtomicInteger listings = new AtomicInteger();
    LookupProxy.Hold laterListings =
        proxy.holdRequests(
            lookup -> lookup.listsAllTopics() && listings.incrementAndGet() > emptyAnswers);

    Job subscriber = subscriber(CLIENT_0_10, bootstrap, orders);
    // These brokers do not tell their limit, and the verdict needs it.
    RunningJob guarded = watched(subscriber).rollcall("fetch.limit", 1_000_012).start();
    RunningJob alone = subscriber.kafka("group.id", "alone").start();
    laterListings.awaitCaught();
    controller.thaw();
    // It returns once this broker has heard from the controller.
    bootstrap.createTopic("probe", 1);
    laterListings.release();
    awaitFlow(List.of(alone, guarded), orders, 0, 1, 2);
    guarded.awaitFinding("STREAM_OK", orders);
    guarded.awaitIdle();

    assertThat(alone.records()).doesNotContainAnyElementsOf(old);
    assertThat(guarded.records().stream().filter(old::contains).count())
        .as("old records that were replayed")
        .isZero();
    assertThat(guarded.codes()).doesNotContain("PARTITIONS_ADDED", "RECORDS_SKIPPED");
  }

  /** Which broker a client asks is chance. The proxy gives the agent the frozen one's silence. */
  @Test
  void growthBeforeTheFirstAnswerIsRead() {
    LookupProxy proxy = workspace.own(new LookupProxy());
    // Writes wait for a frozen follower until it is out of sync.
    BrokerCluster cluster =
        workspace.privateCluster(KAFKA_2_8, Map.of("replica.lag.time.max.ms", "1500"), proxy);
    Topic orders = cluster.createTopic("orders", 3).produce(5);
    List<String> old = orders.records();
    cluster.broker(2).freeze();
    LookupProxy.Hold lookups = proxy.holdRequests(lookup -> true);
    Job subscriber = subscriber(CLIENT_3_9, cluster, orders).kafka("request.timeout.ms", 2000);
    RunningJob guarded = watched(subscriber).rollcall("timeout", "1s").start();
    RunningJob alone = subscriber.kafka("group.id", "alone").start();
    List<RunningJob> jobs = List.of(alone, guarded);
    jobs.forEach(job -> job.awaitLine("The listener was given " + orders + "-2"));
    lookups.awaitCaught();
    cluster.broker(2).thaw();

    jobs.forEach(RunningJob::freeze);
    List<String> early = orders.growTo(5).produce(25, 3, 4).records(3, 4);
    lookups.release();
    jobs.forEach(RunningJob::thaw);
    jobs.forEach(job -> job.awaitLine("The listener was given " + orders + "-4"));
    Await.within(Await.PATIENCE, () -> guarded.records().containsAll(early));
    awaitFlow(jobs, orders, 0, 1, 2, 3, 4);

    assertThat(alone.records()).doesNotContainAnyElementsOf(all(old, early));
    assertThat(guarded.records()).as("read, with %s", guarded.codes()).containsAll(early);
    guarded.awaitRecords(orders.records(3, 4)).awaitFinding("PARTITIONS_ADDED", orders);
    assertThat(guarded.awaitIdle().records())
        .doesNotHaveDuplicates()
        .doesNotContainAnyElementsOf(old);
  }

  /** Writes to the partitions until each job has read from each, so it has its place there. */
  private void awaitFlow(List<RunningJob> jobs, Topic orders, int... partitions) {
    Traffic traffic = traffic(orders, partitions);
    jobs.forEach(job -> awaitRecordFrom(job, orders, partitions));
    traffic.close();
  }

  private Job subscriber(Stack client, Broker bootstrap, Topic orders) {
    return workspace
        .job(client, Program.testJob("SubscriberJob"), bootstrap)
        .topics(orders)
        .kafka("auto.offset.reset", "latest")
        .kafka("metadata.max.age.ms", 1000);
  }
}
