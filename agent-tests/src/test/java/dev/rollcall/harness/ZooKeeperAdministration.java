package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.zookeeper.CreateMode;

/**
 * Administration of brokers that have no API for it: it writes the nodes that their tools write.
 */
record ZooKeeperAdministration(BrokerStack stack, ZooKeeper zooKeeper, Path logs)
    implements Administration {
  private static final String TOPICS = "/brokers/topics";

  @Override
  public void createTopic(
      String topic, SortedMap<Integer, List<Integer>> replicas, Map<String, String> config) {
    writeConfig(topic, config);
    zooKeeper.write(
        TOPICS + "/" + topic, "{\"version\":1,\"partitions\":{" + json(replicas) + "}}");
    awaitLeader(topic, replicas.lastKey());
  }

  @Override
  public void addPartitions(String topic, SortedMap<Integer, List<Integer>> replicas) {
    String node = TOPICS + "/" + topic;
    // The controller starts to watch a new topic a moment after it elects the leaders.
    Await.until(
        "the controller to see " + topic + " grow",
        () -> {
          String assignment = zooKeeper.read(node);
          boolean written = assignment.contains("\"" + replicas.firstKey() + "\":");
          zooKeeper.write(
              node, written ? assignment : assignment.replace("]}", "]," + json(replicas) + "}"));
          return Await.within(Duration.ofSeconds(5), () -> hasLeader(topic, replicas.lastKey()));
        });
  }

  /** The broker applies the change a moment later. */
  @Override
  public void configure(String topic, Map<String, String> config) {
    writeConfig(topic, config);
    String change =
        stack == BrokerStack.KAFKA_0_8
            ? "\"" + topic + "\""
            : "{\"version\":1,\"entity_type\":\"topics\",\"entity_name\":\"" + topic + "\"}";
    zooKeeper.create("/config/changes/config_change_", change, CreateMode.PERSISTENT_SEQUENTIAL);
  }

  @Override
  public void deleteTopic(String topic) {
    zooKeeper.write("/admin/delete_topics/" + topic, "");
  }

  /**
   * Retention goes by a segment's file time, so this backdates the segments. Its first round is 30
   * seconds after the broker's start.
   */
  @Override
  public void deleteRecords(String topic, int partition, long before, long end) {
    Path folder = logs.resolve(topic + "-" + partition);
    if (before != end && !segments(folder).containsKey(before)) {
      throw new IllegalArgumentException(
          "This broker deletes whole segments: " + segments(folder).keySet() + " or " + end);
    }
    for (Path segment : segments(folder).headMap(before).values()) {
      unchecked(() -> Files.setLastModifiedTime(segment, FileTime.fromMillis(1000)));
    }
    Await.until("retention on " + folder, () -> segments(folder).headMap(before).isEmpty());
  }

  @Override
  public Set<String> topics() {
    return Set.copyOf(zooKeeper.children(TOPICS));
  }

  @Override
  public Set<String> groups() {
    return Set.copyOf(zooKeeper.children("/consumers"));
  }

  @Override
  public Map<Integer, Long> committed(String group, String topic) {
    return new ZooKeeperStore(zooKeeper, "/consumers/" + group + "/offsets").offsets(topic);
  }

  private void awaitLeader(String topic, int partition) {
    Await.until("a leader for " + topic + "-" + partition, () -> hasLeader(topic, partition));
  }

  private boolean hasLeader(String topic, int partition) {
    return zooKeeper.exists(TOPICS + "/" + topic + "/partitions/" + partition + "/state");
  }

  private void writeConfig(String topic, Map<String, String> config) {
    String entries =
        config.entrySet().stream()
            .map(entry -> "\"" + entry.getKey() + "\":\"" + entry.getValue() + "\"")
            .collect(Collectors.joining(","));
    zooKeeper.write("/config/topics/" + topic, "{\"version\":1,\"config\":{" + entries + "}}");
  }

  private static String json(Map<Integer, List<Integer>> replicas) {
    return replicas.entrySet().stream()
        .map(partition -> "\"" + partition.getKey() + "\":" + partition.getValue())
        .collect(Collectors.joining(","));
  }

  private static TreeMap<Long, Path> segments(Path folder) {
    TreeMap<Long, Path> byFirstOffset = new TreeMap<>();
    for (String name : folder.toFile().list((parent, file) -> file.endsWith(".log"))) {
      byFirstOffset.put(Long.parseLong(name.replace(".log", "")), folder.resolve(name));
    }
    return byFirstOffset;
  }
}
