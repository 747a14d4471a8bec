package dev.rollcall.benchmark;

import dev.rollcall.harness.Child;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Workspace;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The threads that the agent adds to a JVM, and what it loads beyond its entry points. */
public record Footprint(Set<String> threads, Set<String> privateClasses) {
  public static final String KAFKA_CONSUMER = "org.apache.kafka.clients.consumer.KafkaConsumer";

  private static final Pattern THREAD = Pattern.compile("(?m)^Thread (.+)");
  private static final Pattern FROM_THE_JAR =
      Pattern.compile("(\\S+) (?:from|source:) .*/rollcall\\.jar");

  /** A job that only starts. It loads the class in its argument {@code load}, if it has one. */
  public static Job job(Workspace workspace, Jdk jdk) {
    return workspace.job(Stack.CLIENT_3_9, Program.testJob("measured.StartUp")).jdk(jdk);
  }

  public static Footprint of(Workspace workspace, Job job) {
    String guarded = outputOf(workspace, job.withAgent().jvmOption("-verbose:class"));
    Set<String> threads = find(THREAD, guarded);
    threads.removeAll(find(THREAD, outputOf(workspace, job)));
    Set<String> classes = find(FROM_THE_JAR, guarded);
    if (!classes.removeIf(name -> name.matches("dev\\.rollcall\\.(boot|settings)\\..*"))) {
      throw new AssertionError("The JVM's log does not show the agent's entry points");
    }
    return new Footprint(threads, classes);
  }

  private static String outputOf(Workspace workspace, Job job) {
    Child jvm = workspace.start("footprint", job.command());
    jvm.awaitExit();
    jvm.awaitLine("Thread main");
    return jvm.output();
  }

  private static Set<String> find(Pattern pattern, String output) {
    return pattern
        .matcher(output)
        .results()
        .map(found -> found.group(1))
        .collect(Collectors.toCollection(TreeSet::new));
  }
}
