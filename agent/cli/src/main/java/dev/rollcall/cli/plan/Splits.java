package dev.rollcall.cli.plan;

import dev.rollcall.boot.settings.Share;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds the jobs that have split one topic between them, and deals its new partitions out. */
final class Splits {
  private static final Duration FORGOTTEN_AFTER = Duration.ofDays(1);

  private Splits() {}

  /** Takes all holdings of a topic that has, or is to have, so many partitions. */
  static void find(List<RecordedReaders> allReaders, int count) {
    Instant newest = Instant.MIN;
    for (RecordedReaders recordedReaders : allReaders) {
      newest = recordedReaders.lastHeard.isAfter(newest) ? recordedReaders.lastHeard : newest;
    }
    List<List<RecordedReaders>> splits = new ArrayList<>();
    List<Set<Integer>> unions = new ArrayList<>();
    for (RecordedReaders recordedReaders : allReaders) {
      Set<Integer> part = partOf(recordedReaders, count);
      if (part.isEmpty() || recordedReaders.lastHeard.isBefore(newest.minus(FORGOTTEN_AFTER))) {
        continue;
      }
      int fitting = 0;
      while (fitting < unions.size() && !Collections.disjoint(unions.get(fitting), part)) {
        fitting++;
      }
      if (fitting == unions.size()) {
        splits.add(new ArrayList<>());
        unions.add(new HashSet<>());
      }
      splits.get(fitting).add(recordedReaders);
      unions.get(fitting).addAll(part);
    }
    splits.stream().filter(split -> split.size() > 1).forEach(split -> deal(split, count));
  }

  /** Its share, or else what it assigns. A job that is told to read the whole topic has no part. */
  static SortedSet<Integer> partOf(RecordedReaders recordedReaders, int count) {
    Map<String, Share> shares = Share.parse(recordedReaders.setting("share"));
    Share share = shares == null ? null : shares.get(recordedReaders.topic);
    if (share != null && !recordedReaders.own.isEmpty()) {
      return share.among(count);
    }
    return recordedReaders.has("topics") ? new TreeSet<>() : new TreeSet<>(recordedReaders.own);
  }

  /** Each keeps what it has, since its store and its state belong to those partitions. */
  private static void deal(List<RecordedReaders> split, int count) {
    int before =
        split.stream().mapToInt(recordedReaders -> recordedReaders.own.last() + 1).max().orElse(0);
    SortedSet<Integer> left = new TreeSet<>();
    for (int number = before; number < count; number++) {
      left.add(number);
    }
    List<RecordedReaders> takers = new ArrayList<>();
    for (RecordedReaders recordedReaders : split) {
      split.stream()
          .filter(other -> other != recordedReaders)
          .forEach(recordedReaders.partners::add);
      Share kept = Share.keeping(recordedReaders.topic, partOf(recordedReaders, count), before);
      boolean hasShare = recordedReaders.has("share");
      String share = hasShare ? recordedReaders.setting("share") : kept.toString();
      recordedReaders.suggestedShare = share;
      left.removeAll(hasShare ? partOf(recordedReaders, count) : kept.among(count));
      if (!share.contains("/")) {
        takers.add(recordedReaders);
      }
    }
    takers = takers.isEmpty() ? split : takers;
    List<Integer> dealt = new ArrayList<>(left);
    for (int i = 0; i < takers.size(); i++) {
      List<Integer> more =
          dealt.subList(dealt.size() * i / takers.size(), dealt.size() * (i + 1) / takers.size());
      RecordedReaders taker = takers.get(i);
      if (!more.isEmpty()) {
        String list = Share.of(taker.topic, more).toString();
        taker.suggestedShare += "," + list.substring(list.indexOf(':') + 1);
      }
    }
  }
}
