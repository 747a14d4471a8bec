package dev.rollcall.harness;

import java.util.Map;
import java.util.TreeMap;

/** Offsets as {@code root/topic/partition} nodes. */
public record ZooKeeperStore(ZooKeeper zooKeeper, String root) implements OffsetStore {
  @Override
  public String location() {
    return zooKeeper.address() + root;
  }

  @Override
  public void put(Topic topic, int partition, long offset) {
    zooKeeper.write(root + "/" + topic + "/" + partition, String.valueOf(offset));
  }

  @Override
  public Map<Integer, Long> offsets(Topic topic) {
    return offsets(topic.name());
  }

  Map<Integer, Long> offsets(String topic) {
    Map<Integer, Long> offsets = new TreeMap<>();
    for (String partition : zooKeeper.children(root + "/" + topic)) {
      offsets.put(
          Integer.valueOf(partition),
          Long.valueOf(zooKeeper.read(root + "/" + topic + "/" + partition)));
    }
    return offsets;
  }
}
