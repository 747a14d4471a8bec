package dev.rollcall.model;

import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One partition of one topic, free of any Kafka version's classes. */
@RequiredArgsConstructor
public final class Partition implements Comparable<Partition> {
  @Getter private final String topic;
  @Getter private final int number;

  @Override
  public int compareTo(Partition other) {
    int byTopic = topic.compareTo(other.topic);
    return byTopic != 0 ? byTopic : Integer.compare(number, other.number);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partition && compareTo((Partition) other) == 0;
  }

  @Override
  public int hashCode() {
    return 31 * topic.hashCode() + number;
  }

  @Override
  public String toString() {
    return topic + "-" + number;
  }
}
