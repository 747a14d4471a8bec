package dev.rollcall.benchmark;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What the rows share: the size of the run, a folder, one broker and its topics. */
final class Lab implements AutoCloseable {
  static final List<Jdk> JDKS = List.of(Jdk.JAVA_8, Jdk.JAVA_17);

  final Workspace workspace = new Workspace("benchmark");

  private final int percent;
  private RequestTap tap;
  private Topic backlog;
  private Topic small;

  Lab(int percent) {
    this.percent = percent;
  }

  static Stack sparkOn(Jdk jdk) {
    return jdk == Jdk.JAVA_8 ? Stack.SPARK_2_4 : Stack.SPARK_3_5;
  }

  /** A count of the full run, scaled to this run's size. */
  int sized(int full) {
    return (int) Math.max(1, Math.round(full * (percent / 100.0)));
  }

  /** The rounds of another agent, which only the full run has. */
  int forAPeer(int full) {
    return percent < 100 ? 0 : sized(full);
  }

  RequestTap tap() {
    if (tap == null) {
      tap = new RequestTap(workspace);
    }
    return tap;
  }

  Broker broker() {
    return tap().broker();
  }

  /** Two partitions with more records than a job reads while it is measured. */
  Topic backlog() {
    if (backlog == null) {
      backlog = broker().createTopic("backlog", 2).produceSized(12_000_000, 50);
    }
    return backlog;
  }

  /** Grown from 2 partitions to 4, with 25 records in each. */
  Topic small() {
    if (small == null) {
      small = broker().createTopic("small", 2).growTo(4).produce(25);
    }
    return small;
  }

  /** A plain consumer of the topic's first partitions. */
  Job consumer(Jdk jdk, String run, Topic topic, int partitions) {
    return reading(consumer(jdk, run), topic, partitions);
  }

  Job consumer(Jdk jdk, String run) {
    return job(Stack.CLIENT_3_9, "ConsumerRuns", run).jdk(jdk).heap("512m");
  }

  /** A direct stream of the topic's first partitions. */
  Job spark(Jdk jdk, String run, Topic topic, int partitions) {
    return reading(job(sparkOn(jdk), "SparkRuns", run), topic, partitions);
  }

  /** Another program of the package {@code measured}, on the topic's first partitions. */
  Job reading(Stack stack, String program, Topic topic, int partitions) {
    return reading(job(stack, program, "own"), topic, partitions);
  }

  /** Runs the job to its end, on a JVM with its default compilers and collector. */
  Run run(Job job, Agent agent) {
    List<String> command = Run.withJvmDefaults(agent.attachTo(job, workspace).command());
    return new Run(workspace, agent.name().toLowerCase(Locale.ROOT), command).finish();
  }

  @Override
  public void close() {
    workspace.close();
  }

  private Job job(Stack stack, String program, String run) {
    return workspace.job(stack, Program.testJob("measured." + program), broker()).arg("run", run);
  }

  private static Job reading(Job job, Topic topic, int partitions) {
    return job.topics(topic)
        .arg("count", partitions)
        .arg("records", IntStream.range(0, topic.partitions()).mapToLong(topic::endOffset).sum());
  }
}
