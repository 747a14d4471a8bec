package dev.rollcall.cli.offsets;

import dev.rollcall.model.Partition;
import dev.rollcall.support.files.TextFile;
import dev.rollcall.support.zookeeper.ZooKeepers;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Offsets in ZooKeeper: one string or a node for each partition, for one topic or under a node for
 * each.
 */
public final class NodeOffsets {
  private final ZooKeepers servers;
  private final ColumnChoice choice;
  private final StoredOffsets stored;

  /** By topic, the node whose children are its partitions. */
  private final Map<String, String> paths = new HashMap<>();

  /** By path, the nodes that hold a string. */
  private final Map<String, StoredOffsets> strings = new TreeMap<>();

  private boolean listsRows;

  private NodeOffsets(ZooKeepers servers, ColumnChoice choice) {
    this.servers = servers;
    this.choice = choice;
    stored = new StoredOffsets("", StoredOffsets.Kind.STORE, this::write, choice.lastRead);
  }

  /** Null if there is no such node. Where nothing else names the topic, the node's name does. */
  public static @Nullable StoredOffsets read(
      ZooKeepers servers, String path, @Nullable String topic, ColumnChoice choice)
      throws IOException {
    List<String> children = servers.children(path);
    if (children == null) {
      return null;
    }
    String name = topic == null ? path.substring(path.lastIndexOf('/') + 1) : topic;
    NodeOffsets reader = new NodeOffsets(servers, choice);
    if (children.isEmpty()) {
      return reader.parse(path, topic, name);
    }
    if (children.stream().anyMatch(NodeOffsets::isNumber)) {
      reader.readTopic(path, name);
    } else {
      for (String child : children) {
        reader.readTopic(path + "/" + child, child);
      }
    }
    return reader.stored;
  }

  private void readTopic(String path, String topic) throws IOException {
    List<String> children = servers.children(path);
    if (children != null && !children.isEmpty()) {
      paths.put(topic, path);
      for (String child : children) {
        String node = path + "/" + child;
        stored.add(topic, child, text(node).trim(), node);
      }
    } else if (!text(path).trim().isEmpty()) {
      readString(path, topic);
    }
  }

  private void readString(String path, String topic) throws IOException {
    StoredOffsets string;
    try {
      string = parse(path, null, topic);
    } catch (IOException unusable) {
      throw new IOException("as to " + path + ", " + unusable.getMessage(), unusable);
    }
    // Storm keeps a text for each partition.
    boolean ofOnePartition =
        string.offsets().size() == 1
            && path.matches(".*\\D" + string.offsets().firstKey().number());
    if (ofOnePartition && !string.topics().contains(topic)) {
      listsRows = true;
    } else if (!Collections.disjoint(string.topics(), stored.topics())) {
      throw new IOException(
          path + " holds a topic that another node holds too (give the path of one job)");
    }
    strings.put(path, string);
    stored.addAll(string.offsets(), path);
  }

  /** The node's name counts only for a text that cannot be read without it. */
  private StoredOffsets parse(String path, @Nullable String topic, String name) throws IOException {
    String text = text(path);
    try {
      return ExportParser.parseOneJob(text, topic, choice);
    } catch (IOException mayLackATopic) {
      return ExportParser.parseOneJob(text, name, choice);
    }
  }

  private String text(String path) throws IOException {
    byte[] data = servers.read(path);
    return data == null ? "" : TextFile.decode(data);
  }

  /** A line for each node: its path, and what it should hold. */
  private String write(SortedMap<Partition, Long> all) {
    if (listsRows) {
      return StoredOffsets.rows(all);
    }
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Partition, Long> each : all.entrySet()) {
      String parent = paths.get(each.getKey().topic());
      if (parent != null) {
        text.append(parent + "/" + each.getKey().number() + " " + each.getValue() + "\n");
      }
    }
    strings.forEach(
        (path, string) -> {
          SortedMap<Partition, Long> own = new TreeMap<>();
          for (String topic : string.topics()) {
            own.putAll(
                all.subMap(new Partition(topic, 0), new Partition(topic, Integer.MAX_VALUE)));
          }

          text.append(path).append(' ').append(string.form().write(own));
        });
    return text.toString();
  }

  private static boolean isNumber(String name) {
    return name.matches("\\d+");
  }
}
