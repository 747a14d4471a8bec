package dev.rollcall.model.findings;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Puts moments and durations into words. */
public final class Times {
  private static final long MINUTE = 60_000;
  private static final long HOUR = 60 * MINUTE;
  private static final long DAY = 24 * HOUR;

  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Times() {}

  /** {@code 2026-03-01 10:00:02 UTC}, from milliseconds since 1970. */
  public static String moment(long millis) {
    return MOMENT.format(Instant.ofEpochMilli(millis));
  }

  /** {@code 90 seconds} or {@code 3 days}, rounded down. */
  public static String duration(long millis) {
    if (millis >= 2 * HOUR) {
      return millis >= 3 * DAY
          ? Words.count(millis / DAY, "day")
          : Words.count(millis / HOUR, "hour");
    }
    return millis >= 2 * MINUTE
        ? Words.count(millis / MINUTE, "minute")
        : Words.count(Math.max(0, millis) / 1_000, "second");
  }
}
