package com.example.jobs.habits;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.example.consumer.Arguments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.apache.kafka.common.TopicPartition;

/** An offset store outside Kafka: a file for each partition, in the folder {@code store}. */
final class OffsetFolder {
  private final Path folder;

  OffsetFolder(Arguments arguments) throws IOException {
    folder = Files.createDirectories(Paths.get(arguments.get("store", "offsets")));
  }

  /** 0 for a partition that was never saved. */
  long load(TopicPartition partition) throws IOException {
    Path file = folder.resolve(partition.toString());
    return Files.exists(file) ? Long.parseLong(new String(Files.readAllBytes(file), UTF_8)) : 0;
  }

  void save(TopicPartition partition, long offset) throws IOException {
    Path draft = folder.resolve(partition + ".new");
    Files.write(draft, Long.toString(offset).getBytes(UTF_8));
    Files.move(draft, folder.resolve(partition.toString()), ATOMIC_MOVE);
  }
}
