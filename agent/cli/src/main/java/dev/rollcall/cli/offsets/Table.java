package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.Getter;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Text that is cut into rows and cells, at whichever delimiter it uses. */
final class Table {
  private static final char[] DELIMITERS = {'\t', ';', '|', ',', ':', ' '};
  private static final int SAMPLE_LINES = 200;
  private static final Pattern HEADER_AND_ROW =
      Pattern.compile("(?md)^( *+[a-zA-Z][^\\d\\n]*+)$(?=[-=\\s]*+([^\\n]*\\d.*))");

  private final char delimiter;

  /** The rows that are not empty, by line number. */
  @Getter private final SortedMap<Long, List<String>> rows = new TreeMap<>();

  Table(String text) throws IOException {
    // Some database shells draw their tables with these.
    String plain = text.replace((char) 0x2502, '|');
    delimiter = delimiterOf(plain);
    String cuttable =
        delimiter == ' '
            ? withJoinedNames(plain).replaceAll("[ \\t]+", " ").replaceAll("(?m)^ ", "")
            : plain;
    CSVFormat format =
        format()
            .builder()
            .setIgnoreEmptyLines(false)
            .setIgnoreSurroundingSpaces(delimiter != ' ')
            .setTrailingData(true)
            .get();
    long line = 1;
    try (CSVParser parser = format.parse(new StringReader(cuttable))) {
      for (CSVRecord record : parser) {
        List<String> cells = record.stream().map(Table::bare).collect(Collectors.toList());
        if (cells.stream().anyMatch(cell -> !cell.isEmpty())) {
          rows.put(line, cells);
        }
        line = parser.getCurrentLineNumber() + 1;
      }
    } catch (UncheckedIOException unclosed) {
      throw new IOException("a quotation mark in line " + line + " is never closed", unclosed);
    }
  }

  /** Whether a cell would be a row of offsets, had it been cut at another delimiter. */
  static boolean hidesARow(String cell) {
    return cell.matches("[\\w.\"-]++([\\s,;|:\"]++\\d++)++[\\s,;|\"]*+");
  }

  boolean isCutAtSpaces() {
    return delimiter == ' ';
  }

  String write(List<String> cells) {
    StringJoiner line = new StringJoiner(String.valueOf(delimiter), "", "\n");
    // The library would quote an empty first cell.
    cells.forEach(cell -> line.add(cell.isEmpty() ? "" : format().format(cell)));
    return line.toString();
  }

  private CSVFormat format() {
    return CSVFormat.DEFAULT.builder().setDelimiter(delimiter).get();
  }

  /** In a header that is aligned by spaces, one space may lie inside a name. The rows show that. */
  private static String withJoinedNames(String text) {
    Matcher lines = HEADER_AND_ROW.matcher(text);
    StringBuffer joined = new StringBuffer();
    while (lines.find()) {
      String header = lines.group(1).replaceAll("(?<=\\S) (?=\\S)", "_");
      boolean fits = wordsIn(header) == wordsIn(lines.group(2));
      lines.appendReplacement(joined, Matcher.quoteReplacement(fits ? header : lines.group(1)));
    }
    return lines.appendTail(joined).toString();
  }

  private static int wordsIn(String line) {
    return line.trim().split("\\s+", -1).length;
  }

  private static String bare(String cell) {
    return cell.trim().replaceFirst("^'(.*)'$|^=\"(.*)\"$", "$1$2").trim();
  }

  /** The one that gives the most lines with two numbers. */
  private static char delimiterOf(String text) {
    List<String> sample =
        Pattern.compile("\n")
            .splitAsStream(text)
            .filter(line -> line.matches(".*\\d.*"))
            .limit(SAMPLE_LINES)
            .collect(Collectors.toList());
    char best = ',';
    long most = 0;
    for (char delimiter : DELIMITERS) {
      long fitting = sample.stream().filter(line -> numbersIn(line, delimiter) >= 2).count();
      if (fitting > most) {
        best = delimiter;
        most = fitting;
      }
    }
    return best;
  }

  private static long numbersIn(String line, char delimiter) {
    return Pattern.compile(String.valueOf(delimiter), Pattern.LITERAL)
        .splitAsStream(line)
        .filter(cell -> Numbers.looksLikeOne(bare(cell).replace("\"", "")))
        .count();
  }
}
