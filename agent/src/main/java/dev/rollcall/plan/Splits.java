package dev.rollcall.plan;

import dev.rollcall.settings.Share;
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
  static void find(List<Holding> holdings, int count) {
    Instant newest = Instant.MIN;
    for (Holding holding : holdings) {
      newest = holding.lastHeard.isAfter(newest) ? holding.lastHeard : newest;
    }
    List<List<Holding>> splits = new ArrayList<>();
    List<Set<Integer>> unions = new ArrayList<>();
    for (Holding holding : holdings) {
      Set<Integer> part = partOf(holding, count);
      if (part.isEmpty() || holding.lastHeard.isBefore(newest.minus(FORGOTTEN_AFTER))) {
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
      splits.get(fitting).add(holding);
      unions.get(fitting).addAll(part);
    }
    splits.stream().filter(split -> split.size() > 1).forEach(split -> deal(split, count));
  }

  /** Its share, or else what it assigns. A job that is told to read the whole topic has no part. */
  static SortedSet<Integer> partOf(Holding holding, int count) {
    Map<String, Share> shares = Share.parse(holding.setting("share"));
    Share share = shares == null ? null : shares.get(holding.topic);
    if (share != null && !holding.own.isEmpty()) {
      return share.among(count);
    }
    return holding.has("topics") ? new TreeSet<>() : new TreeSet<>(holding.own);
  }

  /** Each keeps what it has, since its store and its state belong to those partitions. */
  private static void deal(List<Holding> split, int count) {
    int before = split.stream().mapToInt(holding -> holding.own.last() + 1).max().orElse(0);
    SortedSet<Integer> left = new TreeSet<>();
    for (int number = before; number < count; number++) {
      left.add(number);
    }
    List<Holding> takers = new ArrayList<>();
    for (Holding holding : split) {
      split.stream().filter(other -> other != holding).forEach(holding.partners::add);
      Share kept = Share.keeping(holding.topic, partOf(holding, count), before);
      boolean hasShare = holding.has("share");
      String share = hasShare ? holding.setting("share") : kept.toString();
      holding.suggestedShare = share;
      left.removeAll(hasShare ? partOf(holding, count) : kept.among(count));
      if (!share.contains("/")) {
        takers.add(holding);
      }
    }
    takers = takers.isEmpty() ? split : takers;
    List<Integer> dealt = new ArrayList<>(left);
    for (int i = 0; i < takers.size(); i++) {
      List<Integer> more =
          dealt.subList(dealt.size() * i / takers.size(), dealt.size() * (i + 1) / takers.size());
      Holding taker = takers.get(i);
      if (!more.isEmpty()) {
        String list = Share.of(taker.topic, more).toString();
        taker.suggestedShare += "," + list.substring(list.indexOf(':') + 1);
      }
    }
  }
}
