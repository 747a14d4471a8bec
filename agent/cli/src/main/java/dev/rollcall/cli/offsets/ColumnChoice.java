package dev.rollcall.cli.offsets;

import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** The columns that the user has named, as in {@code partition=shard,offset=3}. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ColumnChoice {
  public static final ColumnChoice NONE = new ColumnChoice(Collections.emptyMap());

  static final String EXAMPLE = "--columns topic=NAME,partition=NAME,offset=NAME";

  /** What a column holds. */
  enum Role {
    JOB,
    TOPIC,
    PARTITION,
    OFFSET
  }

  private static final Pattern ITEM =
      Pattern.compile("(?i)\\s*(job|group|topic|partition|offset)\\s*=\\s*(\\S.*?)\\s*");

  private final Map<Role, String> columns;

  /** A failure's message is a clause. */
  public static ColumnChoice parse(String text) throws IOException {
    Map<Role, String> columns = new EnumMap<>(Role.class);
    for (String item : text.split(",", -1)) {
      Matcher parts = ITEM.matcher(item);
      if (!parts.matches()) {
        throw new IOException(
            "--columns takes job, topic, partition and offset, each with a column's name or number,"
                + " as in partition=shard,offset=3, not \""
                + item
                + "\"");
      }
      String role = parts.group(1).toUpperCase(Locale.ROOT).replace("GROUP", "JOB");
      if (columns.put(Role.valueOf(role), parts.group(2)) != null) {
        throw new IOException("--columns has " + parts.group(1) + " twice");
      }
    }
    return new ColumnChoice(columns);
  }

  /** A name, a number from 1, {@code none}, or null if the user did not say. */
  @Nullable String of(Role role) {
    return columns.get(role);
  }

  /** Whether it can be followed in a table that has no header. */
  boolean needsNoHeader() {
    return columns.values().stream().allMatch(column -> isNumber(column) || isNone(column));
  }

  boolean numbers(Role role) {
    return isNumber(columns.getOrDefault(role, ""));
  }

  static boolean isNumber(String column) {
    return column.matches("[1-9]\\d{0,3}");
  }

  static boolean isNone(String column) {
    return column.equalsIgnoreCase("none");
  }

  @Override
  public String toString() {
    return Words.list(columns.values());
  }
}
