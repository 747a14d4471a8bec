package dev.rollcall.offsets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which of a table's columns hold the topic, the partition and the offset. */
final class Columns {
  static final int ABSENT = -1;

  private static final String TOPIC = "(kafka)?topics?(name)?";
  private static final String PARTITION = "(kafka|topic)?part(ition)?s?(id|no|nr|num|number)?";

  /** The best first. A stored range has been read up to its "until". */
  private static final List<String> OFFSET =
      Arrays.asList(
          "(until|next|current|committed|stored)offsets?",
          "(kafka)?offsets?(value|id|no|nr|num|number)?",
          "(?!.*(from|start|begin|end|earliest|latest|log)).*offset.*");

  final int topic;
  final int partition;
  final int offset;

  private Columns(int topic, int partition, int offset) {
    this.topic = topic;
    this.partition = partition;
    this.offset = offset;
  }

  /** For a table without a header; null if it has too few or too many columns to tell. */
  static @Nullable Columns byPosition(int count) {
    return count == 2 || count == 3 ? new Columns(count - 3, count - 2, count - 1) : null;
  }

  /** Null if this row is no header. */
  static @Nullable Columns byName(List<String> cells, String place) throws IOException {
    List<String> names = new ArrayList<>();
    cells.forEach(
        cell -> names.add(cell.toLowerCase(Locale.ROOT).replaceAll("^\\w+\\.(?=\\w)|[^a-z]", "")));
    if (cells.size() < 2 || cells.stream().anyMatch(Numbers::looksLikeOne)) {
      return null;
    }
    int partition = find(names, PARTITION, place);
    if (partition == ABSENT) {
      return null;
    }
    for (String name : OFFSET) {
      int offset = find(names, name, place);
      if (offset != ABSENT) {
        return new Columns(find(names, TOPIC, place), partition, offset);
      }
    }
    throw new IOException("the header in " + place + " has no column named offset");
  }

  private static int find(List<String> names, String pattern, String place) throws IOException {
    int[] found =
        IntStream.range(0, names.size()).filter(i -> names.get(i).matches(pattern)).toArray();
    if (found.length > 1) {
      throw new IOException(
          "the header in "
              + place
              + " has both "
              + names.get(found[0])
              + " and "
              + names.get(found[1])
              + " (keep one)");
    }
    return found.length == 0 ? ABSENT : found[0];
  }
}
