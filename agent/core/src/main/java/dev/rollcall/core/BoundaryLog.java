package dev.rollcall.core;

import dev.rollcall.core.rules.Resumption;
import dev.rollcall.core.rules.StartOffset;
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
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Records a stream's boundaries on one topic, and finds where its added partitions go on. */
@RequiredArgsConstructor
final class BoundaryLog {
  private final TopicState topic;

  @Getter private Boundaries recorded = Boundaries.NONE;
  @Getter private Resumption resumption = Resumption.NONE;

  /** How far each added partition is processed, with no failed batch before that. */
  private final Map<Integer, Long> processed = new TreeMap<>();

  /** The job's own offsets after the last batch that succeeded, and the last that was submitted. */
  private @Nullable Map<Integer, Long> ownSucceeded;

  private @Nullable Map<Integer, Long> ownSubmitted;

  /** The last batch that has moved the job's own offsets, until it has succeeded. */
  private @Nullable Boundary pending;

  /** A run that only reports the added partitions leaves the boundaries as it found them. */
  private boolean readsAdded;

  private boolean startRecorded;
  private boolean recreated;

  void recall(LedgerEntry entry) {
    if (!isKept()) {
      return;
    }
    Set<Integer> outside = new HashSet<>(entry.own().keySet());
    outside.removeIf(number -> !topic.reader.core.settings.rulesOut(topic.name, number));
    recorded = entry.boundaries().without(outside);
    if (!topic.reader.spec.recovered) {
      resumption = Resumption.of(recorded, ownStarts());
      processed.putAll(resumption.offsets());
    }
  }

  /** The agent has added these partitions. */
  void added(Map<Integer, StartOffset> starts) {
    if (!isKept()) {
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
    begin();
  }

  void submitted(Map<Integer, OffsetRange> ranges) {
    if (!isKept()) {
      return;
    }
    Boundary end = endOf(ranges, ownSubmitted);
    if (!end.own().equals(orStarts(ownSubmitted))) {
      pending = end;
    }
    ownSubmitted = end.own();
    if (!end.added().isEmpty()) {
      begin();
    }
  }

  /** It is resumable if every output saw it, and no batch before it has failed. */
  void succeeded(Map<Integer, OffsetRange> ranges, boolean resumable) {
    if (!isKept()) {
      return;
    }
    Boundary end = endOf(ranges, ownSucceeded);
    boolean movedOwn = !end.own().equals(orStarts(ownSucceeded));
    ownSucceeded = end.own();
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

  void closed() {
    if (readsAdded || (!isKept() && !topic.progress.added().isEmpty())) {
      recorded = recorded.withEnded(true);
    } else if (startRecorded && topic.progress.added().isEmpty() && isKept()) {
      recordOwn();
    }
  }

  /** The job's share leaves these out. */
  void giveUp(Set<Integer> partitions) {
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
  void nothingAdded() {
    if (readsAdded || (!startRecorded && isKept() && !topic.ledger.isOpenQuestion())) {
      startRecorded = true;
      forgetAdded();
      recordOwn();
    }
  }

  /** The topic was re-created, so the job's offsets mean nothing for the rest of this run. */
  void recreated() {
    forgetAdded();
    recorded = Boundaries.NONE;
    recreated = true;
  }

  /** Where the job's store, or its commits, start its own partitions. No offset counts as 0. */
  Map<Integer, Long> ownStarts() {
    Map<Integer, Long> offsets = new TreeMap<>();
    topic.held.forEach(
        (number, partition) -> {
          Long start = partition.choice != null ? partition.choice : partition.firstCommit;
          if (!topic.progress.isAdded(number)) {
            offsets.put(number, start == null ? 0 : Math.max(0, start));
          }
        });
    return offsets;
  }

  private void forgetAdded() {
    readsAdded = false;
    resumption = Resumption.NONE;
    processed.clear();
    recorded = Boundaries.NONE.withSucceeded(recorded.succeeded());
  }

  private boolean isKept() {
    return topic.readerType().resumesFromLedger() && !recreated;
  }

  private void begin() {
    if (!readsAdded) {
      readsAdded = true;
      recorded = recorded.withEnded(false);
      recordOwn();
    }
    recordPending();
  }

  private void recordOwn() {
    // A checkpoint's offsets lie beyond the batches that it has yet to redo.
    if (ownSucceeded != null || !topic.reader.spec.recovered) {
      recorded = recorded.plus(new Boundary(orStarts(ownSucceeded), processed));
    }
  }

  private void recordPending() {
    recorded = recorded.withSubmitted(pending == null ? null : pending.cappedAt(processed));
  }

  private Map<Integer, Long> orStarts(@Nullable Map<Integer, Long> own) {
    return own == null ? ownStarts() : own;
  }

  private Boundary endOf(Map<Integer, OffsetRange> ranges, @Nullable Map<Integer, Long> before) {
    Map<Integer, Long> own = ownStarts();
    if (before != null) {
      own.replaceAll(before::getOrDefault);
    }
    Map<Integer, Long> added = new HashMap<>();
    ranges.forEach(
        (number, range) -> {
          own.replace(number, range.until());
          if (topic.progress.isAdded(number) && topic.held.containsKey(number)) {
            added.put(number, range.until());
          }
        });
    return new Boundary(own, added);
  }
}
