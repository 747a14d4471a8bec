package dev.rollcall.cli.plan;

import dev.rollcall.boot.settings.Units;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.common.RecordedJobs;
import dev.rollcall.cli.common.Sources;
import dev.rollcall.model.findings.Words;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Says which jobs a change to the cluster would break. */
@Command(
    name = "plan",
    description =
        "Says for each recorded job what more partitions or larger records would do to it, and"
            + " which setting prevents that. It touches no job and no broker.",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:each job is safe or repaired",
      "1:a job misses records or stops",
      "2:a job is unknown or silent, findings were left out, or bad usage"
    },
    footer = "  java -jar rollcall.jar plan /var/log/rollcall/*.jsonl --grow orders=12 --limit 10m")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class PlanCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private Sources sources;

  @Option(
      names = "--grow",
      paramLabel = "TOPIC=COUNT",
      split = ",",
      description = "A topic and its new number of partitions. May be repeated.")
  private List<String> growths = new ArrayList<>();

  @Option(
      names = "--limit",
      paramLabel = "[TOPIC=]SIZE",
      description =
          "The new largest record of all topics, or of one, such as 10m. May be repeated.")
  private List<String> limits = new ArrayList<>();

  @Option(
      names = "--now",
      description =
          "Asks whether each job can take the limit as it runs now: the one given with --limit, or else the one that the jobs last saw.")
  private boolean now;

  @Option(names = "--json", description = "Prints one JSON object.")
  private boolean json;

  @Override
  public Integer call() {
    Change change = change();
    RecordedJobs recorded = new RecordedJobs(sources);
    if (recorded.jobs.isEmpty()) {
      throw new CommandFailure("There is no job to plan for. " + String.join(" ", recorded.notes));
    }
    Fleet fleet = new Fleet(recorded.jobs);
    recorded.notes.addAll(compare(change, fleet));
    List<JobPlan> jobs = fleet.plan(change);
    PlanResult result = new PlanResult(jobs);
    PrintWriter out = spec.commandLine().getOut();
    (json ? result.json() : result.text()).forEach(out::println);
    out.flush();
    recorded.printNotes(spec.commandLine().getErr());
    return ExitStatus.of(
        jobs.stream().anyMatch(job -> job.outcome().breaks()),
        recorded.incomplete || jobs.stream().anyMatch(job -> job.outcome() == Outcome.UNKNOWN));
  }

  private Change change() {
    if (growths.isEmpty() && limits.isEmpty() && !now) {
      throw misuse("Name the change with --grow, --limit or both");
    }
    if (now && !growths.isEmpty()) {
      throw misuse("--now is for limits, and cannot go with --grow");
    }
    Change change = new Change();
    change.isInForce = now;
    for (String growth : growths) {
      String value = valueOf(growth);
      int count = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
      if (topicOf(growth).isEmpty() || count < 1 || count > Fleet.MAX_PARTITIONS) {
        throw misuse(
            String.format(
                "--grow cannot be '%s'. It takes a topic and 1 to %s partitions, such as orders=12",
                growth, Words.number(Fleet.MAX_PARTITIONS)));
      }
      putOnce("--grow", change.counts, topicOf(growth), count);
    }
    for (String limit : limits) {
      long bytes = Units.bytes(valueOf(limit));
      if (bytes <= 0 || bytes > Integer.MAX_VALUE || limit.trim().startsWith("=")) {
        throw misuse(
            "--limit cannot be '"
                + limit
                + "'. It takes a size above 0 and below 2g, such as 10m, 10485760 or images=10m");
      }
      putOnce("--limit", change.limits, topicOf(limit), bytes);
    }
    Long forAll = change.limits.remove("");
    change.limit = forAll == null ? 0 : forAll;
    return change;
  }

  /** A misspelt topic must not pass for a safe change. Returns what is only in doubt. */
  private static List<String> compare(Change change, Fleet fleet) {
    List<String> doubts = new ArrayList<>();
    for (String topic : change.topics()) {
      if (!fleet.topics().contains(topic)) {
        String others =
            fleet.topics().isEmpty() ? "" : " They read " + Words.list(fleet.topics()) + ".";
        if (fleet.isFullyKnown()) {
          throw new CommandFailure("None of the recorded jobs reads " + topic + "." + others);
        }
        doubts.add("None of the jobs whose topics are known reads " + topic + "." + others);
      }
    }
    change.counts.forEach(
        (topic, count) -> {
          if (count < fleet.countOf(topic)) {
            throw new CommandFailure(
                String.format(
                    "%s has %s, and Kafka cannot shrink a topic to %s.",
                    topic, Words.count(fleet.countOf(topic), "partition"), count));
          }
        });
    return doubts;
  }

  private <V> void putOnce(String flag, Map<String, V> values, String topic, V value) {
    V other = values.put(topic, value);
    if (other != null && !other.equals(value)) {
      throw misuse(flag + " has two values for " + (topic.isEmpty() ? "all topics" : topic));
    }
  }

  private static String topicOf(String pair) {
    return pair.substring(0, Math.max(0, pair.indexOf('='))).trim();
  }

  private static String valueOf(String pair) {
    return pair.substring(pair.indexOf('=') + 1).trim();
  }

  private ParameterException misuse(String problem) {
    return new ParameterException(spec.commandLine(), problem);
  }
}
