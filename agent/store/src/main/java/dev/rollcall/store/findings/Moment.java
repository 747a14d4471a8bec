package dev.rollcall.store.findings;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** When a line was written: by its JVM's clock, and by what holds however wrong that clock is. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Moment {
  static final Moment FIRST_OF_NONE = new Moment(Instant.MAX, "", 0, 0, 0);
  static final Moment LAST_OF_NONE = new Moment(Instant.MIN, "", 0, 0, 0);

  private static final Comparator<Moment> IN_ONE_RUN =
      Comparator.<Moment, Instant>comparing(moment -> moment.time)
          .thenComparingLong(moment -> moment.position);

  public final Instant time;

  /** What {@link #position} counts in: one file as it was written, a store's clock, or nothing. */
  private final String scale;

  private final long position;
  private final int source;
  private final int line;

  /** The order is the line's field of that name. Throws a runtime exception if it is malformed. */
  static Moment of(Instant time, @Nullable List<?> order, int source, int line) {
    if (order == null) {
      return new Moment(time, "", 0, source, line);
    }
    long position = new BigDecimal(String.valueOf(order.get(1))).longValueExact();
    return new Moment(time, order.get(0).toString(), position, source, line);
  }

  /** A line of JSON with its {@code order} added. */
  static String stamp(String line, String scale, long position) {
    String fields = line.substring(0, line.lastIndexOf('}'));
    return fields + ",\"order\":[\"" + scale + "\"," + position + "]}";
  }

  /** Of two moments of one run. */
  public static Moment later(Moment one, Moment other) {
    return IN_ONE_RUN.compare(one, other) > 0 ? one : other;
  }

  static Moment earlier(Moment one, Moment other) {
    return IN_ONE_RUN.compare(one, other) > 0 ? other : one;
  }

  /** Whether it came after the other, whatever the clocks said. */
  public boolean isSurelyAfter(Moment other) {
    return !scale.isEmpty() && scale.equals(other.scale) && position > other.position;
  }

  /** Whether it was read further down in one source, which may be files joined in any order. */
  public boolean isBelow(Moment other) {
    return (scale.isEmpty() || other.scale.isEmpty())
        && source == other.source
        && line > other.line;
  }

  /** For a line from a store: by the store's clock, where that is known. */
  long millisInStore() {
    return scale.isEmpty() ? time.toEpochMilli() : position;
  }
}
