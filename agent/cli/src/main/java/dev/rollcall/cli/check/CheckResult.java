package dev.rollcall.cli.check;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.core.lag.LagWords;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.SnapshotJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** What {@code check} found of one job. */
final class CheckResult {
  private static final char UNDECODABLE = 0xfffd;

  /** Null where only sizes are checked. */
  private final @Nullable StoredOffsets stored;

  private final List<OffsetCheck> topics;

  /** The worst first. */
  @Getter private final List<Finding> findings = new ArrayList<>();

  /** The assurance is what to say of sizes if nothing is wrong. */
  CheckResult(
      @Nullable StoredOffsets stored,
      List<OffsetCheck> topics,
      List<Finding> ofSizes,
      String assurance) {
    this.stored = stored;
    this.topics = topics;
    topics.forEach(topic -> findings.addAll(topic.findings));
    findings.addAll(ofSizes);
    findings.sort(Comparator.comparing(Finding::level).reversed());
    if (findings.stream().allMatch(finding -> finding.level() == Level.INFO)) {
      findings.add(allIsWell(assurance));
    }
  }

  static int statusOf(List<Finding> findings) {
    Set<Code> doubts = EnumSet.of(Code.CHECK_FAILED, Code.LIMIT_UNKNOWN);
    return ExitStatus.of(
        findings.stream().anyMatch(finding -> finding.level() == Level.ERROR),
        findings.stream().map(Finding::code).anyMatch(doubts::contains));
  }

  /** Empty where the offsets name none. */
  String job() {
    return stored == null ? "" : stored.job();
  }

  /** The job's offsets with the missing partitions, in the form that they came in. */
  String completed() {
    Map<Partition, Long> starts = new HashMap<>();
    topics.forEach(topic -> starts.putAll(topic.missingStarts()));
    try {
      String completed = Objects.requireNonNull(stored).safelyCompletedWith(starts);
      if (completed.indexOf(UNDECODABLE) >= 0) {
        throw new IOException(
            "it has bytes that are not UTF-8, and would come out changed; save it as UTF-8");
      }
      return completed;
    } catch (IOException odd) {
      throw new CommandFailure("Could not complete the file: " + odd.getMessage() + ".", odd);
    }
  }

  void printTable(PrintWriter out, long now) {
    List<Map<String, @Nullable Object>> rows = rows();
    if (rows.isEmpty()) {
      return;
    }
    List<List<String>> lines = new ArrayList<>();
    lines.add(cells(rows.get(0).keySet(), name -> String.valueOf(name).toUpperCase(Locale.ROOT)));
    rows.forEach(row -> lines.add(cells(row.values(), value -> Objects.toString(value, "-"))));
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < lines.get(0).size(); i++) {
      int column = i;
      int width = lines.stream().mapToInt(line -> line.get(column).length()).max().orElse(1);
      format.add((column == 0 ? "%-" : "%") + width + "s");
    }
    lines.forEach(line -> out.println(String.format(format.toString(), line.toArray())));
    out.println();
    for (OffsetCheck topic : topics) {
      List<String> times =
          topic.lag == null ? Collections.emptyList() : LagWords.sentences(topic.lag, now);
      if (!times.isEmpty()) {
        out.println(topic.topic + ": " + String.join(" ", times));
      }
    }
  }

  /** One for each partition. Their names are public. */
  List<Map<String, @Nullable Object>> rows() {
    boolean usesLedger = topics.stream().anyMatch(topic -> !topic.fromLedger.isEmpty());
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (OffsetCheck topic : topics) {
      for (PartitionState state : topic.states) {
        Map<String, @Nullable Object> row = new LinkedHashMap<>();
        row.put("topic", topic.topic);
        row.put("partition", state.partition().number());
        row.put("stored", topic.stored.get(state.partition()));
        row.put("start", state.bounds().start());
        row.put("end", state.bounds().end());
        row.put("unread", stored == null ? null : state.waiting());
        row.put("expired", stored == null ? null : state.expired());
        if (usesLedger) {
          row.put("ledger", topic.fromLedger.get(state.partition()));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** One for each topic that has offsets, with the fields that it has in the findings file. */
  List<Map<String, Object>> lags() {
    List<Map<String, Object>> lags = new ArrayList<>();
    for (OffsetCheck topic : topics) {
      if (topic.lag != null) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("topic", topic.topic);
        try {
          fields.putAll(JSON.std.mapFrom(SnapshotJson.FIELDS.asString(topic.lag)));
        } catch (IOException impossible) {
          throw new UncheckedIOException(impossible);
        }
        lags.add(fields);
      }
    }
    return lags;
  }

  private static List<String> cells(Collection<?> values, Function<@Nullable Object, String> text) {
    return values.stream().map(text).collect(Collectors.toList());
  }

  private Finding allIsWell(String assurance) {
    List<String> names = topics.stream().map(topic -> topic.topic).collect(Collectors.toList());
    List<PartitionState> states =
        topics.stream().flatMap(topic -> topic.states.stream()).collect(Collectors.toList());
    String share = topics.stream().anyMatch(OffsetCheck::hasShare) ? "the job's share of " : "";
    String which =
        states.stream().allMatch(state -> state.offset() != null) ? "" : " that has records";
    String message =
        stored != null
            ? "The offsets cover every partition of " + share + Words.list(names) + which + ". "
            : "The sizes given fit " + Words.list(names) + "; no offsets were checked. ";
    return Finding.of(Code.STREAM_OK, names.size() == 1 ? names.get(0) : null, message + assurance)
        .number("partitionCount", states.size())
        .build();
  }
}
