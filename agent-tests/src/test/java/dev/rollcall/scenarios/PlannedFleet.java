package dev.rollcall.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Traffic;
import dev.rollcall.harness.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Jobs on one topic that is to grow from 4 partitions to 12, and to take records of 3 MB. */
final class PlannedFleet {
  static final int BEFORE = 4;
  static final int AFTER = 12;
  static final String LIMIT = "3145728";

  private static final int LARGE = 2_000_000;
  private static final Pattern OUTCOME =
      Pattern.compile("\"job\":\"([^\"]+)\",\"outcome\":\"(\\w+)\"");

  /**
   * @param due the partitions that it must read, or nobody will
   * @param findsThem whether it gets to new partitions by itself, if only at their end
   */
  record Member(String name, Job job, IntPredicate due, boolean findsThem) {
    Member with(String setting, String value) {
      return new Member(name, job.rollcall(setting, value), due, findsThem);
    }

    int[] partitions(int count) {
      return IntStream.range(0, count).filter(due).toArray();
    }
  }

  final Map<String, RunningJob> running = new TreeMap<>();
  private final Workspace workspace;
  private final Topic topic;
  private final List<Member> members;

  /** Returns once each reads, and has recorded its state. */
  PlannedFleet(Workspace workspace, Topic topic, List<Member> members) {
    this.workspace = workspace;
    this.topic = topic;
    this.members = members;
    for (Member member : members) {
      Job job =
          member
              .job
              .withAgent("timeout=60s")
              .rollcall("discovery.interval", "1s")
              .rollcall("job", member.name)
              .rollcall("findings", findingsOf(member));
      running.put(member.name, job.start());
    }
    for (Member member : members) {
      Path file = findingsOf(member);
      jobOf(member)
          .await(
              "its state",
              () -> Files.exists(file) && Files.readString(file).contains("\"cleanup\":"));
    }
    try (Traffic traffic = new Traffic(topic)) {
      members.forEach(m -> LifeScenario.awaitRecordFrom(jobOf(m), topic, m.partitions(BEFORE)));
    }
  }

  /** The JSON that {@code plan} prints. */
  String plan(String... flags) {
    List<String> command = Jdk.JAVA_8.command("128m");
    command.addAll(List.of("-jar", Project.agentJar().toString(), "plan", "--json"));
    members.forEach(member -> command.add(findingsOf(member).toString()));
    command.addAll(List.of(flags));
    Child plan = workspace.start("plan", command);
    int status = plan.awaitExit();
    boolean breaks = plan.output().matches("(?s).*\"outcome\":\"(misses|stops)\".*");
    assertThat(status).as(plan::output).isEqualTo(breaks ? 1 : 0);
    return plan.output();
  }

  static Map<String, String> outcomesIn(String json) {
    Map<String, String> outcomes = new TreeMap<>();
    OUTCOME.matcher(json).results().forEach(job -> outcomes.put(job.group(1), job.group(2)));
    return outcomes;
  }

  /** Grows the topic, and gives each job's outcome by the records that it has processed. */
  Map<String, String> grow() {
    List<String> earlier = topic.records();
    // No job sees the new partitions empty, as none would on a busy topic.
    running.values().forEach(Child::freeze);
    topic.growTo(AFTER).produce(10);
    running.values().forEach(Child::thaw);
    List<Member> reaching = new ArrayList<>();
    for (Member member : members) {
      RunningJob job = jobOf(member);
      if (!member.findsThem) {
        job.await("a verdict", () -> tellsOfGrowth(job, "UNREAD") || tellsOfGrowth(job, "ADDED"));
      }
      if (member.findsThem || tellsOfGrowth(job, "ADDED")) {
        reaching.add(member);
      }
    }
    try (Traffic traffic = new Traffic(topic)) {
      reaching.forEach(m -> LifeScenario.awaitRecordFrom(jobOf(m), topic, m.partitions(AFTER)));
    }
    topic.produce(1);
    Map<String, String> outcomes = new TreeMap<>();
    for (Member member : members) {
      RunningJob job = jobOf(member);
      job.awaitRecords(lastOf(member.partitions(reaching.contains(member) ? AFTER : BEFORE)));
      List<String> missed = new ArrayList<>(topic.records(member.partitions(AFTER)));
      missed.removeAll(new HashSet<>(earlier));
      missed.removeAll(new HashSet<>(job.records()));
      String coped = job.codes().contains("PARTITIONS_ADDED") ? "repaired" : "safe";
      outcomes.put(member.name, missed.isEmpty() ? coped : "misses");
      System.out.printf("%s missed %d records%n", member.name, missed.size());
    }
    return outcomes;
  }

  /** Raises the limit, sends large records, and gives each job's outcome by whether it got past. */
  Map<String, String> raiseTheLimit() {
    topic.configure("max.message.bytes", LIMIT);
    for (Member member : members) {
      RunningJob job = jobOf(member);
      // A consumer that raises its size on demand has nothing to say beforehand.
      boolean onDemand =
          member.job.command().contains("-Drollcall.fetch=raise")
              && member.job.command().stream()
                  .anyMatch(part -> part.endsWith(Program.PLAIN_CONSUMER.mainClass()));
      job.await(
          "a verdict",
          () ->
              onDemand
                  ? Files.readString(findingsOf(member)).contains("\"limit\":" + LIMIT)
                  : job.findings().stream().anyMatch(found -> found.text().contains("3,145,728")));
    }
    // This ends any fetch that was sent with the old size.
    topic.produce(1, 0, 3);
    members.forEach(m -> jobOf(m).awaitRecords(lastOf(IntStream.of(0, 3).filter(m.due).toArray())));
    topic.produceSized(1, LARGE, 0, 3).produce(1, 0, 3);
    Map<String, String> outcomes = new TreeMap<>();
    for (Member member : members) {
      RunningJob job = jobOf(member);
      List<String> last = lastOf(IntStream.of(0, 3).filter(member.due).toArray());
      Await.until(
          member.name + " to pass the large record, or to stop at it",
          () ->
              job.records().containsAll(last)
                  || !job.isAlive()
                  || job.codes().contains("RECORD_TOO_LARGE"));
      boolean passed = job.records().containsAll(last) && job.largestRecord() == LARGE;
      if (passed) {
        job.awaitIdle();
      }
      boolean wasAtRisk = job.codes().contains("FETCH_RAISED");
      outcomes.put(member.name, !passed ? "stops" : wasAtRisk ? "repaired" : "safe");
    }
    return outcomes;
  }

  private static boolean tellsOfGrowth(RunningJob job, String code) {
    return job.findings("PARTITIONS_" + code).stream()
        .anyMatch(text -> text.contains(AFTER + " partitions"));
  }

  private List<String> lastOf(int... partitions) {
    return IntStream.of(partitions)
        .mapToObj(number -> topic.recordsFrom(number, topic.endOffset(number) - 1).get(0))
        .toList();
  }

  private RunningJob jobOf(Member member) {
    return running.get(member.name);
  }

  private Path findingsOf(Member member) {
    return workspace.file(member.name + ".jsonl");
  }
}
