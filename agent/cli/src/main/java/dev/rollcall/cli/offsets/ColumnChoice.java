package dev.rollcall.cli.offsets;

import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** How the user says that a text is to be read: {@code --columns} and {@code --last-read}. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class ColumnChoice {
  public static final ColumnChoice NONE = new ColumnChoice(Collections.emptyMap(), null, false);

  static final String EXAMPLE = "--columns topic=NAME,partition=NAME,offset=NAME";

  /** What a column holds. */
  enum Role {
    JOB,
    TOPIC,
    PARTITION,
    OFFSET
  }

  private static final Pattern ITEM =
      Pattern.compile("(?i)\\s*(job|group|topic|partition|offset|in)\\s*=\\s*(\\S.*?)\\s*");

  private final Map<Role, String> columns;

  /** The path of the offsets inside a larger text, if the user has chosen one. */
  final @Nullable String path;

  /** Whether the store keeps the last offset that was read, and not the next one. */
  @With final boolean lastRead;

  /** A failure's message is a clause. */
  public static ColumnChoice parse(String text) throws IOException {
    Map<Role, String> columns = new EnumMap<>(Role.class);
    String path = null;
    for (String item : text.split(",", -1)) {
      Matcher parts = ITEM.matcher(item);
      if (!parts.matches()) {
        throw new IOException(
            "--columns takes job, topic, partition and offset, each with a column's name or number,"
                + " as in partition=shard,offset=3, or in=PATH, not \""
                + item
                + "\"");
      }
      String role = parts.group(1).toUpperCase(Locale.ROOT).replace("GROUP", "JOB");
      if (role.equals("IN")) {
        path = parts.group(2);
      } else if (columns.put(Role.valueOf(role), parts.group(2)) != null) {
        throw new IOException("--columns has " + parts.group(1) + " twice");
      }
    }
    return new ColumnChoice(columns, path, false);
  }

  /** A name, a number from 1, {@code none}, or null if the user did not say. */
  @Nullable String of(Role role) {
    return columns.get(role);
  }

  /** Each item with a comma behind it. */
  String asOption() {
    return columns.entrySet().stream()
        .map(each -> each.getKey().name().toLowerCase(Locale.ROOT) + "=" + each.getValue() + ",")
        .collect(Collectors.joining());
  }

  boolean isEmpty() {
    return columns.isEmpty();
  }

  boolean names(String column) {
    return columns.containsValue(column);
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
