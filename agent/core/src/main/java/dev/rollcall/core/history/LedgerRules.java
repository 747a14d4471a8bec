package dev.rollcall.core.history;

import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.step.TopicView;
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
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decides whether what was remembered still describes this job and this topic. */
public final class LedgerRules {
  private LedgerRules() {}

  /** Why the entry belongs to an earlier topic of this name, or null if it does not. */
  public static @Nullable String whyRecreated(
      LedgerEntry entry, TopicLayout layout, Map<Integer, Bounds> bounds) {
    String id = entry.topicId();
    if (id != null && layout.id() != null && !id.equals(layout.id())) {
      return "the topic was re-created: it has another id";
    }
    if (layout.count() < entry.count()) {
      return "the topic was re-created: it has fewer than " + entry.count() + " partitions";
    }
    Map<Integer, Long> processed = new TreeMap<>(entry.own());
    processed.putAll(entry.added());
    for (Map.Entry<Integer, Long> offset : processed.entrySet()) {
      Bounds now = bounds.get(offset.getKey());
      if (now != null && offset.getValue() > now.end()) {
        String sign = "partition " + offset.getKey() + " ends before offset " + offset.getValue();
        return "the topic was re-created or cut short: " + sign;
      }
    }
    return null;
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
