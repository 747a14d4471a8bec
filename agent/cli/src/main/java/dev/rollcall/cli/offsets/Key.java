package dev.rollcall.cli.offsets;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** What a store's key says of an offset: {@code 0}, {@code orders-0}, {@code billing:orders:0}. */
@Value
class Key {
  static final Key NONE = new Key("", null, "");

  private static final Pattern NUMBER = Pattern.compile("(?i)partition[-_:]?(\\d+)");
  private static final Pattern WITH_TOPIC =
      Pattern.compile("(?i)(?:(.*)[:|/])??([\\w.-]+?)(?:[:|/]partition)?[-_:|/,](\\d+)");
  private static final int LONGEST = 1_000;

  String job;
  @Nullable String topic;
  String partition;

  /** Null if it names no partition. */
  static @Nullable Key parse(String text) {
    if (text.length() > LONGEST) {
      return null;
    }
    Matcher number = NUMBER.matcher(text);
    if (number.matches() || Numbers.looksLikeOne(text)) {
      return new Key("", null, number.matches() ? number.group(1) : text);
    }
    Matcher parts = WITH_TOPIC.matcher(text);
    return parts.matches()
        ? new Key(Objects.toString(parts.group(1), ""), parts.group(2), parts.group(3))
        : null;
  }
}
