package dev.rollcall.boot.settings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.AccessLevel;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** A job's part of one topic, such as {@code orders:0-1,5} or {@code orders:0/2}. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Share {
  private static final int ENDLESS = Integer.MAX_VALUE;

  @Getter private final String topic;
  private final List<Run> runs = new ArrayList<>();

  /**
   * Reads a value of {@code rollcall.share}. An entry without a topic goes on with the one before.
   *
   * @return the shares by topic, or null if the text is not well formed
   */
  public static @Nullable Map<String, Share> parse(String commaList) {
    Map<String, Share> shares = new TreeMap<>();
    Share share = null;
    for (String entry : commaList.split(",", -1)) {
      int colon = entry.indexOf(':');
      if (colon >= 0) {
        String topic = entry.substring(0, colon).trim();
        if (topic.isEmpty() || topic.contains("*") || !new TopicList(topic).isWellFormed()) {
          return null;
        }
        shares.putIfAbsent(topic, new Share(topic));
        share = shares.get(topic);
      }
      if (!entry.trim().isEmpty()) {
        Run run = Run.parse(entry.substring(colon + 1));
        if (share == null || run == null) {
          return null;
        }
        share.runs.add(run);
      }
    }
    return Collections.unmodifiableMap(shares);
  }

  /** The share of exactly these partitions, of which there is at least one. */
  public static Share of(String topic, Collection<Integer> partitions) {
    Share share = new Share(topic);
    SortedSet<Integer> all = new TreeSet<>(partitions);
    int first = all.first();
    for (int number : all) {
      first = all.contains(number - 1) ? first : number;
      if (!all.contains(number + 1)) {
        share.runs.add(new Run(first, number, 1));
      }
    }
    return share;
  }

  /** The share of the partitions whose number leaves this remainder. */
  public static Share everyNth(String topic, int remainder, int divisor) {
    Share share = new Share(topic);
    share.runs.add(new Run(remainder, ENDLESS, divisor));
    return share;
  }

  /**
   * A share that holds just these of a topic's partitions. Where they are every n-th one, it goes
   * on so as the topic grows.
   */
  public static Share keeping(String topic, Collection<Integer> partitions, int count) {
    SortedSet<Integer> all = new TreeSet<>(partitions);
    int step = count / all.size();
    if (all.size() > 1 && step > 1 && count % step == 0) {
      Share share = everyNth(topic, all.first() % step, step);
      if (share.among(count).equals(all)) {
        return share;
      }
    }
    return of(topic, all);
  }

  public boolean contains(int partition) {
    for (Run run : runs) {
      if (run.first <= partition && partition <= run.last) {
        if ((partition - run.first) % run.step == 0) {
          return true;
        }
      }
    }
    return false;
  }

  /** Its partitions in a topic that has so many. */
  public SortedSet<Integer> among(int count) {
    SortedSet<Integer> partitions = new TreeSet<>();
    for (Run run : runs) {
      for (long number = run.first; number <= run.last && number < count; number += run.step) {
        partitions.add((int) number);
      }
    }
    return partitions;
  }

  /** Whether it takes its part of new partitions, however many come. */
  public boolean followsGrowth() {
    for (Run run : runs) {
      if (run.last == ENDLESS) {
        return true;
      }
    }
    return false;
  }

  /** As the setting is written. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(",", topic + ":", "");
    for (Run run : runs) {
      text.add(run.toString());
    }
    return text.toString();
  }

  /** From the first partition to the last, in steps. */
  @RequiredArgsConstructor
  private static final class Run {
    private final int first;
    private final int last;
    private final int step;

    static @Nullable Run parse(String text) {
      int mark = Math.max(text.indexOf('-'), text.indexOf('/'));
      long left = Units.count(mark < 0 ? text : text.substring(0, mark));
      long right = Units.count(text.substring(mark + 1));
      if (left < 0 || right < left || right >= ENDLESS) {
        return null;
      }
      if (text.indexOf('/') < 0) {
        return new Run((int) left, (int) right, 1);
      }
      return left < right ? new Run((int) left, ENDLESS, (int) right) : null;
    }

    @Override
    public String toString() {
      if (last == ENDLESS) {
        return first + "/" + step;
      }
      return first == last ? String.valueOf(first) : first + "-" + last;
    }
  }
}
