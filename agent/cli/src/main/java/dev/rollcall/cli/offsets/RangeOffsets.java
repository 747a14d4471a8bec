package dev.rollcall.cli.offsets;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spark's offset ranges, anywhere in a job's log. The end of a partition's last range counts. */
final class RangeOffsets {
  private static final Pattern START =
      Pattern.compile("OffsetRange\\(topic|topic: [\\w.-]++\\s++partition: \\d++\\s++offsets: ");

  /** As a range prints itself, and as the UI's batch page describes it. */
  private static final List<Pattern> RANGES =
      Arrays.asList(
          Pattern.compile(
              "OffsetRange\\(topic: *'([^']*+)', *partition: *(\\d++), *range: *\\[\\d++ *-> *(\\d++)\\]"),
          Pattern.compile(
              "topic: (\\S++)\\s++partition: (\\d++)\\s++offsets: \\d++ to (\\d++)(?![,.]\\d)"));

  private RangeOffsets() {}

  static boolean recognises(String text) {
    return START.matcher(text).find();
  }

  static void read(String text, Export export) throws IOException {
    export.requireNextOffsets();
    Map<Partition, Long> ends = new HashMap<>();
    StoredOffsets stored = export.job("", StoredOffsets::rows);
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      String place = "line " + (line + 1);
      for (Matcher start = START.matcher(lines[line]); start.find(); ) {
        Matcher range = rangeAt(lines[line], start.start(), place);
        stored.addTopic(range.group(1), place);
        Partition partition =
            new Partition(range.group(1), Numbers.partition(range.group(2), place));
        long end = Numbers.offset(range.group(3), place);
        Long earlier = ends.put(partition, end);
        if (earlier != null && earlier > end) {
          throw new IOException(
              String.format(
                  "%s takes partition %s of %s back from %s to %s (keep the last batch of one job)",
                  place, partition.number(), partition.topic(), earlier, end));
        }
      }
    }
    stored.addAll(ends, "it");
  }

  private static Matcher rangeAt(String line, int start, String place) throws IOException {
    for (Pattern form : RANGES) {
      Matcher range = form.matcher(line).region(start, line.length());
      if (range.lookingAt()) {
        return range;
      }
    }
    throw Numbers.refusal(place, line.substring(start), "is not a whole range");
  }
}
