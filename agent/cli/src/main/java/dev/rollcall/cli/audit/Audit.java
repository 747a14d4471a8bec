package dev.rollcall.cli.audit;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.account.TopicAccount;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;

/** The audit of some jobs, in the order of their names, for people and for scripts. */
public final class Audit {
  private static final int JSON_VERSION = 1;

  private final List<JobAudit> jobs;

  /** The jobs that are not wanted still show how their topics have grown. */
  public Audit(List<JobStatus> all, Accounts accounts, Predicate<String> wanted) {
    AgentDependence dependence = new AgentDependence(all, accounts);
    jobs =
        all.stream()
            .filter(job -> wanted.test(job.name()))
            .sorted(Comparator.comparing(JobStatus::name))
            .map(job -> new JobAudit(job, accounts.of(job.name()), dependence.of(job)))
            .collect(toList());
  }

  public boolean hasLoss() {
    return jobs.stream().anyMatch(JobAudit::hasLoss);
  }

  /** Whether some job may have missed offsets that are not named as lost. */
  public boolean hasDoubts() {
    return jobs.stream().anyMatch(job -> job.asOf() == null || !job.doubts().isEmpty());
  }

  public void printText(PrintWriter out) {
    for (JobAudit job : jobs) {
      List<String> lines = new ArrayList<>();
      lines.add(job.name() + "  needs the agent: " + job.answer().keyword());
      job.reasons().forEach(why -> lines.add("  " + why));
      long skipped = job.skipped();
      if (skipped > 0) {
        lines.add(
            "  It has skipped "
                + Words.count(skipped, "offset")
                + ". Replay or accept that before you remove the agent.");
      }
      for (TopicAccount topic : job.topics) {
        String name = label(job, topic);
        topic
            .partitions()
            .forEach((number, each) -> lines.add("  " + name + " " + number + "  " + text(each)));
      }
      job.notes().forEach(note -> lines.add("  " + note));
      if (job.asOf() != null) {
        lines.add("  As of " + job.asOf() + (job.hasEnded() ? ", when it ended." : "."));
      }
      lines.forEach(line -> out.println(Words.oneLine(line)));
      out.println();
    }
  }

  /** One job at a time, since a fleet's whole text may not fit beside its accounts. */
  public void printJson(PrintWriter out) throws IOException {
    out.print("{\"version\":" + JSON_VERSION + ",\"jobs\":[");
    String comma = "";
    for (JobAudit job : jobs) {
      out.print(comma + JSON.std.asString(json(job)));
      comma = ",";
    }
    out.println("]}");
  }

  private static String label(JobAudit job, TopicAccount topic) {
    boolean elsewhereToo =
        job.topics.stream()
            .anyMatch(
                other ->
                    other.topic().equals(topic.topic())
                        && !other.cluster().equals(topic.cluster()));
    return topic.topic()
        + (topic.slot() == 0 ? "" : "#" + (topic.slot() + 1))
        + (elsewhereToo ? "@" + topic.cluster() : "");
  }

  private static String text(PartitionAccount partition) {
    StringJoiner text = new StringJoiner("; ").setEmptyValue("nothing yet");
    kinds(partition)
        .forEach(
            (kind, ranges) -> {
              if (!ranges.isEmpty()) {
                String each = ranges.list().stream().map(String::valueOf).collect(joining(", "));
                text.add(kind + " " + Words.number(ranges.size()) + " (" + each + ")");
              }
            });
    return text.toString();
  }

  private static Map<String, Object> json(JobAudit job) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("job", job.name());
    fields.put("needsAgent", job.answer().keyword());
    fields.put("why", job.why());
    Instant asOf = job.asOf();
    if (asOf != null) {
      fields.put("asOf", asOf.toString());
    }
    fields.put("ended", job.hasEnded());
    fields.put("notes", job.notes());
    List<Object> partitions = new ArrayList<>();
    for (TopicAccount topic : job.topics) {
      topic.partitions().forEach((number, each) -> partitions.add(json(topic, number, each)));
    }
    fields.put("partitions", partitions);
    return fields;
  }

  private static Map<String, Object> json(TopicAccount topic, int number, PartitionAccount each) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("topic", topic.topic());
    fields.put("partition", number);
    kinds(each).forEach((kind, ranges) -> fields.put(kind, pairs(ranges)));
    fields.put("cluster", topic.cluster());
    fields.put("slot", topic.slot());
    return fields;
  }

  private static List<List<Long>> pairs(Ranges ranges) {
    return ranges.list().stream().map(r -> Arrays.asList(r.from(), r.until())).collect(toList());
  }

  private static Map<String, Ranges> kinds(PartitionAccount partition) {
    Map<String, Ranges> kinds = new LinkedHashMap<>();
    kinds.put("processed", partition.processed());
    kinds.put("expired", partition.expired());
    kinds.put("skipped", partition.skipped());
    kinds.put("accepted", partition.accepted());
    kinds.put("repeated", partition.repeated());
    kinds.put("unknown", partition.unknown());
    kinds.put("waiting", partition.waiting());
    return kinds;
  }
}
