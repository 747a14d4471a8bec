package dev.rollcall.cli.offsets;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A list of keys with their offsets: a printed Java or Scala map, <code>{orders-0=12}</code>, or a
 * store's own string, {@code orders:0:12,orders:1:40}.
 */
final class MapOffsets {
  private static final Pattern OPENING = Pattern.compile("\\s*+(?:\\w*Map\\(|[{\"'])?\\s*+");
  private static final Pattern BETWEEN = Pattern.compile("[\\s,;\"']*+(?:[)}][\\s\"']*+\\z)?");
  private static final Pattern ENTRY =
      Pattern.compile(
          "(?<open>\\[?)(?:(?<topic>(?=[\\d._-]*+[a-zA-Z])[\\w.-]{1,255})(?<joint>[-:,|/]))?"
              + "(?<partition>\\d++)(?<arrow>\\]? *+(?:=>?|->|[:,|]) *+)"
              + "(?:OffsetAndMetadata\\{offset=(?<commit>\\d++)[^}\\n]*+\\}|(?<offset>-?\\d++))"
              + "(?=[\\s,;\"')}]|\\z)");
  private static final Pattern COMMA = Pattern.compile(" *+[,;] *+");

  private MapOffsets() {}

  /** One {@code orders:0:12} to a line is a table, and <code>{0:12}</code> is JSON. */
  static boolean recognises(String text) {
    Matcher first = at(ENTRY, text, endOf(OPENING, text, 0));
    if (!first.lookingAt()) {
      return false;
    }
    if (first.group("arrow").matches(".*[=>].*")) {
      return true;
    }
    if (first.group("topic") == null) {
      return false;
    }
    Matcher comma = at(COMMA, text, first.end());
    Matcher second = comma.lookingAt() ? at(ENTRY, text, comma.end()) : null;
    return (second != null && second.lookingAt() && shapeOf(second).equals(shapeOf(first)))
        || (first.group("joint").equals("-") && first.group("arrow").contains(":"));
  }

  static void read(String text, Export export) throws IOException {
    int next = endOf(OPENING, text, 0);
    String opening = text.substring(0, next).replaceAll("[\\s\"']", "");
    String closing = opening.isEmpty() ? "" : opening.equals("{") ? "}" : ")";
    if (!text.replaceAll("[\\s\"']", "").endsWith(closing)) {
      throw new IOException("it is cut short, as it does not end with " + closing);
    }
    Matcher first = at(ENTRY, text, next);
    Matcher entry = ENTRY.matcher(text);
    first.lookingAt();
    Matcher comma = at(COMMA, text, first.end());
    String between = comma.lookingAt() ? comma.group() : opening.isEmpty() ? "\n" : ", ";
    StoredOffsets stored =
        export.job(
            "", all -> write(all, first, new StringJoiner(between, opening, closing + "\n")));
    long line = 1;
    for (int counted = 0; next < text.length(); next = endOf(BETWEEN, text, entry.end())) {
      line += text.substring(counted, next).chars().filter(letter -> letter == '\n').count();
      counted = next;
      if (!entry.region(next, text.length()).lookingAt()
          || !shapeOf(entry).equals(shapeOf(first))) {
        String rest = text.substring(next).trim();
        throw Numbers.refusal("line " + line, rest, "is not like " + first.group());
      }
      stored.add(
          export.topicOr(entry.group("topic")),
          entry.group("partition"),
          entry.group(entry.group("commit") == null ? "offset" : "commit"),
          "line " + line);
    }
  }

  private static String write(SortedMap<Partition, Long> all, Matcher like, StringJoiner text) {
    String joint = like.group("joint");
    all.forEach(
        (each, offset) ->
            text.add(
                like.group("open")
                    + (joint == null ? "" : each.topic() + joint)
                    + each.number()
                    + like.group("arrow")
                    + offset));
    return text.toString();
  }

  private static String shapeOf(Matcher entry) {
    return entry.group("joint") + entry.group("arrow").replace(" ", "");
  }

  private static Matcher at(Pattern pattern, String text, int start) {
    return pattern.matcher(text).region(start, text.length());
  }

  private static int endOf(Pattern optional, String text, int start) {
    Matcher match = at(optional, text, start);
    return match.lookingAt() ? match.end() : start;
  }
}
