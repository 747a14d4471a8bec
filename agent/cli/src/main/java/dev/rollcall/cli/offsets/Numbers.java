package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Reads whole numbers as databases and spreadsheets write them, and refuses those in doubt. */
final class Numbers {
  private static final int LONGEST_NUMBER = 40;
  private static final Pattern PLAIN = Pattern.compile("\\d+");
  private static final Pattern SCIENTIFIC = Pattern.compile("\\d+([.,]\\d+)?[eE][+-]?\\d{1,3}");
  private static final Pattern GROUPED =
      Pattern.compile("[1-9]\\d{0,2}([,. '\\u2019_])\\d{3}(\\1\\d{3})*|[1-9]\\d?(,\\d\\d)+,\\d{3}");

  /** Three zeros may be a group of thousands, so they are no fraction. */
  private static final Pattern ZERO_FRACTION = Pattern.compile("[.,](00?|0{4,})$");

  private static final Pattern THOUSANDS_OR_FRACTION = Pattern.compile("[1-9]\\d{0,2}\\.000");

  private Numbers() {}

  static boolean looksLikeOne(String text) {
    return text.matches("['+-]?\\d[\\d,. '\\u2019_]*([eE][+-]?\\d+)?");
  }

  static int partition(String text, String place) throws IOException {
    long number = whole(text, place, "a partition's number");
    if (number > Integer.MAX_VALUE) {
      throw refusal(place, text, "is not a partition's number");
    }
    return (int) number;
  }

  static long offset(String text, String place) throws IOException {
    if (text.equals("-1") || text.equals("-2")) {
      throw refusal(place, text, "stands for an end of the log, not for a stored offset");
    }
    return whole(text, place, "an offset");
  }

  static IOException refusal(String place, String text, String why) {
    String shown =
        text.length() > LONGEST_NUMBER ? text.substring(0, LONGEST_NUMBER) + "..." : text;
    return new IOException("\"" + shown + "\" in " + place + " " + why);
  }

  private static long whole(String text, String place, String what) throws IOException {
    if (text.length() > LONGEST_NUMBER) {
      throw refusal(place, text, "is not " + what);
    }
    if (SCIENTIFIC.matcher(text).matches()) {
      BigDecimal number = new BigDecimal(text.replace(',', '.'));
      if (number.scale() < 0) {
        throw refusal(place, text, "may have been rounded (export it with all its digits)");
      }
      if (number.stripTrailingZeros().scale() > 0) {
        throw refusal(place, text, "is not " + what);
      }
      return whole(number.toBigInteger().toString(), place, what);
    }
    // A spreadsheet marks a number that it keeps as text with an apostrophe.
    String digits = ZERO_FRACTION.matcher(text.replaceFirst("^['+]", "")).replaceFirst("");
    if (THOUSANDS_OR_FRACTION.matcher(digits).matches()) {
      throw refusal(place, text, "may have a fraction or thousands (write it in digits alone)");
    }
    if (!PLAIN.matcher(digits).matches() && !GROUPED.matcher(digits).matches()) {
      throw refusal(place, text, "is not " + what);
    }
    try {
      return Long.parseLong(digits.replaceAll("\\D", ""));
    } catch (NumberFormatException tooLarge) {
      throw refusal(place, text, "is too large for " + what);
    }
  }
}
