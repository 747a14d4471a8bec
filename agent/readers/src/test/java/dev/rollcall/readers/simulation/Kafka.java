package dev.rollcall.readers.simulation;

import dev.rollcall.model.Partition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** One topic and one group's commits, as they really are. */
final class Kafka {
  static final String TOPIC = "orders";
  static final int MAX_OFFSETS = 400;

  /** One partition, and how often the job has processed each of its records. */
  static final class Log {
    final int[] processed = new int[MAX_OFFSETS];
    final long[] writtenAt = new long[MAX_OFFSETS];
    final long createdAt;
    final long ledFrom;
    int start;
    int end;

    Log(long createdAt, long ledFrom) {
      this.createdAt = createdAt;
      this.ledFrom = ledFrom;
    }

    void append(int records, long now) {
      Arrays.fill(writtenAt, end, end + records, now);
      end += records;
    }

    /** The first offset from this time on, or the end. */
    int offsetAt(long time) {
      return IntStream.range(start, end)
          .filter(offset -> writtenAt[offset] >= time)
          .findFirst()
          .orElse(end);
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

  /** The time of the newest record in the logs that lies before these offsets. */
  OptionalLong newestBefore(Map<Integer, Long> offsets) {
    return offsets.entrySet().stream()
        .filter(each -> each.getValue() > log(each.getKey()).start)
        .mapToLong(each -> log(each.getKey()).writtenAt[each.getValue().intValue() - 1])
        .max();
  }

  Log log(int number) {
    return logs.get(number);
  }
}
