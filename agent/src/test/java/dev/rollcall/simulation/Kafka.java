package dev.rollcall.simulation;

import dev.rollcall.model.Partition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One topic and one group's commits, as they really are. */
final class Kafka {
  static final String TOPIC = "orders";
  static final int MOST_OFFSETS = 400;

  /** One partition, and how often the job has processed each of its records. */
  static final class Log {
    final int[] processed = new int[MOST_OFFSETS];
    final long createdAt;
    final long ledFrom;
    int start;
    int end;

    Log(long createdAt, long ledFrom) {
      this.createdAt = createdAt;
      this.ledFrom = ledFrom;
    }
  }

  final List<Log> logs = new ArrayList<>();
  final Map<Integer, Long> commits = new TreeMap<>();

  static Partition partition(int number) {
    return new Partition(TOPIC, number);
  }

  static List<Partition> partitions(Collection<Integer> numbers) {
    return numbers.stream().map(Kafka::partition).toList();
  }

  int count() {
    return logs.size();
  }

  int countAt(long time) {
    return (int) logs.stream().filter(log -> log.createdAt <= time).count();
  }

  Log log(int number) {
    return logs.get(number);
  }
}
