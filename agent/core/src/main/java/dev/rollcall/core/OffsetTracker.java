package dev.rollcall.core;

import dev.rollcall.core.rules.AccountFindings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What became of one topic's offsets, as far as it was observed. Verdicts come from here. */
final class OffsetTracker {
  /** An entry must fit a ZooKeeper node, however wide the topic. */
  private static final int MAX_STORED_PARTITIONS = 1_000;

  /** A compacted backlog has a jump in every poll. Beyond these, the narrowest counts as a gap. */
  private static final int MAX_OPEN_JUMPS = 8;

  final AccountRecording recording = new AccountRecording();
  final LastFailures lastFailures;

  private final TopicState topic;
  private final Map<OffsetOutcome, SortedMap<Integer, Ranges>> fates =
      new EnumMap<>(OffsetOutcome.class);

  /** Where a repeat is the agent's doing. The job's own retries are its own business. */
  private final Set<Integer> startedByAgent = new HashSet<>();

  private final Map<Integer, Ranges> repeatedByAgent = new TreeMap<>();

  /** Jumps that only an answer from a later step can judge. */
  private final Map<Integer, List<OffsetRange>> jumps = new TreeMap<>();

  private long jumpedStep;
  private boolean hasGaps;

  /** Expired offsets whose ranges had to be forgotten. */
  private long expiredUnlisted;

  private Map<Integer, Ranges> toldSkipped = Collections.emptyMap();
  private boolean hasNews;
  private @Nullable Map<OffsetOutcome, SortedMap<Integer, Ranges>> stored;

  OffsetTracker(TopicState topic) {
    this.topic = topic;
    this.lastFailures = new LastFailures(topic);
  }

  Ranges of(OffsetOutcome outcome, int number) {
    return all(outcome).getOrDefault(number, Ranges.NONE);
  }

  void processed(int number, OffsetRange range) {
    recording.processed(number, range);
    processedByAnyone(number, range);
  }

  private void processedByAnyone(int number, OffsetRange range) {
    of(OffsetOutcome.PROCESSED, number)
        .within(range)
        .list()
        .forEach(again -> repeated(number, again));
    put(OffsetOutcome.PROCESSED, number, of(OffsetOutcome.PROCESSED, number).plus(range).newest());
    put(OffsetOutcome.SKIPPED, number, of(OffsetOutcome.SKIPPED, number).minus(range));
  }

  /** What an earlier try has processed is not lost by this one. */
  void skipped(int number, OffsetRange range) {
    Ranges lost =
        Ranges.NONE
            .plus(range)
            .minus(of(OffsetOutcome.PROCESSED, number))
            .minus(of(OffsetOutcome.EXPIRED, number));
    lost.list()
        .forEach(
            some ->
                put(
                    OffsetOutcome.SKIPPED,
                    number,
                    of(OffsetOutcome.SKIPPED, number).plus(some).joined()));
  }

  void expired(int number, OffsetRange range) {
    Ranges all = of(OffsetOutcome.EXPIRED, number).plus(range);
    expiredUnlisted += all.size() - all.newest().size();
    hasNews |= all.list().size() > of(OffsetOutcome.EXPIRED, number).list().size();
    put(OffsetOutcome.EXPIRED, number, all.newest());
    put(OffsetOutcome.SKIPPED, number, of(OffsetOutcome.SKIPPED, number).minus(range));
  }

  /** With those of earlier runs. */
  long expiredCount() {
    return expiredUnlisted
        + all(OffsetOutcome.EXPIRED).values().stream().mapToLong(Ranges::size).sum();
  }

  /** Whether offsets were lost or made good since the last call, which a kill must not hide. */
  boolean takeNews() {
    boolean had = hasNews;
    hasNews = false;
    return had;
  }

  void startedByAgent(int number) {
    startedByAgent.add(number);
  }

  void revoked(Set<Integer> numbers) {
    startedByAgent.removeAll(numbers);
  }

  /** A finding has named these as repeats beforehand. */
  void sentBack(int number, OffsetRange range) {
    put(OffsetOutcome.PROCESSED, number, of(OffsetOutcome.PROCESSED, number).minus(range));
    put(OffsetOutcome.REPEATED, number, of(OffsetOutcome.REPEATED, number).plus(range).newest());
  }

  /** Takes on what a sibling processed of a partition that it has handed over. */
  void takeOver(int number, OffsetTracker holder) {
    startedByAgent(number);
    holder
        .of(OffsetOutcome.PROCESSED, number)
        .list()
        .forEach(range -> processedByAnyone(number, range));
  }

  void read(int number, HeldPartition partition, ConsumedRange consumed) {
    OffsetRange range = consumed.range;
    if (consumed.sought) {
      startedByAgent.remove(number);
    } else if (partition.expectedStart != null) {
      jumped(number, new OffsetRange(partition.expectedStart, range.from()));
    } else if (partition.enteredAt == null) {
      partition.enteredAt = range.from();
    }
    partition.expectedStart = null;
    partition.position = range.until();
    partition.passed = range.until();
    OffsetRange jump =
        consumed.jump == null ? new OffsetRange(range.until(), range.until()) : consumed.jump;
    processed(number, new OffsetRange(range.from(), jump.from()));
    processed(number, new OffsetRange(jump.until(), range.until()));
    jumped(number, jump);
  }

  /** The partition starts here, unless the client finds that outside the log. */
  void startsAt(int number, HeldPartition partition, long offset) {
    partition.startedAt = offset;
    partition.passed = Math.max(partition.passed, topic.reader.spec.recovered ? 0 : offset);
    if (partition.choice == null) {
      expect(number, partition, offset);
    }
  }

  /** A first stretch that begins beyond this offset has jumped. */
  void expect(int number, HeldPartition partition, long offset) {
    if (partition.enteredAt != null) {
      jumped(number, new OffsetRange(offset, partition.enteredAt));
    } else {
      partition.expectedStart = offset;
    }
  }

  /** Whether all of it is processed, or has been told of as expired. */
  boolean covers(int number, OffsetRange range) {
    return Ranges.NONE
        .plus(range)
        .minus(of(OffsetOutcome.PROCESSED, number))
        .minus(of(OffsetOutcome.EXPIRED, number))
        .isEmpty();
  }

  boolean hasOpenJumpBefore(int number, long offset) {
    return jumps.getOrDefault(number, Collections.emptyList()).stream()
        .anyMatch(jump -> jump.from() < offset);
  }

  void needJumpsJudged(Decision decision) {
    decision.needAnswer(jumpedStep, false);
  }

  /** What was processed counts only if the job goes on from there, and does not start over. */
  void recall(LedgerEntry entry, boolean goesOn) {
    if (goesOn) {
      startedByAgent.addAll(entry.added().keySet());
      // A store that has taken one over may still be behind what was processed.
      startedByAgent.addAll(entry.catchingUp());
    }
    Map<Integer, Ranges> processed = entry.ranges(OffsetOutcome.PROCESSED);
    Map<Integer, Ranges> skipped = entry.ranges(OffsetOutcome.SKIPPED);
    recording.recalled(processed);
    processed.forEach(
        (number, ranges) -> {
          // Beside a skipped range, it also shows that the job went on past that.
          if (goesOn || skipped.containsKey(number)) {
            ranges.list().forEach(range -> processedByAnyone(number, range));
          }
        });
    for (OffsetOutcome outcome : EnumSet.of(OffsetOutcome.EXPIRED, OffsetOutcome.REPEATED)) {
      entry
          .ranges(outcome)
          .forEach(
              (number, ranges) -> put(outcome, number, of(outcome, number).plus(ranges).newest()));
    }
    lastFailures.recall(entry);
  }

  /** In a topic that has shown no gap, a jump is more likely a reset. */
  void closed() {
    if (!jumps.isEmpty() && !hasGaps) {
      topic.reader.findings.set(topic.scope("jumps"), AccountFindings.unjudged(topic.name, jumps));
    }
  }

  void forget() {
    fates.clear();
    recording.recreated(topic.reader.core.now);
    jumps.clear();
    lastFailures.forget();
    stored = null;
  }

  /** Mere progress is stored only this often, which spares the ledger a write for each batch. */
  void storeProgress() {
    stored = null;
  }

  Map<OffsetOutcome, SortedMap<Integer, Ranges>> forLedger() {
    if (stored == null) {
      stored = new EnumMap<>(OffsetOutcome.class);
      for (Map.Entry<OffsetOutcome, SortedMap<Integer, Ranges>> outcome : fates.entrySet()) {
        SortedMap<Integer, Ranges> some = new TreeMap<>();
        outcome.getValue().entrySet().stream()
            .limit(MAX_STORED_PARTITIONS)
            .forEach(each -> some.put(each.getKey(), each.getValue()));
        // A group's members write one entry, and would bring back what another has read since.
        boolean alone = topic.readerType().readsInBatches() || !topic.readerType().subscribes();
        if (!some.isEmpty() && (alone || outcome.getKey() == OffsetOutcome.EXPIRED)) {
          stored.put(outcome.getKey(), some);
        }
      }
    }
    return stored;
  }

  void decide(Decision decision, TopicInfo known) {
    judgeJumps(decision, known);
    lastFailures.decide();
    for (int number : new ArrayList<>(all(OffsetOutcome.SKIPPED).keySet())) {
      Bounds log = known.bounds.get(number);
      for (OffsetRange gone :
          of(OffsetOutcome.SKIPPED, number)
              .within(new OffsetRange(0, log == null ? 0 : log.start()))
              .list()) {
        topic.changes.expired(number, gone, known);
      }
      if (topic.held.containsKey(number) && !of(OffsetOutcome.SKIPPED, number).isEmpty()) {
        decision.unfinished = true;
        topic.reader.findings.clear(Verdict.OK);
      }
    }
    Map<Integer, Ranges> passed = skippedBehind();
    hasNews |= !passed.equals(toldSkipped);
    toldSkipped = passed;
    topic.reader.findings.set(
        topic.scope("skipped"),
        passed.isEmpty() ? null : AccountFindings.skipped(topic.name, passed));
    if (!repeatedByAgent.isEmpty()) {
      topic.reader.findings.announce(AccountFindings.repeated(topic.name, repeatedByAgent));
    }
  }

  /** What lies ahead of the reader is about to be read after all. */
  Map<Integer, Ranges> skippedBehind() {
    Map<Integer, Ranges> behind = new TreeMap<>(all(OffsetOutcome.SKIPPED));
    long unheld = topic.readerType().subscribes() ? Long.MAX_VALUE : 0;
    behind.replaceAll(
        (number, skipped) -> {
          HeldPartition partition = topic.held.get(number);
          return skipped.within(new OffsetRange(0, partition == null ? unheld : partition.passed));
        });
    behind.values().removeIf(Ranges::isEmpty);
    return behind;
  }

  /** A client is reset only from outside the log, so a jump from inside it passed no record. */
  private void judgeJumps(Decision decision, TopicInfo known) {
    for (int number :
        known.step >= jumpedStep
            ? new ArrayList<>(jumps.keySet())
            : Collections.<Integer>emptyList()) {
      Bounds log = known.bounds.get(number);
      if (log != null) {
        Objects.requireNonNull(jumps.remove(number))
            .forEach(jump -> judge(number, jump, log, known));
      }
    }
    if (!jumps.isEmpty() && !hasGaps) {
      topic.reader.findings.clear(Verdict.OK);
      needJumpsJudged(decision);
    }
  }

  private void judge(int number, OffsetRange jump, Bounds log, TopicInfo known) {
    if (jump.from() >= log.start()) {
      hasGaps = true;
      processed(number, jump);
      return;
    }
    topic.changes.expired(
        number, new OffsetRange(jump.from(), Math.min(jump.until(), log.start())), known);
    OffsetRange rest = new OffsetRange(log.start(), jump.until());
    if (topic.reader.spec.resetSkips) {
      skipped(number, rest);
    } else {
      processed(number, rest);
    }
  }

  private void jumped(int number, OffsetRange jump) {
    boolean marker = hasGaps && jump.size() == 1;
    if (marker || jump.size() == 0) {
      processed(number, jump);
      return;
    }
    List<OffsetRange> open = jumps.computeIfAbsent(number, any -> new ArrayList<>());
    open.add(jump);
    jumpedStep = topic.reader.core.step;
    if (open.size() > MAX_OPEN_JUMPS) {
      open.sort(Comparator.comparingLong(OffsetRange::size));
      processed(number, open.remove(0));
    }
  }

  private void repeated(int number, OffsetRange range) {
    put(OffsetOutcome.REPEATED, number, of(OffsetOutcome.REPEATED, number).plus(range).newest());
    if (startedByAgent.contains(number)) {
      repeatedByAgent.put(
          number, repeatedByAgent.getOrDefault(number, Ranges.NONE).plus(range).joined());
    }
  }

  private void put(OffsetOutcome outcome, int number, Ranges ranges) {
    Ranges before =
        ranges.isEmpty() ? all(outcome).remove(number) : all(outcome).put(number, ranges);
    boolean changed = !ranges.equals(before == null ? Ranges.NONE : before);
    if (changed
        && (outcome == OffsetOutcome.SKIPPED
            || outcome == OffsetOutcome.EXPIRED
            || startedByAgent.contains(number)
            || !all(OffsetOutcome.SKIPPED).isEmpty())) {
      stored = null;
    }
  }

  SortedMap<Integer, Ranges> all(OffsetOutcome outcome) {
    return fates.computeIfAbsent(outcome, any -> new TreeMap<>());
  }
}
