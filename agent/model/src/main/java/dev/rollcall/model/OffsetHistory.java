package dev.rollcall.model;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import lombok.Setter;

/** What became of one topic's offsets. It is not changed once it is in a ledger entry. */
@EqualsAndHashCode
public final class OffsetHistory {
  private final Map<OffsetOutcome, TopicRanges> byOutcome = new EnumMap<>(OffsetOutcome.class);

  @Getter private final SortedMap<Integer, Position> positions = new TreeMap<>();

  /** The last one of each partition. */
  @Getter private final SortedMap<Integer, LogCut> cuts = new TreeMap<>();

  @Getter private final SortedMap<Integer, Detours> detours = new TreeMap<>();

  /** Whether the job was ever seen to store or commit offsets. If not, it lives at the end. */
  @Getter @Setter private boolean keepsOffsets;

  /** How often the topic was found to be re-created. Only accounts of one count can be joined. */
  @Getter @Setter private int recreations;

  public OffsetHistory() {
    clear();
  }

  public TopicRanges of(OffsetOutcome outcome) {
    return Objects.requireNonNull(byOutcome.get(outcome));
  }

  public Ranges of(OffsetOutcome outcome, int partition) {
    return of(outcome).of(partition);
  }

  /** The outcomes that some offset has. */
  public Map<OffsetOutcome, TopicRanges> outcomes() {
    Map<OffsetOutcome, TopicRanges> some = new EnumMap<>(byOutcome);
    some.values().removeIf(TopicRanges::isEmpty);
    return some;
  }

  public OffsetHistory put(OffsetOutcome outcome, TopicRanges ranges) {
    byOutcome.put(outcome, ranges);
    return this;
  }

  /** Forgets all offsets. */
  public void clear() {
    for (OffsetOutcome outcome : OffsetOutcome.values()) {
      put(outcome, new TopicRanges());
    }
    positions.clear();
    cuts.clear();
    detours.clear();
  }

  /** Forgets what it holds from the cut on. */
  public void cut(int partition, LogCut cut) {
    OffsetRange kept = new OffsetRange(0, cut.offset());
    byOutcome.values().forEach(ranges -> ranges.put(partition, ranges.of(partition).within(kept)));
    positions.computeIfPresent(partition, (same, position) -> position.cappedAt(cut.offset()));
    cuts.put(partition, cut);
    detours.computeIfPresent(partition, (same, before) -> Detours.NONE.withSerial(before.serial()));
  }

  public OffsetHistory copy() {
    OffsetHistory copy = new OffsetHistory().keepsOffsets(keepsOffsets).recreations(recreations);
    byOutcome.forEach((outcome, ranges) -> copy.put(outcome, ranges.copy()));
    copy.positions.putAll(positions);
    copy.cuts.putAll(cuts);
    copy.detours.putAll(detours);
    return copy;
  }

  /** The account of two runs together, in whichever order they ran. */
  public OffsetHistory plus(OffsetHistory other) {
    if (recreations != other.recreations) {
      return recreations > other.recreations ? this : other;
    }
    OffsetHistory sum = withCutsOf(other);
    OffsetHistory more = other.withCutsOf(this);
    sum.addRangesOf(more);
    more.positions.forEach(
        (partition, position) -> sum.positions.merge(partition, position, Position::furthest));
    return sum;
  }

  /**
   * This account, after one of its readers has changed its own from one state to the next. That
   * reader speaks for where it stands, and for what lies ahead of it.
   */
  public OffsetHistory withChange(OffsetHistory before, OffsetHistory after) {
    if (recreations != after.recreations) {
      return plus(after);
    }
    OffsetHistory changed = withCutsOf(after);
    after.positions.forEach(
        (partition, position) -> {
          if (!position.equals(before.positions.get(partition))) {
            changed.positions.put(partition, position);
            TopicRanges processed = changed.of(OffsetOutcome.PROCESSED);
            processed.put(
                partition, processed.of(partition).within(new OffsetRange(0, position.offset())));
          }
          OffsetRange ahead = new OffsetRange(position.offset(), Long.MAX_VALUE);
          changed.byOutcome.forEach(
              (outcome, ranges) -> {
                // A replay ends a skip behind the reader.
                Ranges own =
                    outcome == OffsetOutcome.SKIPPED
                        ? before.of(outcome, partition)
                        : before.of(outcome, partition).within(ahead);
                Ranges dropped = own.minus(after.of(outcome, partition));
                ranges.put(partition, ranges.of(partition).minus(dropped));
              });
        });
    changed.addRangesOf(after.withCutsOf(this));
    return changed;
  }

  /** Takes what is known better out of the outcomes that leave an offset open, and bounds them. */
  public void settle(int partition) {
    for (OffsetOutcome open : Arrays.asList(OffsetOutcome.SKIPPED, OffsetOutcome.DOUBTED)) {
      Ranges left = of(open, partition);
      if (!left.isEmpty()) {
        of(open).put(partition, left.minus(accountedFor(partition)).joined());
      }
    }
    // A later run has found that one which wrote no ledger may have read them.
    of(OffsetOutcome.SKIPPED)
        .put(
            partition,
            of(OffsetOutcome.SKIPPED, partition).minus(of(OffsetOutcome.DOUBTED, partition)));
    Ranges between = of(OffsetOutcome.BETWEEN_RUNS, partition);
    of(OffsetOutcome.BETWEEN_RUNS)
        .put(partition, between.minus(between.minus(of(OffsetOutcome.SKIPPED, partition))));
    for (OffsetOutcome known :
        EnumSet.of(
            OffsetOutcome.PROCESSED,
            OffsetOutcome.EXPIRED,
            OffsetOutcome.REPEATED,
            OffsetOutcome.EXPLAINED,
            OffsetOutcome.ACCEPTED,
            OffsetOutcome.REPLAYED)) {
      of(known).put(partition, of(known, partition).newest());
    }
  }

  @Override
  public String toString() {
    return outcomes() + (positions.isEmpty() ? "" : " at " + positions);
  }

  private Ranges accountedFor(int partition) {
    return of(OffsetOutcome.PROCESSED, partition)
        .plus(of(OffsetOutcome.EXPIRED, partition))
        .plus(of(OffsetOutcome.EXPLAINED, partition))
        .plus(of(OffsetOutcome.ACCEPTED, partition));
  }

  private OffsetHistory withCutsOf(OffsetHistory other) {
    OffsetHistory copy = copy();
    other.cuts.forEach(
        (partition, cut) -> {
          LogCut own = cuts.get(partition);
          if (own == null || own.foundAt() < cut.foundAt()) {
            copy.cut(partition, cut);
          }
        });
    return copy;
  }

  private void addRangesOf(OffsetHistory other) {
    keepsOffsets |= other.keepsOffsets;
    other.detours.forEach((partition, theirs) -> detours.merge(partition, theirs, Detours::later));
    Set<Integer> touched = new HashSet<>();
    other.byOutcome.forEach(
        (outcome, more) -> {
          more.forEach(
              (partition, ranges) ->
                  of(outcome).put(partition, of(outcome, partition).plus(ranges)));
          touched.addAll(more.partitions());
        });
    touched.forEach(this::settle);
  }
}
