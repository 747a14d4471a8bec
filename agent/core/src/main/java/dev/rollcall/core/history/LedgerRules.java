package dev.rollcall.core.history;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.findings.Words;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides whether what was remembered still describes this job and this topic. */
public final class LedgerRules {
  private LedgerRules() {}

  /** Why the entry belongs to an earlier topic of this name, or null if nothing shows that. */
  public static @Nullable String whyRecreated(
      LedgerEntry entry, TopicLayout layout, Map<Integer, Bounds> bounds) {
    String id = entry.topicId();
    if (id != null && layout.id() != null) {
      return id.equals(layout.id()) ? null : "the topic was re-created: it has another id";
    }
    Map<Integer, Long> processed = processedIn(entry);
    return areAll(endsBefore(processed, bounds).keySet(), processed.keySet(), layout)
        ? "the topic was re-created: each of its logs ends before what was processed"
        : null;
  }

  /** Why some offset in the entry may be no offset of this log, or null. */
  public static @Nullable String whyContradicted(
      LedgerEntry entry, TopicLayout layout, Map<Integer, Bounds> bounds) {
    String whyRecreated = whyRecreated(entry, layout, bounds);
    if (whyRecreated != null) {
      return whyRecreated;
    }
    if (layout.count() < entry.count()) {
      return "the cluster shows fewer than " + entry.count() + " partitions";
    }
    Set<Integer> cut = cutLogs(entry, bounds).keySet();
    return cut.isEmpty()
        ? null
        : "the topic was re-created or cut short in " + Words.partitions(cut);
  }

  /** The ends of the logs that end before what the entry has as processed. */
  public static Map<Integer, Long> cutLogs(LedgerEntry entry, Map<Integer, Bounds> bounds) {
    return endsBefore(processedIn(entry), bounds);
  }

  /**
   * The entry with no offset to resume these partitions from. Without ids the topic may as well be
   * a new one, so then no partition is resumed.
   */
  static LedgerEntry withoutOffsetsOf(LedgerEntry entry, Set<Integer> cut, TopicLayout layout) {
    if (cut.isEmpty()) {
      return entry;
    }
    SortedMap<Integer, Long> own = new TreeMap<>(entry.own());
    SortedMap<Integer, Long> added = new TreeMap<>(entry.added());
    for (int number : cut) {
      own.replace(number, LedgerEntry.NO_OFFSET);
      added.replace(number, LedgerEntry.NO_OFFSET);
    }
    boolean sameTopic = entry.topicId() != null && layout.id() != null;
    return entry
        .withOwn(own)
        .withAdded(added)
        .withBoundaries(sameTopic ? entry.boundaries().without(cut) : Boundaries.NONE);
  }

  static Map<Integer, Long> endsBefore(Map<Integer, Long> offsets, Map<Integer, Bounds> bounds) {
    Map<Integer, Long> ends = new TreeMap<>();
    offsets.forEach(
        (number, offset) -> {
          Bounds log = bounds.get(number);
          if (log != null && log.end() < offset) {
            ends.put(number, log.end());
          }
        });
    return ends;
  }

  /** Whether the short logs are all that the job has read in, of those that the topic still has. */
  static boolean areAll(Set<Integer> shortLogs, Set<Integer> read, TopicLayout layout) {
    return !shortLogs.isEmpty()
        && read.stream().allMatch(number -> shortLogs.contains(number) || number >= layout.count());
  }

  private static Map<Integer, Long> processedIn(LedgerEntry entry) {
    Map<Integer, Long> processed = new TreeMap<>(entry.own());
    processed.putAll(entry.added());
    entry
        .account()
        .of(OffsetOutcome.PROCESSED)
        .forEach((number, ranges) -> processed.merge(number, ranges.until(), Math::max));
    processed.values().removeIf(offset -> offset <= 0);
    return processed;
  }

  /** Why a job with these offsets does not go on from where the entry left off, or null. */
  public static @Nullable String whyOutdated(
      LedgerEntry entry, Map<Integer, Long> supplied, @Nullable Share share) {
    Map<Integer, Long> before = new TreeMap<>(entry.own());
    before.keySet().removeIf(number -> share != null && !share.contains(number));
    Set<Integer> givenUp = new TreeSet<>(before.keySet());
    givenUp.removeIf(supplied::containsKey);
    if (!givenUp.isEmpty()) {
      return "the job no longer supplies " + Words.partitions(givenUp) + ", as if it was split";
    }
    for (Map.Entry<Integer, Long> each : before.entrySet()) {
      long now = supplied.getOrDefault(each.getKey(), LedgerEntry.NO_OFFSET);
      // To go back for skipped records is to follow a finding's advice.
      Ranges skipped = entry.account().of(OffsetOutcome.SKIPPED, each.getKey());
      if (now != LedgerEntry.NO_OFFSET
          && now < each.getValue()
          && skipped.within(new OffsetRange(now, now + 1)).isEmpty()) {
        return String.format(
            "the job was rewound: it starts partition %s at %s, not at %s",
            each.getKey(), now, each.getValue());
      }
    }
    return null;
  }

  /** A checkpoint redoes its batches, and a job that was rewound means to read again. */
  public static boolean goesOnFrom(
      LedgerEntry entry, TopicView topic, Map<Integer, Long> supplied) {
    Map<Integer, Long> starts = new HashMap<>(supplied);
    if (topic.type().resumesFromLedger() && !topic.spec().resetSkips) {
      starts.putAll(BoundaryLog.ownStarts(topic));
    }
    return !topic.spec().isRecovered()
        && (topic.type().subscribes() || whyOutdated(entry, starts, topic.share()) == null);
  }
}
