package dev.rollcall.model.account;

import dev.rollcall.model.LogCut;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Position;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * What became of one partition's offsets in all runs of a job. Each offset that the job has come
 * past is one of processed, accepted, expired, skipped and unknown, and the first of these that
 * fits.
 */
public final class PartitionAccount {
  static final int MAX_RANGES = 256;
  static final int MAX_SOURCES = 4;

  @Getter private Ranges processed = Ranges.NONE;
  @Getter private Ranges repeated = Ranges.NONE;

  /** Whether the oldest ranges were forgotten, and so count as unknown. */
  @Getter private boolean isCut;

  private Ranges accepted = Ranges.NONE;
  private Ranges expired = Ranges.NONE;
  private Ranges skipped = Ranges.NONE;
  private Ranges failed = Ranges.NONE;
  private Ranges doubted = Ranges.NONE;
  private Ranges explained = Ranges.NONE;
  private final Stops stops = new Stops();

  /** The newest last. */
  private final List<LogCut> cuts = new ArrayList<>(0);

  private final BooleanSupplier keepsOffsets;

  /** The lowest offset that a stream was recorded to start it at. */
  @Getter private long firstStart = Long.MAX_VALUE;

  private long logStart;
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

  PartitionAccount(BooleanSupplier keepsOffsets) {
    this.keepsOffsets = keepsOffsets;
  }

  public Ranges accepted() {
    return accepted.minus(processed).within(new OffsetRange(0, reached()));
  }

  public Ranges expired() {
    return expired
        .minus(processed)
        .minus(accepted)
        .plus(gaps().skipped.within(new OffsetRange(0, logStart)));
  }

  public Ranges skipped() {
    return namedAsSkipped().plus(gaps().skipped.minus(new OffsetRange(0, logStart)));
  }

  /** The unknown offsets since the first recorded start that may be missing. */
  public Ranges unexplained() {
    return gaps().unexplained.plus(doubts());
  }

  /** The offsets that its log was cut back to. */
  public List<Long> cutBackTo() {
    return cuts.stream().map(LogCut::offset).distinct().collect(Collectors.toList());
  }

  /** Adds all that it was told, so that the rows give the same account. */
  public void addTo(HistorySnapshot snapshot, long number) {
    addRows(snapshot.processedEarlier, number, processed);
    addRows(snapshot.accepted, number, accepted);
    addRows(snapshot.expired, number, expired);
    addRows(snapshot.skipped, number, skipped);
    addRows(snapshot.failed, number, failed);
    addRows(snapshot.doubted, number, doubted);
    addRows(snapshot.explained, number, explained);
    addRows(snapshot.repeated, number, repeated);
    snapshot.passed.add(Arrays.asList(number, passed));
    if (firstStart < Long.MAX_VALUE) {
      snapshot.started.add(Arrays.asList(number, firstStart));
    }
    cuts.forEach(cut -> snapshot.cuts.add(Arrays.asList(number, cut.offset(), cut.foundAt())));
    stops.addTo(snapshot, number);
  }

  public Ranges unknown() {
    return Ranges.NONE
        .plus(new OffsetRange(0, reached()))
        .minus(processed)
        .minus(accepted)
        .minus(expired())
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
    logStart = Math.max(logStart, record.start == null ? 0 : record.start);
    // A log that was not cut only grows, whatever the clocks say.
    if (record.end != null && (cuts.isEmpty() ? end == null || record.end > end : time >= seenAt)) {
      seenAt = time;
      end = record.end;
    }
  }

  void processedBy(Source source, Ranges ranges) {
    if (ranges.isEmpty()) {
      return;
    }
    started(ranges.list().get(0).from());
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
    doubted = doubted.minus(ranges);
    stops.forget(processed);
  }

  void addAccepted(Ranges ranges) {
    accepted = bounded(accepted.plus(ranges));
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
    doubted = bounded(doubted.plus(ranges.minus(processed)));
  }

  void addRepeated(Ranges ranges) {
    repeated = bounded(repeated.plus(ranges));
  }

  void addExplained(Ranges ranges) {
    explained = bounded(explained.plus(ranges));
    stops.forget(explained);
  }

  void started(long offset) {
    firstStart = Math.min(firstStart, offset);
    passed(offset);
  }

  void startedAtEnd(long offset, boolean byChoice) {
    stops.startedAtEnd(offset, byChoice);
  }

  void stopped(Source source, long time, Position position) {
    if (!processed.contains(position.offset())) {
      stops.add(source, time, position);
    }
  }

  /** Forgets what it was told of the offsets that are other records now. */
  void cut(LogCut cut) {
    if (cuts.contains(cut)) {
      return;
    }
    cuts.add(cut);
    cuts.subList(0, Math.max(0, cuts.size() - MAX_RANGES)).clear();
    OffsetRange kept = new OffsetRange(0, cut.offset());
    processed = processed.within(kept);
    repeated = repeated.within(kept);
    accepted = accepted.within(kept);
    skipped = skipped.within(kept);
    failed = failed.within(kept);
    doubted = doubted.within(kept);
    explained = explained.within(kept);
    firstHand = firstHand.within(kept);
    sources.replaceAll((source, ranges) -> ranges.within(kept));
    stops.cut(cut.offset());
    passed = Math.min(passed, cut.offset());
    end = end == null ? null : Long.valueOf(Math.min(end, cut.offset()));
    seenAt = Long.MIN_VALUE;
  }

  /** Up to where a state of this time is about today's log, if it does not know of a later cut. */
  long validUntil(long time, List<LogCut> known) {
    return cuts.stream()
        .filter(cut -> time < cut.foundAt() && !known.contains(cut))
        .mapToLong(LogCut::offset)
        .min()
        .orElse(Long.MAX_VALUE);
  }

  void passed(long offset) {
    passed = Math.max(passed, offset);
  }

  /** A batch that failed, or a log that was cut, counts once the job has gone on behind it. */
  private Ranges namedAsSkipped() {
    Ranges gonePast = failed.minus(doubted).within(new OffsetRange(0, reached()));
    return skipped.plus(gonePast).minus(processed).minus(expired).minus(explained).minus(accepted);
  }

  private Ranges doubts() {
    return doubted
        .minus(processed)
        .minus(expired)
        .minus(explained)
        .minus(accepted)
        .minus(namedAsSkipped());
  }

  /**
   * What no stream has told of, between the first recorded start and the last recorded position.
   */
  private Stops.Verdict gaps() {
    Ranges holes =
        Ranges.NONE
            .plus(new OffsetRange(Math.min(firstStart, reached()), reached()))
            .minus(processed)
            .minus(expired)
            .minus(explained)
            .minus(accepted)
            .minus(namedAsSkipped())
            .minus(doubted);
    return stops.judge(holes, processed, keepsOffsets.getAsBoolean());
  }

  private static void addRows(List<List<Long>> rows, long number, Ranges ranges) {
    ranges.list().forEach(range -> rows.add(Arrays.asList(number, range.from(), range.until())));
  }

  /** The last recorded position. */
  public long reached() {
    return Math.max(
        Math.max(passed, processed.until()), Math.max(expired.until(), skipped.until()));
  }

  private Ranges bounded(Ranges ranges) {
    isCut |= ranges.list().size() > MAX_RANGES;
    return ranges.newest(MAX_RANGES);
  }
}
