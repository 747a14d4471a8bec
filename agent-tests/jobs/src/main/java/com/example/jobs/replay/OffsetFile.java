package com.example.jobs.replay;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.example.consumer.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** An offset store in the file {@code offsets}, with lines such as {@code orders 0 25}. */
final class OffsetFile {
  final Map<TopicPartition, Long> offsets = new HashMap<>();
  private final Path file;

  OffsetFile(Arguments arguments) throws IOException {
    file = Paths.get(arguments.get("offsets", ""));
    if (Files.exists(file)) {
      for (String line : Files.readAllLines(file)) {
        String[] fields = line.split(" ", -1);
        offsets.put(
            new TopicPartition(fields[0], Integer.parseInt(fields[1])), Long.valueOf(fields[2]));
      }
    }
  }

  /** As many jobs do, it writes only the partitions that had records. */
  void put(String topic, int partition, long from, long until) {
    if (until > from) {
      offsets.put(new TopicPartition(topic, partition), until);
    }
  }

  void save() throws IOException {
    List<String> lines = new ArrayList<>();
    offsets.forEach((key, offset) -> lines.add(key.topic() + " " + key.partition() + " " + offset));
    Files.move(Files.write(Paths.get(file + ".new"), lines), file, ATOMIC_MOVE);
  }
}
