package dev.rollcall.boot.settings;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;

/** Reads sizes and times as people write them. */
public final class Units {
  /** What the methods return for text that they do not understand. */
  public static final long INVALID = -1;

  private static final String[] SIZE_UNITS = {"", "k", "m", "g", "t"};
  private static final String[] TIME_UNITS = {"ms", "s", "m", "min", "h"};
  private static final long[] TIME_FACTORS = {1, 1_000, 60_000, 60_000, 3_600_000};
  private static final int MAX_DIGITS = 18;

  private Units() {}

  /** Bytes for {@code 1048576}, {@code 512k}, {@code 100 MB} or {@code 1GiB}; units are binary. */
  public static long bytes(String text) {
    String unit = unit(text);
    for (int power = 0; power < SIZE_UNITS.length; power++) {
      String letter = SIZE_UNITS[power];
      if (unit.equals(letter)
          || unit.equals(letter + "b")
          || (power > 0 && unit.equals(letter + "ib"))) {
        return scaled(text, 1L << (10 * power));
      }
    }
    return INVALID;
  }

  /**
   * Milliseconds for {@code 500ms}, {@code 30s}, {@code 5m} or {@code 1h}. Only 0 needs no unit.
   */
  public static long millis(String text) {
    String unit = unit(text);
    for (int i = 0; i < TIME_UNITS.length; i++) {
      if (unit.equals(TIME_UNITS[i])) {
        return scaled(text, TIME_FACTORS[i]);
      }
    }
    return count(text) == 0 ? 0 : INVALID;
  }

  /** Milliseconds for a duration as Kafka takes it, such as {@code PT1H}. */
  public static long isoMillis(String text) {
    try {
      return Duration.parse(text).toMillis();
    } catch (DateTimeParseException | ArithmeticException malformed) {
      return INVALID;
    }
  }

  static long count(String text) {
    return unit(text).isEmpty() ? scaled(text, 1) : INVALID;
  }

  private static long scaled(String text, long factor) {
    String digits = digits(text);
    if (digits.isEmpty() || digits.length() > MAX_DIGITS) {
      return INVALID;
    }
    long number = Long.parseLong(digits);
    return number > Long.MAX_VALUE / factor ? INVALID : number * factor;
  }

  private static String unit(String text) {
    return text.trim().substring(digits(text).length()).trim().toLowerCase(Locale.ROOT);
  }

  private static String digits(String text) {
    String trimmed = text.trim();
    int end = 0;
    while (end < trimmed.length() && trimmed.charAt(end) >= '0' && trimmed.charAt(end) <= '9') {
      end++;
    }
    return trimmed.substring(0, end);
  }
}
