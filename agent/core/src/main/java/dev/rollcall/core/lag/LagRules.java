package dev.rollcall.core.lag;

import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Retention;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Turns one topic's offsets into times. The {@code firsts} are what a look at each partition's
 * oldest unread record has shown; a partition that was not looked at has none.
 */
public final class LagRules {
  public static final String NO_TIMESTAMPS =
      "The records have no timestamps, so their age and expiry are not known.";
  static final String NOT_SEEN = "The records' timestamps could not be read.";
  static final String NO_RETENTION =
      "The topic's retention could not be learned, so their expiry is not known.";

  private LagRules() {}

  /** Whether a record waits, as far as is known. Offsets that hold only markers do not count. */
  public static boolean waits(PartitionState state, @Nullable LogSample first) {
    return state.waiting() > 0
        && (first == null || first.firstRecord().orElse(-1) < state.bounds().end());
  }

  /** Whether the look met a record, and that had no timestamp. */
  public static boolean lacksTimestamp(LogSample first) {
    return first.bytes().isPresent() && !first.firstTimestamp().isPresent();
  }

  public static LagSnapshot measure(
      Collection<PartitionState> states, Map<Partition, LogSample> firsts, Retention retention) {
    LagSnapshot lag = new LagSnapshot();
    long records = 0;
    long oldest = Long.MAX_VALUE;

    for (PartitionState state : states) {
      LogSample first = firsts.getOrDefault(state.partition(), LogSample.UNKNOWN);
      OptionalLong written = first.firstTimestamp();

      if (waits(state, first)) {
        records += state.waiting();
        oldest = Math.min(oldest, written.orElse(-1));
        if (lacksTimestamp(first)) {
          lag.unknownBecause = NO_TIMESTAMPS;
        } else if (!written.isPresent() && lag.unknownBecause == null) {
          lag.unknownBecause = NOT_SEEN;
        }
      }
    }
    lag.records = records;

    if (records > 0 && oldest >= 0) {
      lag.oldestUnreadAt = oldest;
      lag.expiresAt = expiry(oldest, retention);
      lag.unknownBecause = retention.millis().isPresent() ? null : NO_RETENTION;
    }
    return lag;
  }

  /** From how many fewer offsets wait now than so many milliseconds ago. */
  public static void estimateCatchUp(LagSnapshot lag, double gained, long millis) {
    Long records = lag.records;
    if (records != null && records > 0 && millis > 0) {
      lag.gaining = gained > 0;
      lag.catchUpMillis = gained > 0 ? (Long) (long) (records / gained * millis) : null;
    }
  }

  /** For those of the states whose unread records have used up half of their retention, if any. */
  public static @Nullable Finding expiryNear(
      String topic,
      Collection<PartitionState> states,
      Map<Partition, LogSample> firsts,
      Retention retention,
      long now) {
    List<PartitionState> near = new ArrayList<>();
    Set<Integer> numbers = new TreeSet<>();
    boolean bySize = false;
    for (PartitionState state : states) {
      LogSample first = firsts.getOrDefault(state.partition(), LogSample.UNKNOWN);
      boolean large = pastHalf(first.bytes().orElse(0), retention.bytes());
      boolean old = pastHalf(now - first.firstTimestamp().orElse(now), retention.millis());
      if (waits(state, first) && (large || old)) {
        near.add(state);
        numbers.add(state.partition().number());
        bySize |= large;
      }
    }
    if (near.isEmpty()) {
      return null;
    }
    LagSnapshot lag = measure(near, firsts, retention);
    long waiting = near.stream().mapToLong(PartitionState::waiting).sum();
    String message =
        String.format(
            "Unread records in %s of %s have used up half of their retention (%s waiting). %s%s",
            Words.partitions(numbers),
            topic,
            Words.count(waiting, "record"),
            String.join(" ", LagWords.ofWaiting(lag, now)),
            bySize
                ? " They fill about half of retention.bytes or more, so new records can push them out."
                : "");
    Finding.Builder finding = Finding.of(Code.EXPIRY_NEAR, topic, message);
    LagWords.numbers(lag).forEach(finding::number);
    return finding
        .fix(
            "Have the job read them, or raise the topic's "
                + (bySize ? "retention.bytes" : "retention.ms")
                + " until it has.")
        .gist(bySize + " " + (lag.expiresAt != null && lag.expiresAt <= now))
        .number("waiting", waiting)
        .partitions(near)
        .build();
  }

  private static boolean pastHalf(long used, OptionalLong limit) {
    return used > 0 && used >= limit.orElse(Retention.UNLIMITED) / 2;
  }

  private static @Nullable Long expiry(long written, Retention retention) {
    long millis = retention.millis().orElse(Retention.UNLIMITED);
    return millis >= Long.MAX_VALUE - written ? null : written + millis;
  }
}
