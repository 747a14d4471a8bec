package dev.rollcall.readers.simulation;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.TopicInfo;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the agent is told of the cluster. Time may pass between two questions. */
final class SimulatedCluster implements Cluster {
  /** Longer than the agent waits for answers to agree. */
  static final long STALE_MILLIS = 2 * TopicInfo.CONFIRM_MILLIS;

  private final Jvm jvm;
  private final World world;

  SimulatedCluster(Jvm jvm) {
    this.jvm = jvm;
    this.world = jvm.world;
  }

  @Override
  public Map<String, TopicLayout> topics(Set<String> names) throws IOException {
    travel();
    jvm.invariants.listings++;
    jvm.invariants.lateListings += jvm.turns > 4 ? 1 : 0;
    if (world.has(Script.Fault.EMPTY_ANSWERS) || names.isEmpty()) {
      jvm.trace(() -> "is told of no topic");
      return Map.of();
    }
    boolean stale =
        world.has(Script.Fault.STALE_ANSWERS)
            && (world.script.seed % 2 == 0 || world.noise.nextBoolean());
    int count = world.kafka.countAt(jvm.now() - (stale ? STALE_MILLIS : 0));

    jvm.trace(() -> "is told of " + count + " partitions");
    return Map.of(Kafka.TOPIC, new TopicLayout(count, "id"));
  }

  @Override
  public Set<String> topicNames() throws IOException {
    travel();
    return world.has(Script.Fault.EMPTY_ANSWERS) ? Set.of() : Set.of(Kafka.TOPIC);
  }

  /** Now and then a leader has just moved, and its partition is left out. */
  @Override
  public Map<Partition, Bounds> bounds(Set<Partition> partitions) throws IOException {
    travel();
    Map<Partition, Bounds> bounds = new HashMap<>();
    for (Partition partition : partitions) {
      Kafka.Log log = world.kafka.log(partition.number());
      if (!lacksLeader(partition.number()) && !(world.isBusy() && world.noise.nextInt(60) == 0)) {
        bounds.put(partition, new Bounds(log.start, log.end));
      }
    }
    return bounds;
  }

  @Override
  public Map<Partition, Long> commits(String group, Set<Partition> partitions) throws IOException {
    travel();
    // A cluster may refuse them for good to a stream that has no use for them.
    if (world.has(Script.Fault.COMMITS_REFUSED)
        || (world.script.habit.isSpark() && world.script.habit.hasStore())) {
      throw new IOException("the broker answered error 35");
    }
    Map<Partition, Long> commits = Partitions.of(Kafka.TOPIC, world.kafka.commits);
    commits.keySet().retainAll(partitions);
    jvm.trace(() -> "is told of the commits " + new TreeMap<>(commits));
    return commits;
  }

  @Override
  public Map<String, TopicLimits> limits(Set<String> topics, Settings settings) {
    TopicLimits limits =
        new TopicLimits(
            1_000_012,
            Cleanup.NOT_COMPACTED,
            world.script.retention,
            "",
            "",
            false,
            BrokerLimits.UNKNOWN);
    return topics.isEmpty() ? Map.of() : Map.of(Kafka.TOPIC, limits);
  }

  @Override
  public List<LargeRecord> largeRecords(
      Map<Partition, Long> from, long fetchSize, long scanMillis) {
    return List.of();
  }

  @Override
  public OptionalLong newestTimeBefore(Map<Partition, Long> offsets) throws IOException {
    travel();
    return world.kafka.newestBefore(Partitions.byTopic(offsets).get(Kafka.TOPIC));
  }

  @Override
  public Map<Partition, Long> offsetsAt(Set<Partition> partitions, long time) throws IOException {
    travel();
    return partitions.stream()
        .collect(
            Collectors.toMap(
                each -> each, each -> (long) world.kafka.log(each.number()).offsetAt(time)));
  }

  @Override
  public void close() {}

  private boolean lacksLeader(int number) {
    return jvm.now() < world.kafka.log(number).ledFrom;
  }

  private void travel() throws IOException {
    if (world.isBusy() && world.noise.nextInt(12) == 0) {
      jvm.sleep(world.noise.nextInt(400));
    }
    if (world.has(Script.Fault.CLUSTER_DOWN)) {
      throw new IOException("the brokers cannot be reached");
    }
  }
}
