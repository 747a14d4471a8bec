package dev.rollcall.cli.check;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.apache.commons.io.output.CloseShieldWriter;
import org.jspecify.annotations.Nullable;

/** The results of all jobs of one {@code check}, for people and for scripts. */
@RequiredArgsConstructor
final class CheckReport {
  private static final int JSON_VERSION = 1;

  /** Findings about no one job. */
  private final List<Finding> remarks;

  private final long now;
  @Getter private final List<CheckResult> results = new ArrayList<>();

  void add(CheckResult result) {
    results.add(result);
  }

  int status() {
    List<Finding> all = new ArrayList<>(remarks);
    results.forEach(result -> all.addAll(result.findings()));
    return CheckResult.statusOf(all);
  }

  void print(PrintWriter out) {
    for (CheckResult result : results) {
      if (!result.job().isEmpty()) {
        out.println("Job " + Words.oneLine(result.job()));
      }
      result.printTable(out, now);
      print(result.findings(), out);
      if (results.size() > 1) {
        out.println();
      }
    }
    print(remarks, out);
    if (results.size() > 1) {
      out.println(summary());
    }
  }

  static void print(List<Finding> findings, PrintWriter out) {
    findings.forEach(finding -> out.println(finding.level() + " " + finding.line()));
    out.flush();
  }

  void printJson(PrintWriter out) {
    List<Object> partitions = new ArrayList<>();
    List<Object> findings = new ArrayList<>();
    List<Object> lags = new ArrayList<>();
    List<Object> jobs = new ArrayList<>();
    for (CheckResult result : results) {
      result.rows().forEach(row -> partitions.add(ofJob(result, row)));
      result.findings().forEach(each -> findings.add(ofJob(result, FindingJson.of(each))));
      result.lags().forEach(lag -> lags.add(ofJob(result, lag)));
      if (!result.job().isEmpty()) {
        jobs.add(
            ofJob(
                result,
                Collections.singletonMap("status", CheckResult.statusOf(result.findings()))));
      }
    }
    remarks.forEach(each -> findings.add(FindingJson.of(each)));
    Map<String, Object> all = new LinkedHashMap<>();
    all.put("version", JSON_VERSION);
    all.put("status", status());
    all.put("partitions", partitions);
    all.put("findings", findings);
    all.put("lag", lags);
    all.put("jobs", jobs);
    try {
      JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES).write(all, CloseShieldWriter.wrap(out));
      out.println();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private String summary() {
    List<String> failing =
        results.stream()
            .filter(result -> CheckResult.statusOf(result.findings()) == ExitStatus.ERROR_FOUND)
            .map(result -> Words.oneLine(result.job()))
            .collect(Collectors.toList());
    return String.format(
        "%s, %s with an ERROR%s.",
        Words.count(results.size(), "job"),
        Words.number(failing.size()),
        failing.isEmpty() ? "" : ": " + Words.list(failing));
  }

  private static Map<String, @Nullable Object> ofJob(
      CheckResult result, Map<String, ? extends @Nullable Object> fields) {
    Map<String, @Nullable Object> named = new LinkedHashMap<>(fields);
    if (!result.job().isEmpty()) {
      named.put("job", result.job());
    }
    return named;
  }
}
