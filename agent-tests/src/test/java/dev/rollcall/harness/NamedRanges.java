package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The offsets that findings name in their {@code ranges}, read with none of the agent's code. */
public final class NamedRanges {
  private static final Pattern FIELD = Pattern.compile("\"ranges\":\\{([^}]*)}");
  private static final Pattern TOPIC = Pattern.compile("\"([^\"]+)\":([^\"]*)");
  private static final Pattern RANGE = Pattern.compile("\\[(\\d+),(\\d+),(\\d+)]");

  private final Set<Range> ranges = new HashSet<>();

  private record Range(String topic, int partition, long from, long until) {}

  private NamedRanges(Path findings, String... codes) {
    if (Files.exists(findings)) {
      new String(unchecked(() -> Files.readAllBytes(findings)), UTF_8)
          .lines()
          .filter(
              line -> Stream.of(codes).anyMatch(code -> line.contains("\"code\":\"" + code + "\"")))
          .flatMap(line -> FIELD.matcher(line).results())
          .forEach(field -> read(field.group(1)));
    }
  }

  /** What the findings file has so far named as never processed. */
  public static NamedRanges missed(Path findings) {
    return new NamedRanges(findings, "RECORDS_SKIPPED", "RECORDS_EXPIRED");
  }

  /** What it has so far named as processed twice. */
  public static NamedRanges repeated(Path findings) {
    return new NamedRanges(findings, "RECORDS_REPEATED");
  }

  public boolean contains(String topic, int partition, long offset) {
    return ranges.stream()
        .anyMatch(
            range ->
                range.topic.equals(topic)
                    && range.partition == partition
                    && range.from <= offset
                    && offset < range.until);
  }

  /** For the identity that {@link Topic} gives a record. */
  public boolean contains(String record) {
    String[] fields = record.split("/", -1);
    return contains(fields[0], Integer.parseInt(fields[1]), Long.parseLong(fields[2]));
  }

  private void read(String byTopic) {
    for (Matcher topic = TOPIC.matcher(byTopic); topic.find(); ) {
      for (Matcher range = RANGE.matcher(topic.group(2)); range.find(); ) {
        ranges.add(
            new Range(
                topic.group(1),
                Integer.parseInt(range.group(1)),
                Long.parseLong(range.group(2)),
                Long.parseLong(range.group(3))));
      }
    }
  }
}
