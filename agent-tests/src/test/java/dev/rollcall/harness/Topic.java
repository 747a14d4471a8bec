package dev.rollcall.harness;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A topic and the list of what was written to it. A record's key is its identity, {@code
 * topic/partition/number}, and the numbers of a partition count from 0 as its offsets do.
 */
public final class Topic {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static final int SMALL = 10;

  private final Broker broker;
  private final String name;
  private final Map<String, String> config;
  private final IntFunction<List<Integer>> layout;
  private final Map<String, String> producerSettings = new HashMap<>();
  private final List<Long> ends = new ArrayList<>();

  Topic(Broker broker, String prefix, int partitions, Map<String, String> config) {
    this(broker, prefix, partitions, config, broker::replicas);
  }

  /** The layout gives the replicas of each partition that it is created with. */
  Topic(
      Broker broker,
      String prefix,
      int partitions,
      Map<String, String> config,
      IntFunction<List<Integer>> layout) {
    this.broker = broker;
    this.layout = layout;
    // Of equal length, so that no name is the start of another.
    this.name = "%s-%04d".formatted(prefix, COUNT.incrementAndGet());
    this.config = new HashMap<>(config);
    create(partitions);
  }

  public String name() {
    return name;
  }

  public synchronized int partitions() {
    return ends.size();
  }

  public synchronized long endOffset(int partition) {
    return ends.get(partition);
  }

  public Topic growTo(int partitions) {
    return growTo(partitions, broker);
  }

  public synchronized Topic growTo(int partitions, Broker leader) {
    broker.admin().addPartitions(name, replicas(leader::replicas, partitions(), partitions));
    ends.addAll(Collections.nCopies(partitions - partitions(), 0L));
    awaitLeaders(partitions);
    return this;
  }

  public synchronized Topic configure(String setting, Object value) {
    config.put(setting, value.toString());
    broker.admin().configure(name, config);
    return this;
  }

  /** For the records to come, such as {@code compression.type}. */
  public synchronized Topic producerSetting(String setting, String value) {
    producerSettings.put(setting, value);
    return this;
  }

  /** Writes small records to each of the partitions, or to all if none is given. */
  public Topic produce(int recordsEach, int... partitions) {
    return produceSized(recordsEach, SMALL, partitions);
  }

  /** The same, with values of the given size. They are random letters. */
  public synchronized Topic produceSized(int recordsEach, int bytes, int... partitions) {
    byte[] value = new byte[bytes];
    Random random = new Random(bytes);
    for (int i = 0; i < bytes; i++) {
      value[i] = (byte) ('a' + random.nextInt(26));
    }
    Unchecked.run(
        () -> {
          try (Producer producer = new Producer(broker, producerSettings)) {
            for (int partition : orAll(partitions)) {
              for (int i = 0; i < recordsEach; i++) {
                producer.send(
                    name,
                    partition,
                    id(partition, ends.set(partition, ends.get(partition) + 1)),
                    value);
              }
            }
          }
        });
    return this;
  }

  /** The identities of all that was written to the partitions, or to all if none is given. */
  public synchronized List<String> records(int... partitions) {
    return IntStream.of(orAll(partitions))
        .boxed()
        .flatMap(partition -> recordsFrom(partition, 0).stream())
        .toList();
  }

  public synchronized List<String> recordsFrom(int partition, long offset) {
    return LongStream.range(offset, ends.get(partition))
        .mapToObj(number -> id(partition, number))
        .toList();
  }

  /** Moves the log's start. Before Kafka 1.0, only to the log's end or to a segment's start. */
  public Topic deleteRecordsBefore(int partition, long offset) {
    broker.admin().deleteRecords(name, partition, offset, endOffset(partition));
    return this;
  }

  /** Deletes the topic and creates it again, empty. Numbers start again at 0. */
  public synchronized Topic recreate(int partitions) {
    broker.admin().deleteTopic(name);
    Await.until(name + " to be deleted", this::isGone);
    ends.clear();
    create(partitions);
    return this;
  }

  /** Waits until exactly this many partitions have a leader, as clients see it. */
  public void awaitLeaders(int count) {
    Await.until(
        count + " leaders for " + name,
        () -> {
          try (Producer producer = new Producer(broker, Map.of())) {
            return producer.partitionsLed(name) == count;
          }
        });
  }

  /** The log has lost its tail, so these numbers will be given again. */
  synchronized void wasCutTo(int partition, long end) {
    ends.set(partition, end);
  }

  @Override
  public String toString() {
    return name;
  }

  /**
   * A topic leaves the brokers' list before it leaves ZooKeeper, and blocks its name until then.
   */
  private boolean isGone() {
    return !broker.admin().topics().contains(name)
        && !(broker.stack().hasZooKeeper() && broker.zooKeeper().exists("/brokers/topics/" + name));
  }

  private void create(int partitions) {
    broker.admin().createTopic(name, replicas(layout, 0, partitions), config);
    ends.addAll(Collections.nCopies(partitions, 0L));
    awaitLeaders(partitions);
  }

  private static SortedMap<Integer, List<Integer>> replicas(
      IntFunction<List<Integer>> layout, int from, int to) {
    SortedMap<Integer, List<Integer>> replicas = new TreeMap<>();
    IntStream.range(from, to)
        .forEach(partition -> replicas.put(partition, layout.apply(partition)));
    return replicas;
  }

  private int[] orAll(int... partitions) {
    return partitions.length > 0 ? partitions : IntStream.range(0, partitions()).toArray();
  }

  private String id(int partition, long number) {
    return name + "/" + partition + "/" + number;
  }
}
