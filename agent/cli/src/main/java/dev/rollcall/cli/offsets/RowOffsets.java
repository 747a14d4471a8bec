package dev.rollcall.cli.offsets;

import dev.rollcall.cli.offsets.ColumnChoice.Role;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Rows of topic, partition and offset, as a database or a spreadsheet exports them. */
final class RowOffsets {
  private static final Pattern RULER = Pattern.compile("[-+=|:\\s\\u2500-\\u257f]*");
  private static final Pattern FOOTER =
      Pattern.compile("(?i)\\(?\\d+ rows?\\b.*|(grand )?total:?|sum:?");

  private final Table table;
  private final Export export;
  private final Records records;

  /** The rows that give an offset, with their partition. */
  private final List<Map.Entry<Partition, List<String>>> data = new ArrayList<>();

  /** The partitions under each header, where that is repeated. */
  private final List<Set<Partition>> listings = new ArrayList<>();

  private List<String> title = Collections.emptyList();
  private @Nullable List<String> header;
  private @Nullable Columns columns;
  private int width;

  private RowOffsets(Table table, Export export) {
    this.table = table;
    this.export = export;
    records = new Records(export, Layout::new);
    listings.add(new HashSet<>());
  }

  static void read(String text, Export export) throws IOException {
    RowOffsets reader = new RowOffsets(new Table(text), export);
    List<String> above = Collections.emptyList();
    for (List<String> row : reader.table.rows().values()) {
      export.saw(above, row);
      if (!export.firstRow.isEmpty()) {
        break;
      }
      above = hasNumber(row) || isRuler(row) ? above : row;
    }
    long first = reader.findHeader();
    for (Map.Entry<Long, List<String>> row : reader.table.rows().tailMap(first).entrySet()) {
      reader.read(row.getValue(), "line " + row.getKey());
    }
    reader.requireOneListing();
  }

  /** Returns the line from which to read. What stands above a header is a title. */
  private long findHeader() throws IOException {
    for (Map.Entry<Long, List<String>> row : table.rows().entrySet()) {
      List<String> cells = row.getValue();
      if (cells.stream().filter(Numbers::looksLikeOne).count() >= 2 && filled(cells).size() <= 3) {
        break;
      }
      // Any line of words would do for a header whose columns are given by number.
      boolean numbered = export.choice.numbers(Role.PARTITION);
      if (numbered && hasNumber(cells)) {
        break;
      }
      if (numbered && !isAboveRows(row.getKey())) {
        continue;
      }
      columns = Columns.byName(cells, export.choice, "line " + row.getKey());
      if (columns != null) {
        header = cells;
        width = cells.size();
        return row.getKey() + 1;
      }
    }
    return 0;
  }

  /** Whether the next row, rulers aside, is the table's first with a number. */
  private boolean isAboveRows(long line) {
    return !isRuler(Objects.requireNonNull(table.rows().get(line)))
        && table.rows().tailMap(line + 1).values().stream()
            .filter(row -> !isRuler(row))
            .limit(1)
            .anyMatch(RowOffsets::hasNumber);
  }

  private void read(List<String> row, String place) throws IOException {
    if (row.equals(header)) {
      listings.add(new HashSet<>());
      return;
    }
    if (isRemark(row)) {
      return;
    }
    List<String> cells = header == null ? withoutEmptyEnds(row) : row;
    if (columns == null) {
      if (!hasNumber(cells)) {
        title = cells;
        return;
      }
      width = cells.size();
      columns = byPosition(place);
    }
    // The last columns of Kafka's tools may hold spaces.
    boolean spills =
        cells.size() > width
            && !filled(cells.subList(width, cells.size())).isEmpty()
            && !(columns.listsCommits() && table.isCutAtSpaces());
    if (spills || cells.size() <= columns.last()) {
      throw new IOException(
          place + " has " + Words.count(cells.size(), "column") + ", where the table has " + width);
    }
    Partition partition =
        isTotal(cells, columns, place) ? null : records.add(columns, cells, Key.NONE, place);
    if (partition != null) {
      data.add(new AbstractMap.SimpleEntry<>(partition, cells));
      listings.get(listings.size() - 1).add(partition);
    }
  }

  private Columns byPosition(String place) throws IOException {
    boolean hasUnknownHeader = title.size() == width && export.choice.isEmpty();
    Columns found =
        hasUnknownHeader && width > 3 ? null : Columns.byPosition(width, export.choice, place);
    if (found == null || (hasUnknownHeader && found.isContradictedBy(title))) {
      throw new IOException("the header above " + place + " has no column named partition");
    }
    return found;
  }

  /** Before 2.2, {@code kafka-consumer-groups} does not print the group. */
  private void requireOneListing() throws IOException {
    Set<Partition> all = new HashSet<>();
    listings.removeIf(Set::isEmpty);
    listings.forEach(all::addAll);
    if (columns != null
        && columns.job == Columns.ABSENT
        && listings.stream().mapToInt(Set::size).sum() > all.size()
        && !listings.stream().allMatch(all::equals)) {
      throw new IOException(
          "it lists the same partitions under several headers, and names no job (keep one listing)");
    }
  }

  /** A topic may be named "total", so the sum must fit too. */
  private boolean isTotal(List<String> cells, Columns known, String place) throws IOException {
    return data.size() > 1
        && FOOTER.matcher(cells.get(0)).matches()
        && Numbers.offset(cells.get(known.offset), place)
            == export.jobs().stream()
                .flatMap(job -> job.offsets().values().stream())
                .mapToLong(next -> export.choice.lastRead ? next - 1 : next)
                .sum();
  }

  /** A ruler, a count of rows, a total or a sentence. It is never a row that was cut short. */
  private boolean isRemark(List<String> row) {
    List<String> cells = filled(row);
    String first = cells.get(0);
    if (isRuler(cells)) {
      return true;
    }
    if (FOOTER.matcher(String.join(" ", cells)).matches()
        || (FOOTER.matcher(first).matches() && cells.size() < 3)) {
      return true;
    }
    boolean prose = first.matches("--.*|\\D.*[\\s=].*") && !Table.hidesARow(first);
    return prose && !hasNumber(cells);
  }

  private static boolean isRuler(List<String> cells) {
    return cells.stream().allMatch(cell -> RULER.matcher(cell).matches());
  }

  private static boolean hasNumber(List<String> cells) {
    return cells.stream().anyMatch(Numbers::looksLikeOne);
  }

  private static List<String> filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isEmpty()).collect(Collectors.toList());
  }

  private static List<String> withoutEmptyEnds(List<String> cells) {
    List<String> kept = filled(cells);
    return cells.subList(
        cells.indexOf(kept.get(0)), cells.lastIndexOf(kept.get(kept.size() - 1)) + 1);
  }

  /** The whole table as it came, with new rows for one of its jobs. */
  @RequiredArgsConstructor
  private final class Layout implements StoredOffsets.Form {
    private final String job;

    @Override
    public String write(SortedMap<Partition, Long> all) {
      Columns known = Objects.requireNonNull(columns);
      StringBuilder text = new StringBuilder(header == null ? "" : table.write(header));
      SortedMap<Partition, Long> missing = new TreeMap<>(all);
      Map<String, List<String>> models = new HashMap<>();
      for (Map.Entry<Partition, List<String>> row : data) {
        text.append(table.write(row.getValue()));
        if (known.job == Columns.ABSENT || row.getValue().get(known.job).equals(job)) {
          missing.remove(row.getKey());
          models.merge(row.getKey().topic(), padded(row.getValue()), this::shared);
        }
      }
      missing.forEach(
          (partition, offset) -> {
            List<String> cells =
                padded(models.getOrDefault(partition.topic(), Collections.emptyList()));
            if (known.job != Columns.ABSENT) {
              cells.set(known.job, job);
            }
            if (known.topic != Columns.ABSENT) {
              cells.set(known.topic, partition.topic());
            }
            cells.set(known.partition, String.valueOf(partition.number()));
            cells.set(known.offset, String.valueOf(offset));
            cells.replaceAll(cell -> cell.isEmpty() && table.isCutAtSpaces() ? "-" : cell);
            text.append(table.write(cells));
          });
      return text.toString();
    }

    @Override
    public boolean readsAs(String text, SortedMap<Partition, Long> all) {
      try {
        return ExportParser.readWhole(text, new Export(export.topic, export.choice)).jobs().stream()
            .anyMatch(read -> read.job().equals(job) && read.offsets().equals(all));
      } catch (IOException unreadable) {
        return false;
      }
    }

    /** A new row repeats the cells that all rows of its topic share. */
    private List<String> shared(List<String> model, List<String> row) {
      for (int column = 0; column < width; column++) {
        if (!model.get(column).equals(row.get(column))) {
          model.set(column, "");
        }
      }
      return model;
    }

    private List<String> padded(List<String> row) {
      List<String> cells = new ArrayList<>(row.subList(0, Math.min(width, row.size())));
      cells.addAll(Collections.nCopies(width - cells.size(), ""));
      return cells;
    }
  }
}
