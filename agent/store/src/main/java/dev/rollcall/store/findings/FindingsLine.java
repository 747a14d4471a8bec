package dev.rollcall.store.findings;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One line of a findings file. Codes stay text, so that those of a later release show too. */
public final class FindingsLine {
  private static final Pattern ZONE_WITHOUT_COLON = Pattern.compile("([+-]\\d\\d)(\\d\\d)$");

  public final String kind;
  public final Instant time;
  public final Moment moment;
  public final String job;
  public final String run;
  public final String stream;
  public final String code;
  public final String topic;
  public final String subject;
  public final Level level;
  public final String message;
  public final String fix;
  public final List<PartitionState> partitions = new ArrayList<>();

  /** The size of its topic, or 0 if it does not say. */
  public final int partitionCount;

  /** Set in a {@code state} event. */
  public final @Nullable StreamSnapshot state;

  /** The number of the file or node that it was read from. */
  public final int source;

  /** Why a line cannot be read. */
  @RequiredArgsConstructor
  enum Flaw {
    TORN("torn, or not JSON"),
    ZEROED("it has zero bytes, as a crash leaves them in place of lines"),
    MALFORMED("a field is missing or malformed"),
    NEWER("written by a later release of Rollcall");

    final String why;
  }

  /** A file may hold any number of such lines, so it has no stack trace. */
  static final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1L;

    final Flaw flaw;

    UnreadableException(Flaw flaw) {
      super(flaw.why, null, false, false);
      this.flaw = flaw;
    }
  }

  /** Throws a runtime exception if a field is missing or of the wrong type. */
  public FindingsLine(Map<String, Object> fields, int source) {
    this(fields, source, 0);
  }

  private FindingsLine(Map<String, Object> fields, int source, int number) {
    this.source = source;
    kind = required(fields, "event");
    time = timeOf(required(fields, "time"));
    moment = Moment.of(time, (List<?>) fields.get("order"), source, number);
    job = required(fields, "job");
    run = required(fields, "run");
    stream = required(fields, "stream");
    code = isFound() || isResolved() ? required(fields, "code") : "";
    topic = optional(fields, "topic");
    subject = optional(fields, "subject");
    level = isFound() ? Level.valueOf(required(fields, "level")) : Level.INFO;
    message = optional(fields, "message");
    fix = optional(fields, "fix");
    Object numbers = fields.get("numbers");
    Object count = numbers == null ? null : ((Map<?, ?>) numbers).get("partitionCount");
    partitionCount = count == null ? 0 : Math.toIntExact(whole(count));
    Object recorded = fields.get("state");
    state = recorded == null ? null : SnapshotJson.from(recorded);
    Object topics = fields.get("partitions");
    if (topics != null) {
      ((Map<?, ?>) topics).forEach((name, rows) -> addRows((String) name, (List<?>) rows));
    }
  }

  static FindingsLine parse(String text, int source, int number) throws UnreadableException {
    Map<String, Object> fields;
    try {
      fields = JSON.std.mapFrom(text);
    } catch (IOException | RuntimeException notJson) {
      throw new UnreadableException(Flaw.TORN);
    }
    try {
      if (whole(fields.get("version")) > FindingJson.VERSION) {
        throw new UnreadableException(Flaw.NEWER);
      }
      return new FindingsLine(fields, source, number);
    } catch (RuntimeException malformed) {
      throw new UnreadableException(Flaw.MALFORMED);
    }
  }

  private void addRows(String name, List<?> rows) {
    for (Object each : rows) {
      List<?> row = (List<?>) each;
      Partition partition = new Partition(name, Math.toIntExact(whole(row.get(0))));
      Long offset = row.get(1) == null ? null : whole(row.get(1));
      Bounds bounds = new Bounds(whole(row.get(2)), whole(row.get(3)));
      partitions.add(new PartitionState(partition, offset, bounds));
    }
  }

  /** Also as databases and data frames write it back: with a space, or a zone without a colon. */
  private static Instant timeOf(String text) {
    String iso = ZONE_WITHOUT_COLON.matcher(text.replace(' ', 'T')).replaceFirst("$1:$2");
    return OffsetDateTime.parse(iso).toInstant();
  }

  /** Throws a runtime exception for anything but a whole number. */
  private static long whole(@Nullable Object number) {
    return new BigDecimal(String.valueOf(number)).longValueExact();
  }

  private static String required(Map<String, Object> fields, String name) {
    return (String) Objects.requireNonNull(fields.get(name), name);
  }

  private static String optional(Map<String, Object> fields, String name) {
    return fields.get(name) == null ? "" : required(fields, name);
  }

  public boolean isFound() {
    return kind.equals("found");
  }

  /** Whether its message tells what a bound has dropped of its job. It is of no stream. */
  public boolean isTrace() {
    return kind.equals("dropped");
  }

  public boolean isResolved() {
    return kind.equals("resolved");
  }

  /** A later event with the same key replaces this one. */
  public List<String> key() {
    return Arrays.asList(code, topic, subject);
  }

  public boolean is(Code known) {
    return code.equals(known.name());
  }
}
