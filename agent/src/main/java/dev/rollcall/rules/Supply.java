package dev.rollcall.rules;

import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What a job supplies for one topic, and what is known around it. */
public final class Supply {
  final String topic;
  final Style style;
  final int count;
  final Set<Integer> held;
  boolean seenWhole;
  boolean gapsWouldFail;
  int failedStarts;

  /** The held partitions are those of the reader and its siblings, added ones included. */
  public Supply(String topic, Style style, int count, Set<Integer> held) {
    this.topic = topic;
    this.style = style;
    this.count = count;
    this.held = held;
  }

  /** Every partition of the topic. */
  public Set<Integer> all() {
    return IntStream.range(0, count).boxed().collect(Collectors.toCollection(TreeSet::new));
  }

  /** Whether the job was seen to hold these partitions when they were the whole topic. */
  public Supply seenWhole(boolean seen) {
    seenWhole = seen;
    return this;
  }

  /** Whether the topic is known to be compacted, and the reader does not accept gaps. */
  public Supply gapsWouldFail(boolean fail) {
    gapsWouldFail = fail;
    return this;
  }

  public Supply failedStarts(int starts) {
    failedStarts = starts;
    return this;
  }
}
