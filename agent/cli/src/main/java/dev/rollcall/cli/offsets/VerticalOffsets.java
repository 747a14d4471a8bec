package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A table printed with a line for each cell: MySQL's {@code \G}, psql's {@code \x} and the like.
 */
final class VerticalOffsets {
  /** Of MySQL, psql, Spark's {@code show} and cqlsh. */
  private static final Pattern ROW_START =
      Pattern.compile(
          "(?md)^ *+(\\*++ \\d++\\. row \\*++|-\\[ RECORD \\d++ \\][-+]*+|-RECORD \\d++-*+|@ Row \\d++)[ \\t]*+$");

  private static final Pattern CELL = Pattern.compile("\\s*+([^:|]++)[:|](.*)");

  private final Records records;
  private final List<String> names = new ArrayList<>();
  private List<String> cells = new ArrayList<>();
  private @Nullable String place;

  private List<String> header = Collections.emptyList();

  private VerticalOffsets(Export export) {

    records = new Records(export, job -> StoredOffsets::rows);
  }

  static boolean recognises(String text) {
    return ROW_START.matcher(text).find();
  }

  static void read(String text, Export export) throws IOException {
    VerticalOffsets reader = new VerticalOffsets(export);
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      Matcher cell = CELL.matcher(lines[line]);
      if (ROW_START.matcher(lines[line]).matches()) {
        reader.endRow();
        reader.place = "line " + (line + 1);
      } else if (cell.matches() && reader.place != null) {
        reader.names.add(cell.group(1).trim());
        reader.cells.add(cell.group(2).trim());
      }
    }
    reader.endRow();
  }

  private void endRow() throws IOException {
    if (place == null) {
      return;
    }
    records.export.saw(names, cells);
    boolean cutShort = !names.containsAll(header);
    Columns columns = cutShort ? null : records.columnsOf(names, place);
    if (columns == null) {
      throw new IOException(
          "the row in "
              + place
              + (cutShort
                  ? " lacks a column of the row before it"
                  : " has no column named partition"));
    }
    header = new ArrayList<>(names);
    records.add(columns, cells, Key.NONE, place);
    names.clear();
    cells = new ArrayList<>();
  }
}
