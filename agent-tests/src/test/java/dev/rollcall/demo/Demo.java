package dev.rollcall.demo;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.SPARK_4_3;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FileStore;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Plays both incidents and a replay on a real broker, without and with the agent, and then a
 * planned change. See {@code samples/demo}.
 */
public final class Demo {
  private static final String ROW = "%-44s %8s %14s %14s%n";

  private final Workspace workspace;
  private final Broker broker;

  private Demo(Workspace workspace) {
    this.workspace = workspace;
    System.out.println("Starting ZooKeeper and Kafka " + KAFKA_2_8.version());
    broker = workspace.privateBroker(KAFKA_2_8, Map.of());
  }

  public static void main(String[] args) {
    try (Workspace workspace = new Workspace("demo")) {
      List<Count> counts = playAll(workspace);
      System.out.printf("%n" + ROW, "Records", "written", "read without", "read with");
      counts.forEach(
          each -> System.out.printf(ROW, each.incident, each.written, each.without, each.with));
      System.out.println("\nLogs: " + workspace.file(""));
    }
  }

  static List<Count> playAll(Workspace workspace) {
    Demo demo = new Demo(workspace);
    List<Count> counts = List.of(demo.grownTopic(), demo.largeRecord(), demo.skippedRecords());
    demo.plannedChange();
    return counts;
  }

  private Count grownTopic() {
    System.out.println(
        "\n1. A topic grows from 2 partitions to 4. A Spark job has offsets for the old two.");
    Topic orders = broker.createTopic("orders", 2).growTo(4).produce(25);
    OffsetStore store = workspace.store(SPARK_4_3, broker);
    Job job = workspace.directStream(SPARK_4_3, broker).topics(orders);

    store.seed(orders, 0, 1);
    int without = play("Without Rollcall", job);
    store.seed(orders, 0, 1);
    int with = play("From the same offsets, with -javaagent:rollcall.jar", job.withAgent());
    return row("Grown topic (Spark " + SPARK_4_3.version() + ")", orders, without, with);
  }

  private Count largeRecord() {
    System.out.println(
        "\n2. A topic's limit is raised to 5 MB, and a 2 MB record reaches an old consumer.");
    Topic images = broker.createTopic("images", 1, Map.of("max.message.bytes", "5000000"));
    images.produce(10).produceSized(1, 2_000_000).produce(10);
    Job job =
        workspace
            .job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker)
            .jdk(Jdk.CURRENT)
            .assign(images, 0);

    int without = play("Without Rollcall", job.kafka("group.id", "without"));
    int with =
        play(
            "From the start, with -javaagent:rollcall.jar=fetch=raise",
            job.kafka("group.id", "with").withAgent("fetch=raise"));
    return row("Large record (Kafka client " + CLIENT_0_10.version() + ")", images, without, with);
  }

  private Count skippedRecords() {
    System.out.println(
        "\n3. A Spark batch fails. The job goes on, and stores its offsets past it.");
    Topic refunds = broker.createTopic("refunds", 1).produce(20);
    FileStore store = new FileStore(workspace.file("refunds.txt"));
    String findings = "refunds.jsonl";
    RunningJob job =
        workspace
            .job(SPARK_4_3, Program.testJob("replay.NewStreamJob"), broker)
            .offsets(store.seed(refunds, 0))
            .assign(refunds, 0)
            .arg("failOn", refunds + "/0/5")
            .withAgent()
            .rollcall("job", "refunds")
            .rollcall("findings", workspace.file(findings))
            .start();
    job.awaitLine("The output failed");
    job.awaitRecords(refunds.produce(30).recordsFrom(0, 20)).awaitIdle();
    int without = job.records().size();
    System.out.println("     RECORDS_SKIPPED " + job.awaitFinding("RECORDS_SKIPPED"));
    System.out.println("     The job has read " + without + " records.");
    command("attach", String.valueOf(job.pid()), "replay=skipped");
    job.awaitRecords(refunds.records()).awaitIdle().stop();
    System.out.println("     The job has read " + job.records().size() + " records.");
    command("audit", findings);
    return row(
        "Failed batch, replayed (Spark " + SPARK_4_3.version() + ")",
        refunds,
        without,
        job.records().size());
  }

  private void plannedChange() {
    System.out.println("\n4. The first two changes, planned. A consumer runs with mode=report.");
    Topic payments = broker.createTopic("payments", 2).produce(25);
    String findings = "findings.jsonl";
    Job job =
        workspace
            .job(CLIENT_0_10, Program.PLAIN_CONSUMER, broker)
            .jdk(Jdk.CURRENT)
            .assign(payments, 0, 1)
            .withAgent()
            .rollcall("job", "billing")
            .rollcall("discovery.interval", "1s")
            .rollcall("findings", workspace.file(findings));
    String[] plan = {"plan", findings, "--grow", payments + "=4", "--limit", "5m"};
    RunningJob reporting = job.rollcall("mode", "report").start().awaitRecords(payments.records());
    awaitState(reporting, findings, "[[0,0,25],[1,0,25]]");
    reporting.awaitIdle().stop();
    command(plan);

    System.out.println("   It is started again with that fix.");
    RunningJob fixed =
        job.rollcall("mode", "repair")
            .rollcall("fetch", "raise")
            .rollcall("topics", payments)
            .start();
    awaitState(fixed, findings, "\"mode\":\"repair\"");
    command(plan);

    payments.growTo(4).configure("max.message.bytes", 5 << 20);
    awaitState(fixed, findings, "\"limit\":5242880");
    command("plan", findings, "--now", "--limit", "5m");
    fixed.awaitRecords(payments.produce(25).recordsFrom(3, 0)).awaitIdle();
    fixed.awaitRecords(payments.produceSized(1, 2_000_000, 3).recordsFrom(3, 0)).awaitIdle();
    System.out.printf(
        "   The change is made. Of %d records, one of 2 MB, the job has read %d.%n",
        payments.records().size(), reporting.records().size() + fixed.records().size());
    awaitState(fixed, findings, "[3,0,26]");
    fixed.stop();
    command("audit", findings);
  }

  private void awaitState(RunningJob job, String findings, String part) {
    Path file = workspace.file(findings);
    job.await(part, () -> Files.exists(file) && Files.readString(file).contains(part));
  }

  private void command(String... arguments) {
    System.out.println("   $ java -jar rollcall.jar " + String.join(" ", arguments));
    List<String> command = Jdk.CURRENT.command("128m");
    command.addAll(List.of("-jar", Project.agentJar().toString()));
    command.addAll(List.of(arguments));
    Child child = workspace.start(arguments[0], command);
    child.awaitExit();
    child.lines().forEach(line -> System.out.println("     " + line));
  }

  /** Runs the job until it finds no more records or dies, and counts what it read. */
  private static int play(String title, Job job) {
    System.out.println("   " + title);
    RunningJob run = job.start();
    run.await("the first records", () -> !run.records().isEmpty());
    Await.until("the job to finish", () -> !run.isAlive() || run.isIdle());
    run.findings()
        .forEach(finding -> System.out.println("     " + finding.code() + " " + finding.text()));
    if (!run.isAlive()) {
      run.lines().stream()
          .filter(line -> line.startsWith("Exception"))
          .findFirst()
          .ifPresent(line -> System.out.println("     " + line));
    }
    System.out.println(
        "     The job read "
            + run.records().size()
            + " records"
            + (run.isAlive() ? "." : " and died."));
    run.stop();
    return run.records().size();
  }

  private static Count row(String incident, Topic topic, int without, int with) {
    return new Count(incident, topic.records().size(), without, with);
  }

  /** The records that were written, and those that the job read without and with the agent. */
  record Count(String incident, int written, int without, int with) {}
}
