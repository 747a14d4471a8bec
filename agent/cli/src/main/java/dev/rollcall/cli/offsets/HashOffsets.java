package dev.rollcall.cli.offsets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A Redis hash as {@code redis-cli} prints it: each field, and then its offset. */
final class HashOffsets {
  /** On a terminal: {@code 1) "0"}, or with protocol 3 {@code 1# "0" => "12"}. */
  private static final Pattern NUMBERED =
      Pattern.compile("\\d++(?:\\) \"(.*)\"|# \"(.*)\" => \"(.*)\")");

  private static final Pattern FIRST = Pattern.compile("\\s*+1[)#] \"");

  /** Into a file, it prints one bare word to a line. */
  private static final Pattern BARE =
      Pattern.compile("\\s*+(\\d++|[\\w.:|-]{1,300}\\d)[ \\t]*+\\n\\s*+-?\\d++[ \\t]*+(\\n|\\z)");

  private HashOffsets() {}

  static boolean recognises(String text) {
    return FIRST.matcher(text).lookingAt() || BARE.matcher(text).lookingAt();
  }

  static void read(String text, Export export) throws IOException {
    boolean numbered = FIRST.matcher(text).lookingAt();
    List<String> words = new ArrayList<>();
    List<String> places = new ArrayList<>();
    String[] lines = text.split("\n", -1);
    for (int line = 0; line < lines.length; line++) {
      String word = lines[line].trim();
      Matcher item = NUMBERED.matcher(word);
      if (item.matches()) {
        IntStream.rangeClosed(1, 3)
            .mapToObj(item::group)
            .filter(Objects::nonNull)
            .forEach(words::add);
      } else if (!word.isEmpty()) {
        words.add(word);
      }
      places.addAll(Collections.nCopies(words.size() - places.size(), "line " + (line + 1)));
    }
    for (int field = 0; field < words.size(); field += 2) {
      Key key = Key.parse(words.get(field));
      if (key == null || field + 1 == words.size()) {
        throw Numbers.refusal(
            places.get(field), words.get(field), "is not a partition with its offset after it");
      }
      // A mere column of offsets looks the same, but for its numbers.
      if (!numbered
          && key.topic() == null
          && Numbers.partition(key.partition(), places.get(field)) >= words.size() / 2) {
        throw new IOException(
            "it is one column of numbers, and not partitions from 0, each with its offset after it"
                + " (give the offsets "
                + Export.ACCEPTED
                + ")");
      }
      export
          .job(key.job(), StoredOffsets::rows)
          .add(
              export.topicOr(key.topic()),
              key.partition(),
              words.get(field + 1),
              places.get(field + 1));
    }
  }
}
