package dev.rollcall.cli.plan;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** What {@code plan} found, as lines for people or for scripts. */
@RequiredArgsConstructor
final class PlanResult {
  private static final int JSON_VERSION = 1;

  private final List<JobPlan> jobs;

  List<String> text() {
    List<String> lines = new ArrayList<>();
    for (JobPlan job : jobs) {
      if (job.isConcerned()) {
        lines.add(row(job.outcome().keyword(), job.job()));
        lines.add(row("", job.why()));
        job.warnings().forEach(warning -> lines.add(row("", "Also: " + warning)));
        if (!job.fix().isEmpty()) {
          lines.add(row("", "Fix: " + job.fix()));
        }
      }
    }
    StringJoiner summary = new StringJoiner(", ", Words.count(jobs.size(), "job") + ": ", ".");
    for (Outcome outcome : Outcome.values()) {
      long count =
          jobs.stream().filter(job -> job.isConcerned() && job.outcome() == outcome).count();
      if (count > 0) {
        summary.add(Words.number(count) + " " + outcome.keyword());
      }
    }
    long others = jobs.stream().filter(job -> !job.isConcerned()).count();
    if (others > 0) {
      summary.add(Words.number(others) + " on other topics");
    }
    lines.add(summary.toString());
    return lines;
  }

  List<String> json() {
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("version", JSON_VERSION);
    result.put("jobs", jobs.stream().map(PlanResult::fieldsOf).collect(Collectors.toList()));
    try {
      return Collections.singletonList(JSON.std.asString(result));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private static Map<String, Object> fieldsOf(JobPlan job) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("job", job.job());
    fields.put("outcome", job.outcome().keyword());
    fields.put("why", job.why());
    fields.put("fix", job.fix());
    fields.put("settings", job.settings());
    fields.put("warnings", job.warnings());
    fields.put("lastHeard", job.lastHeard().toString());
    return fields;
  }

  private static String row(String label, String text) {
    return String.format("%-9s %s", label, Words.oneLine(text));
  }
}
