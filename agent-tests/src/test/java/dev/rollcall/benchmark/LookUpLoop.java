package dev.rollcall.benchmark;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Topic;
import java.util.List;
import java.util.stream.IntStream;

/** Two topics in which a consumer looks records up in turn, each time by assign, seek and poll. */
public final class LookUpLoop {
  private final Topic customers;
  private final Topic products;
  private final int turns;

  /**
   * The consumer holds the whole of the one topic, and only a part of the other. They last for two
   * passes.
   */
  public LookUpLoop(Broker broker, int turns) {
    this.turns = turns;
    customers = broker.createTopic("customers", 1).produce(turns);
    products = broker.createTopic("products", 4).produce(turns);
  }

  /**
   * Under Kafka's default of {@code latest}, where the agent has most to decide. The client's own
   * pauses are taken out, since they would hide whatever the agent adds.
   */
  public Job configure(Job job) {
    return job.assign(customers, 0)
        .assign(products, 0)
        .arg("times", turns)
        .kafka("auto.offset.reset", "latest")
        .kafka("max.poll.records", 1)
        .kafka("fetch.max.wait.ms", 0)
        .kafka("retry.backoff.ms", 0);
  }

  /** What the loop must find, in order. */
  public List<String> records() {
    List<List<String>> written = List.of(customers.records(0), products.records(0));
    return IntStream.range(0, turns).mapToObj(turn -> written.get(turn % 2).get(turn / 2)).toList();
  }
}
