package dev.rollcall.scenarios;

import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Topic;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An old broker describes a topic without creating it only by listing all, which is costly. */
@FullTier
class ListingsIT extends Scenario {
  @Test
  void aCatchUpListsTheClusterAtMostOnceAnInterval() {
    Duration interval = Duration.ofSeconds(2);
    ListingCounter counter = new ListingCounter(workspace);
    Topic orders = counter.broker.createTopic("orders", 2).produce(2000, 1);
    workspace.store(SPARK_1_6, counter.broker).seed(orders, 0);
    RunningJob job =
        workspace
            .directStream(SPARK_1_6, counter.broker)
            .kafka("metadata.broker.list", counter.address())
            .topics(orders)
            .withAgent()
            .rollcall("catchup.rate", 10)
            .rollcall("discovery.interval", interval.toMillis() + "ms")
            .start();
    job.awaitRecords(20);
    // The first two regular look-ups come early, to spread a fleet's.
    int atTheStart = counter.listings();
    job.await("the early look-ups", () -> counter.listings() >= atTheStart + 2);

    long from = System.nanoTime();
    int before = counter.listings();
    job.awaitRecords(job.records().size() + 60);
    int listings = counter.listings() - before;
    long intervals = (System.nanoTime() - from) / interval.toNanos();

    assertThat(atTheStart).as("listings at the start").isPositive();
    assertThat(job.codes()).contains("PARTITIONS_ADDED").doesNotContain("CAUGHT_UP");
    assertThat(listings).isLessThanOrEqualTo((int) intervals + 1);
  }

  @Test
  void boundsListNothingAndDoNotBringADeletedTopicBack() throws Exception {
    ListingCounter counter = new ListingCounter(workspace);
    String orders = counter.broker.createTopic("orders", 2).produce(3).name();
    Map<String, Lookups> all = new LinkedHashMap<>();
    for (String client : List.of(Lookups.SCALA, "0.10.0.1", "0.10.2.1", "2.0.0", "3.9.2")) {
      Lookups lookups =
          workspace.own(new Lookups(client, Map.of("bootstrap.servers", counter.address())));
      all.put(client, lookups);
      lookups.counts(orders);
      lookups.limits(orders, Map.of());
      int before = counter.listings();

      assertThat(lookups.bounds(orders, 2)).isEqualTo(Map.of(0, "0..3", 1, "0..3"));
      assertThat(lookups.largeRecords(orders, 0, 0)).isEmpty();

      assertThat(counter.listings()).as(client).isEqualTo(before);
    }

    counter.broker.admin().deleteTopic(orders);
    String node = "/brokers/topics/" + orders;
    Await.until("the topic to go", () -> !counter.broker.zooKeeper().exists(node));
    for (Map.Entry<String, Lookups> client : all.entrySet()) {
      assertThat(client.getValue().bounds(orders, 2)).as(client.getKey()).isEmpty();
      assertThat(client.getValue().largeRecords(orders, 0, 0)).as(client.getKey()).isEmpty();
      assertThat(counter.broker.zooKeeper().exists(node)).as(client.getKey()).isFalse();
    }
  }
}
