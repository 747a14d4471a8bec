package dev.rollcall.cli;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Level;
import dev.rollcall.findings.Words;
import dev.rollcall.model.PartitionState;
import dev.rollcall.sinks.FindingJson;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What {@code check} found, for people and for scripts. */
final class CheckResult {
  private static final int JSON_VERSION = 1;
  private static final List<String> COLUMNS =
      Arrays.asList("topic", "partition", "stored", "start", "end", "unread", "expired");

  private final List<PartitionState> states;
  private final boolean hasOffsets;
  private final List<Finding> findings;

  /** The assurance is what to say of sizes if nothing is wrong. */
  CheckResult(
      List<PartitionState> states, boolean hasOffsets, List<Finding> found, String assurance) {
    this.states = states;
    this.hasOffsets = hasOffsets;
    findings = new ArrayList<>(found);
    findings.sort(Comparator.comparing(Finding::level).reversed());
    if (findings.stream().allMatch(finding -> finding.level() == Level.INFO)) {
      findings.add(allIsWell(assurance));
    }
  }

  int status() {
    return ExitStatus.of(
        findings.stream().anyMatch(finding -> finding.level() == Level.ERROR),
        findings.stream()
            .anyMatch(
                finding ->
                    finding.code() == Code.CHECK_FAILED || finding.code() == Code.LIMIT_UNKNOWN));
  }

  void printTable(PrintWriter out) {
    if (states.isEmpty()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        COLUMNS.stream().map(name -> name.toUpperCase(Locale.ROOT)).collect(Collectors.toList()));
    for (PartitionState state : states) {
      rows.add(
          values(state).stream()
              .map(value -> Objects.toString(value, "-"))
              .collect(Collectors.toList()));
    }
    StringJoiner format = new StringJoiner("  ");
    for (int i = 0; i < COLUMNS.size(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1);
      format.add((column == 0 ? "%-" : "%") + width + "s");
    }
    rows.forEach(row -> out.println(String.format(format.toString(), row.toArray())));
    out.println();
  }

  void printFindings(PrintWriter out) {
    findings.forEach(finding -> out.println(finding.level() + " " + finding.line()));
    out.flush();
  }

  String json() {
    List<Object> partitions = new ArrayList<>();
    for (PartitionState state : states) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      List<@Nullable Object> values = values(state);
      IntStream.range(0, COLUMNS.size())
          .forEach(column -> fields.put(COLUMNS.get(column), values.get(column)));
      partitions.add(fields);
    }
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("version", JSON_VERSION);
    result.put("status", status());
    result.put("partitions", partitions);
    result.put("findings", findings.stream().map(FindingJson::of).collect(Collectors.toList()));
    try {
      return JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).asString(result);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private List<@Nullable Object> values(PartitionState state) {
    return Arrays.<@Nullable Object>asList(
        state.partition().topic(),
        state.partition().number(),
        state.offset(),
        state.bounds().start(),
        state.bounds().end(),
        hasOffsets ? state.waiting() : null,
        hasOffsets ? state.expired() : null);
  }

  private Finding allIsWell(String assurance) {
    Set<String> topics =
        states.stream()
            .map(state -> state.partition().topic())
            .collect(Collectors.toCollection(TreeSet::new));
    String which =
        states.stream().allMatch(state -> state.offset() != null) ? "" : " that has records";
    String message =
        hasOffsets
            ? "The offsets cover every partition of " + Words.list(topics) + which + ". "
            : "The sizes given fit " + Words.list(topics) + "; no offsets were checked. ";
    return Finding.of(
            Code.STREAM_OK,
            topics.size() == 1 ? topics.iterator().next() : null,
            message + assurance)
        .number("partitionCount", states.size())
        .build();
  }
}
