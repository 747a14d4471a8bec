package dev.rollcall.cli.report;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.store.findings.FindingsLine;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** The report for scripts. Its names are public; {@code docs/report.md} lists them. */
@RequiredArgsConstructor
final class ReportJson {
  private static final int VERSION = 1;

  private final Overview overview;

  void print(int status, List<String> notes, PrintWriter out) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("version", VERSION);
    fields.put("status", status);
    fields.put("jobs", overview.jobs().stream().map(this::of).collect(Collectors.toList()));
    fields.put("topics", overview.topics.stream().map(ReportJson::of).collect(Collectors.toList()));
    fields.put("notes", notes);
    out.println(JSON.std.asString(fields));
  }

  private Map<String, Object> of(JobStatus job) {
    List<Object> findings = new ArrayList<>();
    job.streams().forEach(stream -> stream.standing().forEach(found -> findings.add(of(found))));
    List<String> notes = new ArrayList<>(job.gaps());
    notes.addAll(overview.whyOutdated(job));
    RecordsAtRisk atRisk = overview.atRiskOf(job);
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("job", job.name());
    fields.put("state", overview.healthOf(job).label());
    fields.put("unread", (long) atRisk.unread);
    fields.put("expired", (long) atRisk.expired);
    fields.put("skipped", (long) atRisk.skipped);
    fields.put("lastHeard", job.lastHeard().toString());
    fields.put("findings", findings);
    fields.put("notes", notes);
    return fields;
  }

  private static Map<String, Object> of(FindingsLine found) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("stream", found.stream);
    fields.put("code", found.code);
    fields.put("level", found.level.name());
    fields.put("topic", found.topic);
    fields.put("time", found.time.toString());
    fields.put("message", found.message);
    fields.put("fix", found.fix);
    return fields;
  }

  private static Map<String, Object> of(TopicStatus topic) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("topic", topic.newest.topic);
    fields.put("cluster", topic.newest.cluster);
    fields.put("partitionCount", topic.count);
    fields.put("unread", topic.unread);
    fields.put("overlap", topic.overlap);
    return fields;
  }
}
