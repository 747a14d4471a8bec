package dev.rollcall.offsets;

import dev.rollcall.findings.Words;
import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows of topic, partition and offset, as a database or a spreadsheet exports them. */
final class RowOffsets {
  private static final Pattern RULER = Pattern.compile("[-+=|:\\s\\u2500-\\u257f]*");
  private static final Pattern FOOTER =
      Pattern.compile("(?i)\\(?\\d+ rows?\\b.*|(grand )?total:?|sum:?");

  private final Table table;
  private final @Nullable String topic;
  private final StoredOffsets stored = new StoredOffsets(this::write);
  private final List<List<String>> data = new ArrayList<>();
  private @Nullable List<String> header;
  private @Nullable Columns columns;
  private int width;

  private RowOffsets(Table table, @Nullable String topic) {
    this.table = table;
    this.topic = topic;
  }

  static StoredOffsets parse(String text, @Nullable String topic) throws IOException {
    RowOffsets reader = new RowOffsets(new Table(text), topic);
    long first = reader.findHeader();
    for (Map.Entry<Long, List<String>> row : reader.table.rows().tailMap(first).entrySet()) {
      reader.read(row.getValue(), "line " + row.getKey());
    }
    return reader.stored;
  }

  /** Returns the line from which to read. What stands above a header is a title. */
  private long findHeader() throws IOException {
    for (Map.Entry<Long, List<String>> row : table.rows().entrySet()) {
      List<String> cells = row.getValue();
      if (cells.stream().filter(Numbers::looksLikeOne).count() >= 2 && filled(cells).size() <= 3) {
        break;
      }
      columns = Columns.byName(cells, "line " + row.getKey());
      if (columns != null) {
        header = cells;
        width = cells.size();
        return row.getKey() + 1;
      }
    }
    return 0;
  }

  private void read(List<String> row, String place) throws IOException {
    if (row.equals(header) || isRemark(row)) {
      return;
    }
    List<String> cells = header == null ? withoutEmptyEnds(row) : row;
    if (columns == null) {
      if (cells.stream().noneMatch(Numbers::looksLikeOne)) {
        return;
      }
      width = cells.size();
      columns = Columns.byPosition(width);
      if (columns == null) {
        throw new IOException(
            place
                + " is not topic,partition,offset (other columns need a header that names these)");
      }
    }
    boolean spills = cells.size() > width && !filled(cells.subList(width, cells.size())).isEmpty();
    if (spills
        || cells.size() <= Math.max(columns.topic, Math.max(columns.partition, columns.offset))) {
      throw new IOException(
          place + " has " + Words.count(cells.size(), "column") + ", where the table has " + width);
    }
    if (isTotal(cells, columns, place)) {
      return;
    }
    stored.add(
        topicOf(cells, columns), cells.get(columns.partition), cells.get(columns.offset), place);
    data.add(cells);
  }

  /** A topic may be named "total", so the sum must fit too. */
  private boolean isTotal(List<String> cells, Columns known, String place) throws IOException {
    return data.size() > 1
        && FOOTER.matcher(cells.get(0)).matches()
        && Numbers.offset(cells.get(known.offset), place)
            == stored.offsets().values().stream().mapToLong(Long::longValue).sum();
  }

  private String topicOf(List<String> cells, Columns known) throws IOException {
    return known.topic == Columns.ABSENT ? StoredOffsets.named(topic) : cells.get(known.topic);
  }

  /** A ruler, a count of rows, a total or a sentence. It is never a row that was cut short. */
  private boolean isRemark(List<String> row) {
    List<String> cells = filled(row);
    String first = cells.get(0);
    if (cells.stream().allMatch(cell -> RULER.matcher(cell).matches())) {
      return true;
    }
    if (FOOTER.matcher(String.join(" ", cells)).matches()
        || (FOOTER.matcher(first).matches() && cells.size() < 3)) {
      return true;
    }
    boolean prose = first.matches("--.*|\\D.*[\\s=].*") && !Table.hidesARow(first);
    return prose && cells.stream().noneMatch(Numbers::looksLikeOne);
  }

  private String write(SortedMap<Partition, Long> all) {
    Columns known = Objects.requireNonNull(columns);
    StringBuilder text = new StringBuilder(header == null ? "" : table.write(header));
    data.forEach(cells -> text.append(table.write(cells)));
    Map<String, List<String>> models = models(known);
    all.forEach(
        (partition, offset) -> {
          if (!stored.offsets().containsKey(partition)) {
            List<String> cells =
                new ArrayList<>(
                    models.getOrDefault(partition.topic(), Collections.nCopies(width, "")));
            if (known.topic != Columns.ABSENT) {
              cells.set(known.topic, partition.topic());
            }
            cells.set(known.partition, String.valueOf(partition.number()));
            cells.set(known.offset, String.valueOf(offset));
            text.append(table.write(cells));
          }
        });
    return text.toString();
  }

  /** For each topic, the cells that all of its rows share, such as the job's name. */
  private Map<String, List<String>> models(Columns known) {
    Map<String, List<String>> models = new HashMap<>();
    for (List<String> row : data) {
      List<String> cells = new ArrayList<>(row);
      cells.addAll(Collections.nCopies(Math.max(0, width - row.size()), ""));
      String name = known.topic == Columns.ABSENT ? String.valueOf(topic) : row.get(known.topic);
      List<String> model = models.computeIfAbsent(name, first -> cells);
      for (int column = 0; column < width; column++) {
        if (!model.get(column).equals(cells.get(column))) {
          model.set(column, "");
        }
      }
    }
    return models;
  }

  private static List<String> filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).collect(Collectors.toList());
  }

  private static List<String> withoutEmptyEnds(List<String> cells) {
    List<String> kept = filled(cells);
    return cells.subList(
        cells.indexOf(kept.get(0)), cells.lastIndexOf(kept.get(kept.size() - 1)) + 1);
  }
}
