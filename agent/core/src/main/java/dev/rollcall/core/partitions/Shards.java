package dev.rollcall.core.partitions;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.model.ListedEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.Value;

/** Tells which jobs have split a topic between them, and which shares would keep it so. */
public final class Shards {
  private static final long HEARD_OF_MILLIS = 24 * 60 * 60 * 1_000;

  private Shards() {}

  /** One job's partitions of a topic. */
  @Value
  public static class Shard {
    String job;

    /** What it supplies itself. */
    Set<Integer> own;

    /** Those, and what was added. */
    Set<Integer> held;
  }

  /** The jobs of a ledger that were heard of within a day. */
  public static List<Shard> alive(Collection<ListedEntry> ledger, long now) {
    List<Shard> alive = new ArrayList<>();
    for (ListedEntry other : ledger) {
      Set<Integer> own = other.entry().own().keySet();
      Set<Integer> held = new TreeSet<>(own);
      held.addAll(other.entry().added().keySet());
      if (now - other.heardAt() <= HEARD_OF_MILLIS && !held.isEmpty()) {
        // A share may have replaced all that a job supplies.
        alive.add(new Shard(other.job(), own.isEmpty() ? held : own, held));
      }
    }
    alive.sort(Comparator.comparing(Shard::job));
    return alive;
  }

  /** The jobs of a ledger whose own partitions are disjoint from these, and from each other's. */
  public static List<Shard> disjoint(Set<Integer> own, Collection<ListedEntry> ledger, long now) {
    Set<Integer> taken = new HashSet<>(own);
    List<Shard> partners = new ArrayList<>();
    for (Shard other : alive(ledger, now)) {
      if (!own.isEmpty() && Collections.disjoint(taken, other.own)) {
        taken.addAll(other.own);
        partners.add(other);
      }
    }
    return partners;
  }

  /**
   * A share for each of some disjoint jobs, by its name. Each keeps what it has, and together they
   * read every partition once. Every one of the jobs comes to the same result.
   */
  public static Map<String, Share> split(String topic, int count, Collection<Shard> shards) {
    List<Shard> ordered = new ArrayList<>(shards);
    ordered.sort(Comparator.comparing(shard -> Collections.min(shard.own)));
    Set<Integer> free =
        IntStream.range(0, count).boxed().collect(Collectors.toCollection(TreeSet::new));
    ordered.forEach(shard -> free.removeAll(shard.own));
    List<Set<Integer>> parts = new ArrayList<>();
    for (Shard shard : ordered) {
      Set<Integer> part = new TreeSet<>(shard.own);
      shard.held.stream().filter(free::remove).forEach(part::add);
      parts.add(part);
    }
    int jobs = parts.size();
    boolean alternate =
        IntStream.range(0, jobs)
            .allMatch(job -> parts.get(job).stream().allMatch(number -> number % jobs == job));
    List<Integer> rest = new ArrayList<>(free);
    Map<String, Share> shares = new LinkedHashMap<>();
    for (int job = 0; job < jobs; job++) {
      Set<Integer> part = parts.get(job);
      part.addAll(rest.subList(rest.size() * job / jobs, rest.size() * (job + 1) / jobs));
      shares.put(
          ordered.get(job).job,
          alternate ? Share.everyNth(topic, job, jobs) : Share.of(topic, part));
    }
    return shares;
  }
}
