package dev.rollcall.rules;

import dev.rollcall.findings.Words;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.TopicLayout;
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

  /** Why the entry belongs to the job as it was before, or null if it does not. */
  public static @Nullable String whyOutdated(LedgerEntry entry, Map<Integer, Long> supplied) {
    Set<Integer> givenUp = new TreeSet<>(entry.own().keySet());
    givenUp.removeIf(supplied::containsKey);
    if (!givenUp.isEmpty()) {
      return "the job no longer supplies " + Words.partitions(givenUp) + ", as if it was split";
    }
    for (Map.Entry<Integer, Long> before : entry.own().entrySet()) {
      long now = supplied.getOrDefault(before.getKey(), LedgerEntry.NO_OFFSET);
      if (now != LedgerEntry.NO_OFFSET && now < before.getValue()) {
        return String.format(
            "the job was rewound: it starts partition %s at %s, not at %s",
            before.getKey(), now, before.getValue());
      }
    }
    return null;
  }
}
