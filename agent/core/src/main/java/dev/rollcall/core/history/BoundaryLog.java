package dev.rollcall.core.history;

import dev.rollcall.core.step.LedgerStatus;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetRange;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** Records a stream's boundaries on one topic, and finds where its added partitions go on. */
public final class BoundaryLog {
  @Getter private Boundaries recorded = Boundaries.NONE;
  @Getter private Resumption resumption = Resumption.NONE;

  /** How far each added partition is processed, with no failed batch before that. */
  private final Map<Integer, Long> processed = new TreeMap<>();

  /** Where the batches that succeeded have ended, and those that were submitted. */
  private final Map<Integer, Long> succeededUntil = new HashMap<>();

  private final Map<Integer, Long> submittedUntil = new HashMap<>();

  /** The last batch that has moved the job's own offsets, until it has succeeded. */
  private @Nullable Boundary pending;

  /** A run that only reports the added partitions leaves the boundaries as it found them. */
  private boolean readsAdded;

  private boolean startRecorded;
  private boolean recreated;

  /** Where the job's store, or its commits, start its own partitions. No offset counts as 0. */
  public static Map<Integer, Long> ownStarts(TopicView topic) {
    Map<Integer, Long> offsets = new TreeMap<>();
    topic
        .held()
        .forEach(
            (number, partition) -> {
              Long start = partition.ownStart();
              if (!topic.progress().isAdded(number)) {
                offsets.put(number, start == null ? 0 : Math.max(0, start));
              }
            });
    return offsets;
  }

  public void recall(TopicView topic, LedgerEntry entry) {
    if (!isKept(topic)) {
      return;
    }
    Set<Integer> outside = new HashSet<>(entry.own().keySet());
    outside.removeIf(number -> !topic.settings().rulesOut(topic.name(), number));
    recorded = entry.boundaries().without(outside);
    if (!topic.spec().isRecovered()) {
      resumption = Resumption.of(recorded, ownStarts(topic));
      processed.putAll(resumption.offsets());
    }
  }

  /** The agent has added these partitions. */
  public void added(TopicView topic, Map<Integer, StartOffset> starts) {
    if (!isKept(topic)) {
      return;
    }
    starts.forEach(
        (number, start) -> {
          if (start.source() == StartOffset.Source.LEDGER
              || start.source() == StartOffset.Source.LOG_END) {
            processed.put(number, start.offset());
          } else {
            processed.remove(number);
          }
        });
    boolean confirmed =
        resumption.match() == Resumption.Match.EQUAL
            || resumption.match() == Resumption.Match.BETWEEN;
    if (confirmed && !Collections.disjoint(starts.keySet(), resumption.offsets().keySet())) {
      recorded = recorded.withStoreDrops(true);
    }
    begin(topic);
  }

  public void submitted(TopicView topic, Map<Integer, OffsetRange> ranges) {
    if (!isKept(topic)) {
      return;
    }
    Map<Integer, Long> before = ownAt(topic, submittedUntil);
    Boundary end = advance(topic, submittedUntil, ranges);
    if (!end.own().equals(before)) {
      pending = end;
    }
    if (!end.added().isEmpty()) {
      begin(topic);
    }
  }

  /** It is resumable if every output saw it, and no batch before it has failed. */
  public void succeeded(TopicView topic, Map<Integer, OffsetRange> ranges, boolean resumable) {
    if (!isKept(topic)) {
      return;
    }
    Map<Integer, Long> before = ownAt(topic, succeededUntil);
    Boundary end = advance(topic, succeededUntil, ranges);
    boolean movedOwn = !end.own().equals(before);
    if (resumable) {
      processed.putAll(end.added());
      pending = pending != null && pending.own().equals(end.own()) && movedOwn ? null : pending;
    }
    if (readsAdded) {
      recorded =
          resumable && movedOwn ? recorded.plus(new Boundary(end.own(), processed)) : recorded;
      recordPending();
    }
  }

  public void closed(TopicView topic) {
    boolean hasAdded = !topic.progress().added().isEmpty();
    if (readsAdded || (!isKept(topic) && hasAdded)) {
      recorded = recorded.withEnded(true);
    } else if (startRecorded && !hasAdded && isKept(topic)) {
      recordOwn(topic);
    }
  }

  /** The job's share leaves these out. */
  public void giveUp(Set<Integer> partitions) {
    if (!partitions.isEmpty()) {
      recorded = recorded.without(partitions);
      pending = pending == null ? null : pending.without(partitions);
      processed.keySet().removeAll(partitions);
    }
  }

  /**
   * The job has no added partition. Its start and its end are recorded all the same, since they
   * tell it from another job with its name that gets one later.
   */
  public void nothingAdded(TopicView topic, LedgerStatus ledger) {
    if (readsAdded || (!startRecorded && isKept(topic) && !ledger.isPending())) {
      startRecorded = true;
      forgetAdded();
      recordOwn(topic);
    }
  }

  /** The topic was re-created, so the job's offsets mean nothing for the rest of this run. */
  public void recreated() {
    forgetAdded();
    recorded = Boundaries.NONE;
    recreated = true;
  }

  private void forgetAdded() {
    readsAdded = false;
    resumption = Resumption.NONE;
    processed.clear();
    recorded = Boundaries.NONE.withSucceeded(recorded.succeeded());
  }

  private boolean isKept(TopicView topic) {
    return topic.type().resumesFromLedger() && !recreated;
  }

  private void begin(TopicView topic) {
    if (!readsAdded) {
      readsAdded = true;
      recorded = recorded.withEnded(false);
      recordOwn(topic);
    }
    recordPending();
  }

  private void recordOwn(TopicView topic) {
    // A checkpoint's offsets lie beyond the batches that it has yet to redo.
    if (!succeededUntil.isEmpty() || !topic.spec().isRecovered()) {
      recorded = recorded.plus(new Boundary(ownAt(topic, succeededUntil), processed));
    }
  }

  private void recordPending() {
    recorded = recorded.withSubmitted(pending == null ? null : pending.cappedAt(processed));
  }

  /** The list is today's, so a partition that the job takes over does not look like progress. */
  private static Map<Integer, Long> ownAt(TopicView topic, Map<Integer, Long> until) {
    Map<Integer, Long> own = ownStarts(topic);
    own.replaceAll(until::getOrDefault);
    return own;
  }

  private static Boundary advance(
      TopicView topic, Map<Integer, Long> until, Map<Integer, OffsetRange> ranges) {
    Map<Integer, Long> added = new HashMap<>();
    ranges.forEach(
        (number, range) -> {
          until.put(number, range.until());
          if (topic.progress().isAdded(number) && topic.held().containsKey(number)) {
            added.put(number, range.until());
          }
        });
    return new Boundary(ownAt(topic, until), added);
  }
}
