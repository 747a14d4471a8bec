package dev.rollcall.store.ledger;

import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.OffsetHistory;
import dev.rollcall.model.OffsetOutcome;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** An entry as lines of ASCII, each a name and a value. {@code docs/formats.md} describes them. */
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
    line(body, "own", Runs.ofOffsets(entry.own()));
    line(body, "added", Runs.ofOffsets(entry.added()));
    line(body, "catching-up", Runs.ofNumbers(entry.catchingUp()));
    line(body, "failed-starts", entry.failedStarts());
    line(body, "record-size", entry.recordSize());
    entry
        .account()
        .outcomes()
        .forEach((outcome, ranges) -> line(body, nameOf(outcome), Runs.ofRanges(ranges)));
    writeRestOf(entry.account(), body);
    line(body, "listed", Runs.ofNumbers(entry.listed()));
    Boundaries boundaries = entry.boundaries();
    line(body, "boundaries", Runs.ofBoundaries(boundaries.succeeded()));
    Boundary submitted = boundaries.submitted();
    line(body, "by-default", entry.addedByDefault());
    line(body, "submitted", submitted == null ? "" : Runs.ofBoundary(submitted));
    line(body, "ended", boundaries.ended());
    line(body, "store-drops", boundaries.storeDrops());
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
      OffsetHistory account = new OffsetHistory();
      for (OffsetOutcome outcome : OffsetOutcome.values()) {
        String ranges = values.get(nameOf(outcome));
        if (ranges != null) {
          account.put(outcome, Runs.toRanges(ranges));
        }
      }
      readRestOf(account, values);
      LedgerEntry entry =
          new LedgerEntry(
                  Integer.parseInt(required(values, "count")),
                  topicId == null ? null : unescape(topicId),
                  Runs.toOffsets(required(values, "own")),
                  Runs.toOffsets(required(values, "added")),
                  Runs.toNumbers(required(values, "catching-up")),
                  Integer.parseInt(required(values, "failed-starts")),
                  Long.parseLong(required(values, "record-size")))
              .withAccount(account);
      return Envelope.isVersion1(bytes) ? fromVersion1(entry, values) : withRest(entry, values);
    } catch (IllegalArgumentException | IndexOutOfBoundsException malformed) {
      throw Envelope.torn("a value is malformed");
    }
  }

  private static LedgerEntry withRest(LedgerEntry entry, Map<String, String> values)
      throws UnusableEntryException {
    return entry
        .withListed(Runs.toNumbers(required(values, "listed")))
        .withAddedByDefault(Boolean.parseBoolean(values.get("by-default")))
        .withBoundaries(
            new Boundaries(
                Runs.toBoundaries(values.getOrDefault("boundaries", "")),
                Runs.toBoundaries(values.getOrDefault("submitted", "")).stream()
                    .findAny()
                    .orElse(null),
                Boolean.parseBoolean(values.get("ended")),
                Boolean.parseBoolean(values.get("store-drops"))));
  }

  /** Its offsets are one boundary, and it has no record of the run's end. */
  private static LedgerEntry fromVersion1(LedgerEntry entry, Map<String, String> values) {
    if (entry.added().isEmpty()) {
      return entry;
    }
    Map<Integer, Long> processed = new TreeMap<>(entry.added());
    processed.values().removeIf(offset -> offset == LedgerEntry.NO_OFFSET);
    return entry
        .withAddedByDefault(Boolean.parseBoolean(values.get("whole")))
        .withBoundaries(Boundaries.NONE.plus(new Boundary(entry.own(), processed)));
  }

  private static void writeRestOf(OffsetHistory account, StringBuilder body) {
    if (!account.positions().isEmpty()) {
      line(body, "positions", Runs.ofPositions(account.positions()));
    }
    if (!account.cuts().isEmpty()) {
      line(body, "cuts", Runs.ofCuts(account.cuts()));
    }
    if (!account.detours().isEmpty()) {
      line(body, "detours", Runs.ofDetours(account.detours()));
    }
    if (account.keepsOffsets()) {
      line(body, "keeps-offsets", true);
    }
    if (account.recreations() > 0) {
      line(body, "recreations", account.recreations());
    }
  }

  private static void readRestOf(OffsetHistory account, Map<String, String> values) {
    account.positions().putAll(Runs.toPositions(values.getOrDefault("positions", "")));
    account.cuts().putAll(Runs.toCuts(values.getOrDefault("cuts", "")));
    account.detours().putAll(Runs.toDetours(values.getOrDefault("detours", "")));
    account.keepsOffsets(Boolean.parseBoolean(values.get("keeps-offsets")));
    account.recreations(Integer.parseInt(values.getOrDefault("recreations", "0")));
  }

  private static String nameOf(OffsetOutcome outcome) {
    return outcome.name().toLowerCase(Locale.ROOT).replace('_', '-');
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
