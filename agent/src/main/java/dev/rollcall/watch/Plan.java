package dev.rollcall.watch;

import dev.rollcall.model.Partition;
import dev.rollcall.rules.Start;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The changes that one check has decided on. Its findings are told only once it is applied. */
public final class Plan {
  final int version;

  /** The partitions whose starting point this check has judged. */
  final Set<Partition> judged = new HashSet<>();

  /** Whether the reader has left the plans before this one unapplied for a long time. */
  boolean replacesOverdue;

  private final Map<Partition, Start> additions = new TreeMap<>();
  private final Map<Partition, Start> rewinds = new TreeMap<>();
  private final Map<Partition, Start> skips = new TreeMap<>();
  private final List<Runnable> effects = new ArrayList<>();

  Plan(int version) {
    this.version = version;
  }

  /** Partitions to begin reading. */
  public Map<Partition, Start> additions() {
    return additions;
  }

  /** Partitions that the job holds, but would enter at their end. */
  public Map<Partition, Start> rewinds() {
    return rewinds;
  }

  /** Partitions whose offset has expired. One that is past its new start by now stays put. */
  public Map<Partition, Start> skips() {
    return skips;
  }

  /** All of the above. */
  public Map<Partition, Start> starts() {
    Map<Partition, Start> all = new TreeMap<>(additions);
    all.putAll(rewinds);
    all.putAll(skips);
    return all;
  }

  /** The offsets to go to, for a reader that now stands at these positions. */
  public Map<Partition, Long> offsets(Map<Partition, Long> positions) {
    Map<Partition, Long> offsets = new TreeMap<>();
    starts().forEach((partition, start) -> offsets.put(partition, start.offset()));
    skips.forEach(
        (partition, start) -> {
          if (positions.getOrDefault(partition, -1L) > start.offset()) {
            offsets.remove(partition);
          }
        });
    return offsets;
  }

  boolean isEmpty() {
    return additions.isEmpty() && rewinds.isEmpty() && skips.isEmpty();
  }

  void onceApplied(Runnable effect) {
    effects.add(effect);
  }

  void applied() {
    effects.forEach(Runnable::run);
  }
}
