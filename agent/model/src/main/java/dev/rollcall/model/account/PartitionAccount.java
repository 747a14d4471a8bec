package dev.rollcall.model.account;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import java.util.LinkedHashMap;
import java.util.Map;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * What became of one partition's offsets in all runs of a job. Each offset that the job has come
 * past is one of processed, expired, skipped and unknown, and the first of these that fits.
 */
public final class PartitionAccount {
  static final int MAX_RANGES = 256;
  static final int MAX_SOURCES = 4;

  @Getter private Ranges processed = Ranges.NONE;
  @Getter private Ranges repeated = Ranges.NONE;

  /** Whether the oldest ranges were forgotten, and so count as unknown. */
  @Getter private boolean isCut;

  private Ranges expired = Ranges.NONE;
  private Ranges skipped = Ranges.NONE;
  private Ranges failed = Ranges.NONE;
  private Ranges doubted = Ranges.NONE;
  private long passed;
  private long seenAt = Long.MIN_VALUE;
  private @Nullable Long end;

  /** What streams told of themselves. An offset that two of them tell of was repeated. */
  private Ranges firstHand = Ranges.NONE;

  private final Map<Source, Ranges> sources = new LinkedHashMap<>(2);

  /** A stream that was made between these times may have been counted, and then forgotten. */
  private long forgottenFrom = Long.MAX_VALUE;

  private long forgottenUntil = Long.MIN_VALUE;
  private long firstProcessorSince = Long.MAX_VALUE;

  /** When the newest streams were made that got it from the agent, and from the job's own list. */
  private long addedSince = Long.MIN_VALUE;

  private long suppliedSince = Long.MIN_VALUE;

  PartitionAccount() {}

  public Ranges expired() {
    return expired.minus(processed);
  }

  /** A batch that failed counts once the job has gone on right behind it. */
  public Ranges skipped() {
    Ranges all = skipped;
    for (OffsetRange range : failed.minus(doubted).list()) {
      if (!processed.within(new OffsetRange(range.until(), range.until() + 1)).isEmpty()) {
        all = all.plus(range);
      }
    }
    return all.minus(processed).minus(expired);
  }

  public Ranges unknown() {
    return Ranges.NONE
        .plus(new OffsetRange(0, reached()))
        .minus(processed)
        .minus(expired)
        .minus(skipped());
  }

  /** What the job had not come to at the last look at the log. */
  public Ranges waiting() {
    return end == null ? Ranges.NONE : Ranges.NONE.plus(new OffsetRange(reached(), end));
  }

  /** Whether a stream that was made before this time has processed any of it. */
  public boolean wasProcessedBefore(long since) {
    return firstProcessorSince < since;
  }

  /** Whether the agent has added it, and no start since has shown that the job supplies it. */
  public boolean isKeptByCheckpoint() {
    return addedSince > suppliedSince;
  }

  void seen(long time, PartitionSnapshot record, HistorySnapshot account) {
    if (record.reading == Reading.ADDED) {
      addedSince = Math.max(addedSince, account.since);
    } else if (record.reading == Reading.OWN && !account.recovered) {
      suppliedSince = Math.max(suppliedSince, account.since);
    }
    if (record.end != null && time >= seenAt) {
      seenAt = time;
      end = record.end;
    }
  }

  void processedBy(Source source, Ranges ranges) {
    Ranges before = sources.remove(source);
    if (before == null) {
      boolean maybeCounted = source.since >= forgottenFrom && source.since <= forgottenUntil;
      before = maybeCounted ? firstHand : Ranges.NONE;
    }
    Ranges fresh = ranges.minus(before);
    addRepeated(fresh.minus(fresh.minus(firstHand)));
    firstHand = bounded(firstHand.plus(ranges));
    addProcessed(ranges);
    firstProcessorSince = Math.min(firstProcessorSince, source.since);
    sources.put(source, before.plus(ranges).newest(MAX_RANGES));
    if (sources.size() > MAX_SOURCES) {
      Source eldest = sources.keySet().iterator().next();
      sources.remove(eldest);
      forgottenFrom = Math.min(forgottenFrom, eldest.since);
      forgottenUntil = Math.max(forgottenUntil, eldest.since);
    }
  }

  void addProcessed(Ranges ranges) {
    processed = bounded(processed.plus(ranges));
    // At once, or forgetting the processed range would bring these back.
    expired = expired.minus(ranges);
    skipped = skipped.minus(ranges);
    failed = failed.minus(ranges);
  }

  void addExpired(Ranges ranges) {
    expired = bounded(expired.plus(ranges.minus(processed)));
  }

  void addSkipped(Ranges ranges) {
    skipped = bounded(skipped.plus(ranges.minus(processed)));
  }

  void addFailed(Ranges ranges) {
    failed = bounded(failed.plus(ranges.minus(processed)));
  }

  void addDoubted(Ranges ranges) {
    doubted = bounded(doubted.plus(ranges));
  }

  void addRepeated(Ranges ranges) {
    repeated = bounded(repeated.plus(ranges));
  }

  void passed(long offset) {
    passed = Math.max(passed, offset);
  }

  private long reached() {
    return Math.max(
        Math.max(passed, processed.until()), Math.max(expired.until(), skipped.until()));
  }

  private Ranges bounded(Ranges ranges) {
    isCut |= ranges.list().size() > MAX_RANGES;
    return ranges.newest(MAX_RANGES);
  }
}
