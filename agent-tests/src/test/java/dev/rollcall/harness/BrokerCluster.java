package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Three brokers on one ZooKeeper. Every partition is on all three, and partition p starts with
 * broker p % 3 as its leader. Broker 0 starts as the controller and as every group's coordinator.
 */
public final class BrokerCluster implements Broker {
  public static final int SIZE = 3;

  private static final String COMMITS = "__consumer_offsets";

  private final List<LocalBroker> brokers = new ArrayList<>();

  BrokerCluster(
      BrokerStack stack, Path folder, Map<String, String> settings, IntUnaryOperator advertise) {
    if (!stack.hasZooKeeper()) {
      throw new IllegalArgumentException("A cluster needs ZooKeeper, which " + stack + " lacks");
    }
    brokers.add(new LocalBroker(stack, folder, settings, advertise));
    Await.until("a controller", () -> zooKeeper().exists("/controller"));
    ZooKeeper zooKeeper = zooKeeper();
    IntStream.range(1, SIZE)
        .mapToObj(
            id ->
                CompletableFuture.supplyAsync(
                    () -> new LocalBroker(stack, folder, id, zooKeeper, settings, advertise),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(starting -> brokers.add(starting.join()));
    // Left to the first group, it would get a random leader.
    admin()
        .createTopic(
            COMMITS, new TreeMap<>(Map.of(0, replicas(0))), Map.of("cleanup.policy", "compact"));
  }

  /** One of the three, to stop, start or freeze. */
  public LocalBroker broker(int id) {
    return brokers.get(id);
  }

  /** Kills one broker, and returns once the others lead its partitions. */
  public void failOver(int id) {
    broker(id).stop();
    broker(id).deregister();
    Await.until("the leaders to leave broker " + id, () -> !leadsAny(id));
  }

  @Override
  public BrokerStack stack() {
    return broker(0).stack();
  }

  @Override
  public int id() {
    return broker(0).id();
  }

  @Override
  public List<Integer> replicas(int partition) {
    return IntStream.range(0, SIZE).mapToObj(rank -> (partition + rank) % SIZE).toList();
  }

  /** The brokers that are neither stopped nor frozen at this moment. */
  @Override
  public String bootstrapServers() {
    return brokers.stream()
        .filter(LocalBroker::answers)
        .map(Broker::bootstrapServers)
        .collect(Collectors.joining(","));
  }

  @Override
  public ZooKeeper zooKeeper() {
    return broker(0).zooKeeper();
  }

  @Override
  public Administration admin() {
    return brokers.stream().filter(LocalBroker::answers).findFirst().orElseThrow().admin();
  }

  @Override
  public void stop() {
    brokers.forEach(Broker::stop);
  }

  @Override
  public void start() {
    brokers.forEach(Broker::start);
  }

  @Override
  public void freeze() {
    brokers.forEach(Broker::freeze);
  }

  @Override
  public void thaw() {
    brokers.forEach(Broker::thaw);
  }

  @Override
  public void close() {
    stop();
    // It owns ZooKeeper and the data folder.
    broker(0).close();
  }

  private boolean leadsAny(int id) {
    ZooKeeper zooKeeper = zooKeeper();
    return zooKeeper.children("/brokers/topics").stream()
        .map(topic -> "/brokers/topics/" + topic + "/partitions")
        .flatMap(
            node -> zooKeeper.children(node).stream().map(each -> node + "/" + each + "/state"))
        .anyMatch(state -> zooKeeper.read(state).contains("\"leader\":" + id + ","));
  }
}
