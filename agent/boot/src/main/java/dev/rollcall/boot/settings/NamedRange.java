package dev.rollcall.boot.settings;

import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** Some records of a topic, as an operator names them. Both ends are included. */
@Value
public class NamedRange {
  /** Stands for all partitions that the job reads. */
  public static final int ALL = -1;

  private static final Pattern FORM =
      Pattern.compile("([\\w.-]+)(?::(\\d{1,9}))?@(?:(\\d{1,18})-(\\d{1,18})|(.+)\\.\\.(.+))");

  /** As it was written. */
  String text;

  String topic;
  int partition;

  /** Whether the ends are milliseconds since 1970, and not offsets. */
  boolean isByTime;

  long first;
  long last;

  /** Reads {@code orders:2@100-249} or {@code orders[:2]@TIME..TIME}. Null if it is neither. */
  static @Nullable NamedRange parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    int partition = parts.group(2) == null ? ALL : Integer.parseInt(parts.group(2));
    if (parts.group(3) != null) {
      return partition == ALL
          ? null
          : new NamedRange(
              text,
              parts.group(1),
              partition,
              false,
              Long.parseLong(parts.group(3)),
              Long.parseLong(parts.group(4)));
    }
    try {
      return new NamedRange(
          text,
          parts.group(1),
          partition,
          true,
          millisOf(parts.group(5)),
          millisOf(parts.group(6)));
    } catch (DateTimeParseException | ArithmeticException noTime) {
      return null;
    }
  }

  private static long millisOf(String time) {
    return Math.max(0, OffsetDateTime.parse(time).toInstant().toEpochMilli());
  }
}
