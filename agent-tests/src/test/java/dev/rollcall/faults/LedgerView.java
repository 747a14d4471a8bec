package dev.rollcall.faults;

import dev.rollcall.harness.ZooKeeper;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Reads a ledger in ZooKeeper by its documented format, with none of the agent's code. */
record LedgerView(ZooKeeper zooKeeper, String root) {
  private static final int OWN_PARTITIONS = 2;

  String location() {
    return "zk://" + zooKeeper.address() + root;
  }

  /** Matches the records of added partitions that lie beyond what the ledger holds now. */
  Predicate<RecordMetadata> unrecorded() {
    Map<String, Long> recorded = new HashMap<>();
    children(root)
        .flatMap(this::children)
        .flatMap(this::children)
        .map(topic -> topic + "/entry")
        .filter(zooKeeper::exists)
        .forEach(entry -> readInto(recorded, zooKeeper.read(entry)));
    return record ->
        record.partition() >= OWN_PARTITIONS
            && record.offset() >= recorded.getOrDefault(record.topic() + record.partition(), 0L);
  }

  private Stream<String> children(String path) {
    return zooKeeper.children(path).stream().map(child -> path + "/" + child);
  }

  private static void readInto(Map<String, Long> recorded, String entry) {
    Map<String, String> values =
        entry
            .lines()
            .map(line -> line.split("=", 2))
            .filter(pair -> pair.length == 2)
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    Matcher run = Pattern.compile("(\\d+):(\\S+)").matcher(values.getOrDefault("added", ""));
    while (run.find()) {
      int partition = Integer.parseInt(run.group(1));
      for (String offset : run.group(2).split(",", -1)) {
        recorded.put(values.get("topic") + partition++, Long.valueOf(offset));
      }
    }
  }
}
