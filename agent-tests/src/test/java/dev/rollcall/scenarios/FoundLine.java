package dev.rollcall.scenarios;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Topic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** One finding in a findings file. */
record FoundLine(String json) {
  /** Those that were found and not resolved since. */
  static List<FoundLine> standing(Path file) {
    Map<List<String>, FoundLine> standing = new LinkedHashMap<>();
    List<String> lines = Files.exists(file) ? unchecked(() -> Files.readAllLines(file)) : List.of();
    for (FoundLine line :
        lines.stream().filter(l -> l.endsWith("}")).map(FoundLine::new).toList()) {
      List<String> key = List.of(line.code(), line.topic(), line.text("subject"));
      if (line.text("event").equals("found")) {
        standing.put(key, line);
      } else if (line.text("event").equals("resolved")) {
        standing.remove(key);
      }
    }
    return List.copyOf(standing.values());
  }

  static List<FoundLine> standing(Path file, String code) {
    return standing(file).stream().filter(line -> line.code().equals(code)).toList();
  }

  String code() {
    return text("code");
  }

  String level() {
    return text("level");
  }

  String topic() {
    return text("topic");
  }

  String fix() {
    return text("fix");
  }

  /** One of its numbers, or -1. */
  long number(String name) {
    String digits = first("\"numbers\":\\{[^}]*\"" + name + "\":(\\d+)");
    return digits.isEmpty() ? -1 : Long.parseLong(digits);
  }

  /** The identities of the records in its ranges. */
  List<String> recordsInRanges(Topic topic) {
    String rows = first("\"ranges\":\\{[^}]*\"" + topic + "\":\\[([\\[\\]\\d,]*)");
    List<String> records = new ArrayList<>();
    Matcher row = Pattern.compile("\\[(\\d+),(\\d+),(\\d+)]").matcher(rows);
    while (row.find()) {
      LongStream.range(Long.parseLong(row.group(2)), Long.parseLong(row.group(3)))
          .forEach(offset -> records.add(topic + "/" + row.group(1) + "/" + offset));
    }
    return records;
  }

  private String text(String field) {
    return first("\"" + field + "\":\"([^\"]*)\"");
  }

  private String first(String pattern) {
    Matcher match = Pattern.compile(pattern).matcher(json);
    return match.find() ? match.group(1) : "";
  }
}
