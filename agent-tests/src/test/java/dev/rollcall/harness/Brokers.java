package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One broker per version with stock limits, started on first use and shared by all scenarios. */
public final class Brokers {
  private static final Map<BrokerStack, Broker> SHARED = new ConcurrentHashMap<>();

  private Brokers() {}

  public static Broker shared(BrokerStack stack) {
    synchronized (stack) {
      if (!SHARED.containsKey(stack)) {
        SHARED.put(stack, start(stack));
      }
      return SHARED.get(stack);
    }
  }

  private static Broker start(BrokerStack stack) {
    // Kafka publishes no image of the versions with ZooKeeper.
    if (Boolean.getBoolean("docker.brokers") && !stack.hasZooKeeper()) {
      return unchecked(
          () ->
              (Broker)
                  Class.forName("dev.rollcall.harness.DockerBroker")
                      .getDeclaredConstructor(BrokerStack.class)
                      .newInstance(stack));
    }
    return new LocalBroker(stack, Project.emptyFolder("kafka-" + stack.version()), Map.of());
  }
}
