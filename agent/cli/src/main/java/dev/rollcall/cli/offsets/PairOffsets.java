package dev.rollcall.cli.offsets;

import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import java.io.IOException;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A topic's offsets in one string: {@code 0:12,1:40}, or Hudi's {@code orders,0:12,1:40}. */
final class PairOffsets {
  private static final String TOPIC = "[\\s\"']*+([\\w.-]++) *+[,;] *+(?=\\d++ *+:)";
  private static final Pattern FIRST_PAIR =
      Pattern.compile(
          "[\\s\"']*+(?!\\d\\d:\\d\\d:)\\d++ *+:|" + TOPIC + "\\d++ *+: *+-?\\d++(?![:\\d])");
  private static final Pattern LEADING_TOPIC = Pattern.compile(TOPIC);

  private PairOffsets() {}

  static boolean recognises(String text) {
    return FIRST_PAIR.matcher(text).lookingAt();
  }

  static void read(String text, Export export) throws IOException {
    boolean namesTopics = LEADING_TOPIC.matcher(text).lookingAt();
    StoredOffsets stored = export.job("", all -> write(all, namesTopics));
    String topic = null;
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      String place = "line " + (line + 1);
      String pairs = lines[line];
      Matcher leading = LEADING_TOPIC.matcher(pairs);
      if (namesTopics && leading.lookingAt()) {
        topic = leading.group(1);
        pairs = pairs.substring(leading.end());
      }
      String tight = pairs.replaceAll("[\\s\"']+", " ").replaceAll(" ?: ?", ":");
      for (String pair : tight.split("[,; ]+", -1)) {
        int colon = pair.indexOf(':');
        if (colon > 0) {
          stored.add(
              export.topicOr(topic), pair.substring(0, colon), pair.substring(colon + 1), place);
        } else if (!pair.isEmpty()) {
          throw Numbers.refusal(place, pair, "is not partition:offset");
        }
      }
    }
  }

  private static String write(SortedMap<Partition, Long> all, boolean namesTopics) {
    StringBuilder text = new StringBuilder();
    new TreeMap<>(Partitions.byTopic(all))
        .forEach(
            (topic, offsets) -> {
              StringJoiner line = new StringJoiner(",", namesTopics ? topic + "," : "", "\n");
              offsets.forEach((number, offset) -> line.add(number + ":" + offset));
              text.append(line);
            });
    return text.toString();
  }
}
