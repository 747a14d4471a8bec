package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.ColumnChoice.Role;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a table's columns hold the job, the topic, the partition and the offset. */
final class Columns {
  static final int ABSENT = -1;

  /** For each role the names that it goes by, the best first. */
  private static final Map<Role, List<String>> NAMES = new EnumMap<>(Role.class);

  static {
    NAMES.put(
        Role.JOB,
        Arrays.asList(
            "(kafka)?(consumer)?groups?(id|name)?",
            "(spark|stream|streaming)?(job|app|application|topology|pipeline|query)(name)?",
            "consumer(name)?|stream(name)?",
            "(spark|stream|streaming)?(job|app|pipeline|query|stream)(id|key)"));
    NAMES.put(Role.TOPIC, Arrays.asList("(kafka)?topics?(name)?"));
    NAMES.put(
        Role.PARTITION, Arrays.asList("(kafka|topic)?part(ition)?s?(id|no|nr|num|number)?", "pid"));
    // A stored range has been read up to its "until".
    NAMES.put(
        Role.OFFSET,
        Arrays.asList(
            "(until|next|current|committed|stored)offsets?",
            "(kafka)?offsets?(value|id|no|nr|num|number)?",
            "(?!.*(from|start|begin|end|earliest|latest|log)).*offset.*",
            "until|off|pos|position"));
  }

  /** As they are compared. Empty for a table without a header. */
  final List<String> names;

  final int job;
  final int topic;
  final int partition;
  final int offset;

  private final Map<Role, Integer> byRole;

  private Columns(List<String> names, Map<Role, Integer> found) {
    this.names = names;
    byRole = found;
    job = found.getOrDefault(Role.JOB, ABSENT);
    topic = found.getOrDefault(Role.TOPIC, ABSENT);
    partition = found.getOrDefault(Role.PARTITION, ABSENT);
    offset = found.getOrDefault(Role.OFFSET, ABSENT);
  }

  /** For a table without a header. */
  static Columns byPosition(int count, ColumnChoice choice, String place) throws IOException {
    if (!choice.needsNoHeader()) {
      throw new IOException("no header above " + place + " has all of " + choice);
    }
    Map<Role, Integer> found = new EnumMap<>(Role.class);
    // The usual columns are the last of the roles, in their order.
    int usual = count - Role.values().length;
    for (Role role : Role.values()) {
      String chosen = choice.of(role);
      found.put(
          role, chosen != null ? numbered(chosen) : count > 3 ? ABSENT : Math.max(ABSENT, usual));
      usual++;
    }
    Columns columns = new Columns(Collections.emptyList(), found);
    if (columns.partition == ABSENT || columns.offset == ABSENT) {
      throw new IOException(place + " is not topic,partition,offset, and has no header");
    }
    return columns.distinct(place);
  }

  /** Null if this row is no header. */
  static @Nullable Columns byName(List<String> cells, ColumnChoice choice, String place)
      throws IOException {
    if (cells.size() < 2 || cells.stream().anyMatch(Numbers::looksLikeOne)) {
      return null;
    }
    List<String> names = cells.stream().map(Columns::plain).collect(Collectors.toList());
    Map<Role, Integer> found = new EnumMap<>(Role.class);
    for (Role role : Role.values()) {
      String chosen = choice.of(role);
      if (chosen != null) {
        int column = chosen(chosen, cells, names);
        if (column >= cells.size() || (column == ABSENT && !ColumnChoice.isNone(chosen))) {
          return null;
        }
        found.put(role, column);
      }
    }
    for (Role role : Arrays.asList(Role.PARTITION, Role.OFFSET, Role.TOPIC, Role.JOB)) {
      if (!found.containsKey(role)) {
        found.put(role, find(role, names, found.values(), place));
      }
      if (found.getOrDefault(Role.PARTITION, ABSENT) == ABSENT) {
        return null;
      }
    }
    Columns columns = new Columns(names, found);
    if (columns.offset == ABSENT) {
      throw new IOException("the header in " + place + " has no column named offset");
    }
    return columns.distinct(place);
  }

  /** Whether a name is one of those that the role goes by. */
  static boolean isNameOf(Role role, String name) {
    return Objects.requireNonNull(NAMES.get(role)).stream().anyMatch(plain(name)::matches);
  }

  /** Whether this row, had it been the header, names a column otherwise than its position does. */
  boolean isContradictedBy(List<String> cells) {
    for (Role role : Role.values()) {
      for (int column = 0; column < cells.size(); column++) {
        if (column != byRole.getOrDefault(role, ABSENT) && isNameOf(role, cells.get(column))) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether it is what {@code kafka-consumer-groups} or {@code ConsumerOffsetChecker} prints. */
  boolean listsCommits() {
    return names.contains("lag")
        && (names.contains("logendoffset")
            || names.contains("logsize")
            || names.containsAll(Arrays.asList("consumergroup", "endoffset")));
  }

  int last() {
    return Math.max(Math.max(job, topic), Math.max(partition, offset));
  }

  private Columns distinct(String place) throws IOException {
    int[] used = IntStream.of(job, topic, partition, offset).filter(at -> at != ABSENT).toArray();
    if (IntStream.of(used).distinct().count() < used.length) {
      throw new IOException("--columns gives one column of " + place + " two meanings");
    }
    return this;
  }

  private static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("^\\w+\\.(?=\\w)|[^a-z]", "");
  }

  private static int numbered(String chosen) {
    return ColumnChoice.isNumber(chosen) ? Integer.parseInt(chosen) - 1 : ABSENT;
  }

  private static int chosen(String chosen, List<String> cells, List<String> names) {
    if (ColumnChoice.isNumber(chosen) || ColumnChoice.isNone(chosen)) {
      return numbered(chosen);
    }
    // Names that differ only in digits, or are in another script, are alike once they are plain.
    boolean telling = chosen.matches("\\D*[a-zA-Z]\\D*");
    return IntStream.range(0, cells.size())
        .filter(column -> cells.get(column).equalsIgnoreCase(chosen))
        .findFirst()
        .orElse(telling ? names.indexOf(plain(chosen)) : ABSENT);
  }

  private static int find(Role role, List<String> names, Collection<Integer> taken, String place)
      throws IOException {
    for (String pattern : Objects.requireNonNull(NAMES.get(role))) {
      int[] found =
          IntStream.range(0, names.size())
              .filter(column -> !taken.contains(column) && names.get(column).matches(pattern))
              .toArray();
      // Two columns for the job are an id and its name, and either tells jobs apart.
      if (found.length > 1 && role != Role.JOB) {
        throw new IOException(
            "the header in "
                + place
                + " has several columns for the "
                + role.name().toLowerCase(Locale.ROOT));
      }
      if (found.length > 0) {
        return found[0];
      }
    }
    return ABSENT;
  }
}
