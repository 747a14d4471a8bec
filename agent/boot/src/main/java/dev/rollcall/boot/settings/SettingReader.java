package dev.rollcall.boot.settings;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Turns the text of settings into values, and notes each thing that is wrong with them. */
@RequiredArgsConstructor
final class SettingReader {

  private static final int LONGEST_QUOTE = 60;
  private static final long LONGEST_MILLIS = 24 * 3_600_000L;

  /** The {@code user:password@} of an address. A password may hold a slash, and is no port. */
  private static final Pattern PASSWORD = Pattern.compile("(?s)://[^/@:\\[]*:(?!\\d+[/,]).*@");

  private final Map<String, String> given;
  private final List<String> known = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  @Nullable String text(String name) {
    known.add(name);
    String value = given.get(name);
    return value == null || value.trim().isEmpty() ? null : value.trim();
  }

  static String withoutPassword(String text) {
    return PASSWORD.matcher(text).replaceFirst("://...@");
  }

  boolean isGiven(String name) {
    return text(name) != null;
  }

  /** One of the keywords; the first is the default. */
  String keyword(String name, String... keywords) {
    String value = text(name);
    for (String keyword : keywords) {
      if (value == null || keyword.equalsIgnoreCase(value)) {
        return keyword;
      }
    }
    reject(name, "one of " + String.join(", ", keywords));
    return keywords[0];
  }

  TopicList topics(String name) {
    String value = text(name);
    TopicList topics = new TopicList(value == null ? "" : value);
    if (!topics.isWellFormed()) {
      reject(name, "topic names separated by commas, with * as a wildcard");
    }
    return topics;
  }

  Map<String, Share> shares(String name) {
    String value = text(name);
    Map<String, Share> shares = value == null ? Collections.emptyMap() : Share.parse(value);
    if (shares == null) {
      reject(
          name,
          "a comma list such as orders:0-1 or orders:5; halves are orders:0/2 and orders:1/2");
      return Collections.emptyMap();
    }
    return shares;
  }

  /** Only a replay can be asked for by time, or as {@code skipped}. */
  RangeList ranges(String name, boolean isReplay) {
    String value = text(name);
    if (value == null) {
      return RangeList.NONE;
    }
    List<NamedRange> ranges = new ArrayList<>();
    boolean hasSkipped = false;
    for (String entry : value.split("\\s*,\\s*", -1)) {
      NamedRange range = NamedRange.parse(entry);
      if (isReplay && entry.equalsIgnoreCase("skipped")) {
        hasSkipped = true;
      } else if (range != null && range.first() > range.last()) {
        reject(
            name, "ranges from a first record to a last, and " + quote(entry) + " runs backwards");
        return RangeList.NONE;
      } else if (range != null && (isReplay || !range.isByTime())) {
        ranges.add(range);
      } else if (!entry.isEmpty()) {
        reject(
            name,
            "a comma list such as orders:2@100-249"
                + (isReplay ? ", orders@2026-03-01T10:00Z..2026-03-01T11:00Z or skipped" : ""));
        return RangeList.NONE;
      }
    }
    return new RangeList(ranges, hasSkipped, value.hashCode());
  }

  /** A size that fits Kafka's settings, or 0 if none is given. */
  long size(String name) {
    String value = text(name);
    long bytes = value == null ? 0 : Units.bytes(value);
    if (value != null && (bytes <= 0 || bytes > Integer.MAX_VALUE)) {
      reject(name, "a size above 0 and below 2g, such as 1048576, 512k or 100m");
      return 0;
    }
    return bytes;
  }

  long millis(String name, long fallback) {
    String value = text(name);
    long millis = value == null ? fallback : Units.millis(value);
    if (millis < 0 || millis > LONGEST_MILLIS) {
      reject(name, "0, or a time with its unit up to 24h, such as 500ms, 30s or 5m");
      return fallback;
    }
    return millis;
  }

  long count(String name, long fallback) {
    String value = text(name);
    long count = value == null ? fallback : Units.count(value);
    if (count < 0 || count > Integer.MAX_VALUE) {
      reject(name, "a whole number from 0 to " + Integer.MAX_VALUE);
      return fallback;
    }
    return count;
  }

  void reject(String name, String valid) {
    String value = quote(withoutPassword(String.valueOf(given.get(name))));
    String problem = SettingSources.PREFIX + name + " cannot be '" + value + "'. It takes " + valid;
    problems.add(problem + ".");
  }

  /** The bad values and the unknown names. Call it after every setting has been read. */
  List<String> problems() {
    List<String> all = new ArrayList<>(problems);
    for (String name : given.keySet()) {
      if (!known.contains(name)) {
        String unknown =
            (SettingSources.hasPrefix(name) ? "" : SettingSources.PREFIX) + quote(name);
        String meant =
            SettingSources.PREFIX
                + nearest(quote(name).toLowerCase(Locale.ROOT).replace(SettingSources.PREFIX, ""));
        all.add(unknown + " is not a setting. The nearest is " + meant + ".");
      }
    }
    return Collections.unmodifiableList(all);
  }

  private String nearest(String name) {
    String best = known.get(0);
    for (String candidate : known) {
      if (Spelling.distance(name, candidate) < Spelling.distance(name, best)) {
        best = candidate;
      }
    }
    return best;
  }

  private static String quote(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), LONGEST_QUOTE); i++) {
      shown.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
    }
    return text.length() > LONGEST_QUOTE ? shown + "..." : shown.toString();
  }
}
