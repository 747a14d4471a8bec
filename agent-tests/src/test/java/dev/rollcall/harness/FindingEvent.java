package dev.rollcall.harness;

import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** One line of a findings file, read by its documented fields. */
public record FindingEvent(String json) {
  private static final Pattern RANGE = Pattern.compile("\\[(\\d+),(\\d+),(\\d+)]");

  /** Offsets from, inclusive, to until, exclusive. */
  public record Range(int partition, long from, long until) {}

  public String code() {
    return text("code");
  }

  public String level() {
    return text("level");
  }

  public String topic() {
    return text("topic");
  }

  /** A field that holds a name or a time. Empty if it is absent. */
  public String text(String field) {
    return group("\"" + field + "\":\"([^\"]*)\"");
  }

  public Instant time() {
    return Instant.parse(text("time"));
  }

  /** An entry of {@code numbers}, or -1 if it is absent. */
  public long number(String name) {
    String digits = group("\"numbers\":\\{[^}]*\"" + name + "\":(\\d+)");
    return digits.isEmpty() ? -1 : Long.parseLong(digits);
  }

  public List<Range> ranges(Topic topic) {
    return RANGE
        .matcher(group("\"ranges\":\\{[^}]*\"" + topic + "\":([^\"}]*)"))
        .results()
        .map(
            row ->
                new Range(
                    Integer.parseInt(row.group(1)),
                    Long.parseLong(row.group(2)),
                    Long.parseLong(row.group(3))))
        .toList();
  }

  /** The identities of the records in its ranges. */
  public List<String> recordsInRanges(Topic topic) {
    return ranges(topic).stream()
        .flatMap(
            range ->
                LongStream.range(range.from, range.until)
                    .mapToObj(offset -> topic + "/" + range.partition + "/" + offset))
        .toList();
  }

  /** What a {@code resolved} line has in common with the {@code found} line that it ends. */
  List<String> identity() {
    return List.of(text("run"), text("stream"), code(), topic(), text("subject"));
  }

  private String group(String regex) {
    Matcher match = Pattern.compile(regex).matcher(json);
    return match.find() ? match.group(1) : "";
  }
}
