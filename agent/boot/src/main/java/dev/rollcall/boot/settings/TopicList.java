package dev.rollcall.boot.settings;

import java.util.ArrayList;
import java.util.List;

/** Topic names separated by commas, with {@code *} for any run of characters. */
public final class TopicList {
  private final List<String> patterns = new ArrayList<>();

  TopicList(String commaList) {
    for (String pattern : commaList.split(",", -1)) {
      if (!pattern.trim().isEmpty()) {
        patterns.add(pattern.trim());
      }
    }
  }

  /** Whether any entry covers the topic. Case counts, as it does in Kafka. */
  public boolean contains(String topic) {
    for (String pattern : patterns) {
      if (matches(pattern.split("\\*", -1), topic)) {
        return true;
      }
    }
    return false;
  }

  /** The entries, as they were given. */
  List<String> entries() {
    return new ArrayList<>(patterns);
  }

  /** Whether each entry could be a topic's name. One that cannot would never match, in silence. */
  boolean isWellFormed() {
    for (String pattern : patterns) {
      for (int i = 0; i < pattern.length(); i++) {
        char letter = pattern.charAt(i);
        if (letter > 'z' || !(Character.isLetterOrDigit(letter) || "._-*".indexOf(letter) >= 0)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean matches(String[] pieces, String topic) {
    if (pieces.length == 1) {
      return topic.equals(pieces[0]);
    }
    if (!topic.startsWith(pieces[0])) {
      return false;
    }
    int from = pieces[0].length();
    for (int i = 1; i < pieces.length - 1; i++) {
      int at = topic.indexOf(pieces[i], from);
      if (at < 0) {
        return false;
      }
      from = at + pieces[i].length();
    }
    return topic.substring(from).endsWith(pieces[pieces.length - 1]);
  }
}
