package dev.rollcall.cli.plan;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What is to be changed in the cluster. */
public final class Change {
  /** The new number of partitions, by topic. */
  public final Map<String, Integer> counts = new TreeMap<>();

  /** The new largest record in bytes, by topic. */
  public final Map<String, Long> limits = new TreeMap<>();

  /** The same for every other topic, or 0. */
  public long limit;

  /** Whether the limits are in force already, so that only a raise that was made counts. */
  public boolean isInForce;

  /** The topics that it names. */
  public Set<String> topics() {
    Set<String> topics = new TreeSet<>(counts.keySet());
    topics.addAll(limits.keySet());
    return topics;
  }

  /** 0 if it stays as it is. */
  int countOf(String topic) {
    return counts.getOrDefault(topic, 0);
  }

  /** 0 if it stays as it is. */
  long limitOf(String topic) {
    return limits.getOrDefault(topic, limit);
  }
}
