package dev.rollcall.report;

import dev.rollcall.findings.Code;
import dev.rollcall.findings.Level;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One line of a findings file. Codes stay text, so that those of a later release show too. */
public final class Event {
  final String kind;
  final Instant time;
  final String job;
  final String run;
  final String stream;
  final String code;
  final String topic;
  final String subject;
  final Level level;
  final String message;
  final String fix;
  final List<PartitionState> partitions = new ArrayList<>();

  /** Throws a runtime exception if a field is missing or of the wrong type. */
  Event(Map<String, Object> fields) {
    kind = required(fields, "event");
    time = timeOf(required(fields, "time"));
    job = required(fields, "job");
    run = required(fields, "run");
    stream = required(fields, "stream");
    code = isFound() || isResolved() ? required(fields, "code") : "";
    topic = optional(fields, "topic");
    subject = optional(fields, "subject");
    level = isFound() ? Level.valueOf(required(fields, "level")) : Level.INFO;
    message = optional(fields, "message");
    fix = optional(fields, "fix");
    Object topics = fields.get("partitions");
    if (topics != null) {
      ((Map<?, ?>) topics).forEach((name, rows) -> addRows((String) name, (List<?>) rows));
    }
  }

  private void addRows(String name, List<?> rows) {
    for (Object each : rows) {
      List<?> row = (List<?>) each;
      partitions.add(
          new PartitionState(
              new Partition(name, Math.toIntExact(whole(row.get(0)))),
              row.get(1) == null ? null : whole(row.get(1)),
              new Bounds(whole(row.get(2)), whole(row.get(3)))));
    }
  }

  /** Also as databases and data frames write it back: with a space, or a zone without a colon. */
  private static Instant timeOf(String text) {
    String iso = text.replace(' ', 'T').replaceFirst("([+-]\\d\\d)(\\d\\d)$", "$1:$2");
    return OffsetDateTime.parse(iso).toInstant();
  }

  /** Throws a runtime exception for anything but a whole number. */
  static long whole(@Nullable Object number) {
    return new BigDecimal(String.valueOf(number)).longValueExact();
  }

  private static String required(Map<String, Object> fields, String name) {
    return (String) Objects.requireNonNull(fields.get(name), name);
  }

  private static String optional(Map<String, Object> fields, String name) {
    return fields.get(name) == null ? "" : required(fields, name);
  }

  boolean isFound() {
    return kind.equals("found");
  }

  boolean isResolved() {
    return kind.equals("resolved");
  }

  /** A later event with the same key replaces this one. */
  List<String> key() {
    return Arrays.asList(code, topic, subject);
  }

  Health health() {
    if (code.equals(Code.CHECK_FAILED.name())) {
      return Health.UNCHECKED;
    }
    return level == Level.INFO ? Health.OK : Health.valueOf(level.name());
  }
}
