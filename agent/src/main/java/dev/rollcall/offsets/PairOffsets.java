package dev.rollcall.offsets;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One topic's offsets in one string: {@code 0:12,1:40}. */
final class PairOffsets {
  private static final Pattern FIRST_PAIR = Pattern.compile("[\\s\"']*+\\d++ *+:");

  private PairOffsets() {}

  static boolean recognises(String text) {
    return FIRST_PAIR.matcher(text).lookingAt();
  }

  static StoredOffsets parse(String text, @Nullable String topic) throws IOException {
    StoredOffsets stored = new StoredOffsets(PairOffsets::write);
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      String place = "line " + (line + 1);
      String tight = lines[line].replaceAll("[\\s\"']+", " ").replaceAll(" ?: ?", ":");
      for (String pair : tight.split("[,; ]+", -1)) {
        int colon = pair.indexOf(':');
        if (colon > 0) {
          stored.add(
              StoredOffsets.named(topic),
              pair.substring(0, colon),
              pair.substring(colon + 1),
              place);
        } else if (!pair.isEmpty()) {
          throw Numbers.refusal(place, pair, "is not partition:offset");
        }
      }
    }
    return stored;
  }

  private static String write(SortedMap<Partition, Long> all) {
    StringJoiner text = new StringJoiner(",", "", "\n");
    all.forEach((partition, offset) -> text.add(partition.number() + ":" + offset));
    return text.toString();
  }
}
