package dev.rollcall.core.lag;

import static dev.rollcall.model.findings.Gauges.UNKNOWN;

import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds one topic's lag to its reader's gauges. Each shows the topic that is worst off. */
final class LagGauges {
  private LagGauges() {}

  static void add(Map<Gauge, Long> gauges, LagSnapshot lag, long measuredAt) {
    long records = lag.records == null ? UNKNOWN : lag.records;
    long age =
        records == 0
            ? 0
            : seconds(lag.oldestUnreadAt == null ? null : measuredAt - lag.oldestUnreadAt);
    long left = seconds(lag.expiresAt == null ? null : lag.expiresAt - measuredAt);
    gauges.merge(Gauge.LAG_RECORDS, records, (a, b) -> Math.min(a, b) < 0 ? most(a, b) : a + b);
    gauges.merge(Gauge.LAG_SECONDS, age, LagGauges::most);
    gauges.merge(Gauge.EXPIRY_SECONDS, left, LagGauges::least);
    gauges.merge(
        Gauge.CATCH_UP_SECONDS,
        seconds(lag.catchUpMillis),
        (a, b) -> Math.min(a, b) < 0 ? UNKNOWN : Math.max(a, b));
    gauges.merge(Gauge.LOST_FROM, seconds(lag.lostFrom), LagGauges::least);
    gauges.merge(Gauge.LOST_UNTIL, seconds(lag.lostUntil), Math::max);
  }

  private static long seconds(@Nullable Long millis) {
    return millis == null ? UNKNOWN : Math.max(0, millis) / 1_000;
  }

  /** A topic without lag must not make one whose lag is not known look fine. */
  private static long most(long one, long other) {
    return Math.max(one, other) == 0 ? Math.min(one, other) : Math.max(one, other);
  }

  private static long least(long one, long other) {
    return Math.min(one, other) < 0 ? Math.max(one, other) : Math.min(one, other);
  }
}
