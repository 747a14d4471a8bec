package dev.rollcall.cli.history;

import dev.rollcall.store.findings.Moment;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Duration;
import java.util.Map;
import lombok.RequiredArgsConstructor;

/** Which stream of a job came after which. Clocks decide only where nothing contradicts them. */
@RequiredArgsConstructor
final class StreamOrder {
  /** More than any two time zones. Beyond it, a shorter log is sooner a re-created topic. */
  private static final Duration WORST_SKEW = Duration.ofHours(27);

  private final Map<String, Moment> lastOfRun;

  /** Whether the one began after the other was last heard of. In doubt, neither follows. */
  boolean follows(StreamStatus one, StreamStatus other) {
    if (one.run.equals(other.run)) {
      return followsByClock(one, other);
    }
    if (one.firstMoment().isSurelyAfter(lastSign(other))) {
      return true;
    }
    if (lastSign(other).isSurelyAfter(one.firstMoment())
        || other.firstMoment().isSurelyAfter(lastSign(one))) {
      return false;
    }
    if (followsByClock(one, other)) {
      Growth growth = new Growth(other, one);
      boolean doubted = growth.shrank || (liesBelow(other, one) && !growth.grew);
      return !doubted || (!growth.isOfOneTopicId && isFarApart(other, one));
    }
    if (followsByClock(other, one)) {
      Growth growth = new Growth(other, one);
      boolean confirmed =
          growth.isOfOneTopicId || (liesBelow(one, other) && !isFarApart(one, other));
      return growth.grew && !growth.shrank && confirmed;
    }
    return false;
  }

  /** A stream that never ended lived at least as long as its JVM was heard of. */
  Moment lastSign(StreamStatus stream) {
    return stream.hasEnded()
        ? stream.lastMoment()
        : lastOfRun.getOrDefault(stream.run, stream.lastMoment());
  }

  private boolean followsByClock(StreamStatus later, StreamStatus earlier) {
    return later.first.isAfter(lastSign(earlier).time);
  }

  private static boolean isFarApart(StreamStatus earlier, StreamStatus later) {
    return later.first.isAfter(earlier.last.plus(WORST_SKEW));
  }

  /** Lines that were sorted or reversed tell nothing. */
  private boolean liesBelow(StreamStatus lower, StreamStatus upper) {
    return lower.firstMoment().isBelow(lastSign(upper))
        && lower.lastMoment().isBelow(lower.firstMoment())
        && upper.lastMoment().isBelow(upper.firstMoment());
  }
}
