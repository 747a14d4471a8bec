package dev.rollcall.ledger;

import dev.rollcall.model.Fate;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Ranges;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;

/** An entry as lines of ASCII, each a name and a value. {@code docs/ledger.md} describes them. */
final class EntryFormat {
  private EntryFormat() {}

  static byte[] write(LedgerKey key, LedgerEntry entry) {
    StringBuilder body = new StringBuilder();
    line(body, "cluster", escape(key.cluster()));
    line(body, "job", escape(key.job()));
    line(body, "topic", escape(key.topic()));
    String topicId = entry.topicId();
    if (topicId != null) {
      line(body, "topic-id", escape(topicId));
    }
    line(body, "count", entry.count());
    line(body, "whole", entry.whole());
    line(body, "own", Runs.ofOffsets(entry.own()));
    line(body, "added", Runs.ofOffsets(entry.added()));
    line(body, "catching-up", Runs.ofNumbers(entry.catchingUp()));
    line(body, "failed-starts", entry.failedStarts());
    line(body, "record-size", entry.recordSize());
    entry.account().forEach((fate, ranges) -> line(body, nameOf(fate), Runs.ofRanges(ranges)));
    if (entry.refused()) {
      line(body, "refused", true);
    }
    return Envelope.seal(body);
  }

  static LedgerKey keyOf(byte[] bytes) throws UnusableEntryException {
    Map<String, String> values = valuesOf(bytes);
    try {
      return new LedgerKey(
          unescape(required(values, "cluster")),
          unescape(required(values, "job")),
          unescape(required(values, "topic")));
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      throw Envelope.torn("its key is malformed");
    }
  }

  private static Map<String, String> valuesOf(byte[] bytes) throws UnusableEntryException {
    Map<String, String> values = new HashMap<>();
    for (String line : Envelope.open(bytes).split("\n", -1)) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        values.put(line.substring(0, equals), line.substring(equals + 1));
      }
    }
    return values;
  }

  static LedgerEntry read(byte[] bytes) throws UnusableEntryException {
    Map<String, String> values = valuesOf(bytes);
    String topicId = values.get("topic-id");
    try {
      Map<Fate, SortedMap<Integer, Ranges>> account = new EnumMap<>(Fate.class);
      for (Fate fate : Fate.values()) {
        String ranges = values.get(nameOf(fate));
        if (ranges != null) {
          account.put(fate, Runs.toRanges(ranges));
        }
      }
      return new LedgerEntry(
              Integer.parseInt(required(values, "count")),
              topicId == null ? null : unescape(topicId),
              Boolean.parseBoolean(required(values, "whole")),
              Runs.toOffsets(required(values, "own")),
              Runs.toOffsets(required(values, "added")),
              Runs.toNumbers(required(values, "catching-up")),
              Integer.parseInt(required(values, "failed-starts")),
              Long.parseLong(required(values, "record-size")))
          .with(account, Boolean.parseBoolean(values.get("refused")));
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      throw Envelope.torn("a value is malformed");
    }
  }

  private static String nameOf(Fate fate) {
    return fate.name().toLowerCase(Locale.ROOT);
  }

  private static void line(StringBuilder body, String name, Object value) {
    body.append(name).append('=').append(value).append('\n');
  }

  private static String required(Map<String, String> values, String name)
      throws UnusableEntryException {
    String value = values.get(name);
    if (value == null) {
      throw Envelope.torn("it has no line for " + name);
    }
    return value;
  }

  private static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter < ' ' || letter > '~' || letter == '%') {
        escaped.append(String.format(Locale.ROOT, "%%%04x", (int) letter));
      } else {
        escaped.append(letter);
      }
    }
    return escaped.toString();
  }

  private static String unescape(String escaped) {
    StringBuilder text = new StringBuilder();
    int next = 0;
    while (next < escaped.length()) {
      char letter = escaped.charAt(next++);
      if (letter == '%') {
        letter = (char) Integer.parseInt(escaped.substring(next, next + 4), 16);
        next += 4;
      }
      text.append(letter);
    }
    return text.toString();
  }
}
