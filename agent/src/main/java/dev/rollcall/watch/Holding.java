package dev.rollcall.watch;

import dev.rollcall.rules.PartitionRules;
import dev.rollcall.rules.Style;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a reader holds of one topic. */
final class Holding {
  /** The job's own partitions. */
  final Set<Integer> own = new TreeSet<>();

  /** The partitions that the agent gave it. */
  final Set<Integer> added = new TreeSet<>();

  /** Own partitions whose starting point has not been judged yet. */
  final Set<Integer> unsettled = new TreeSet<>();

  /** Where the job itself started its partitions; negative for "the start" and "the end". */
  final Map<Integer, Long> offsets = new TreeMap<>();

  Set<Integer> held() {
    Set<Integer> held = new TreeSet<>(own);
    held.addAll(added);
    return held;
  }

  /** The unsettled partitions that are new to the job, and that it has no offset for. */
  Set<Integer> newWithoutOffset(Style style, int seenCount) {
    int firstNew = PartitionRules.firstNew(style, own, offsets.keySet(), seenCount);
    Set<Integer> found = new TreeSet<>(unsettled);
    found.removeIf(partition -> partition < firstNew || offsets.containsKey(partition));
    return found;
  }

  Holding copy() {
    Holding copy = new Holding();
    copy.own.addAll(own);
    copy.added.addAll(added);
    copy.unsettled.addAll(unsettled);
    copy.offsets.putAll(offsets);
    return copy;
  }
}
