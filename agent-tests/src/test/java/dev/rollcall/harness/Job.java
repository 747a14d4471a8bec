package dev.rollcall.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How to launch a job. Immutable: each method returns a changed copy, and each can start often. */
public final class Job {
  final Workspace workspace;
  final Stack stack;
  final Program program;
  final Map<String, String> arguments = new LinkedHashMap<>();
  final Map<String, String> sparkConf = new LinkedHashMap<>();
  final Map<String, String> environment = new LinkedHashMap<>();
  final List<String> jvmOptions = new ArrayList<>();
  final List<String> platform = new ArrayList<>();
  final List<String> libraries = new ArrayList<>();
  final List<Path> classPath = new ArrayList<>();
  Jdk jdk;
  String heap;
  Path fatJar;

  Job(Workspace workspace, Stack stack, Program program) {
    this.workspace = workspace;
    this.stack = stack;
    this.program = program;
    jdk = stack.jdk();
    heap = stack.isSpark() ? "1g" : "256m";
  }

  /** Passes {@code name=value} to the job. A null value takes the argument away. */
  public Job arg(String name, Object value) {
    return with(
        job -> job.arguments.compute(name, (key, old) -> value == null ? null : value.toString()));
  }

  public Job kafka(String setting, Object value) {
    return arg("kafka." + setting, value);
  }

  public Job topics(Topic... topics) {
    return arg("topics", Stream.of(topics).map(Topic::name).collect(Collectors.joining(",")));
  }

  /** Adds to the {@code partitions} argument. */
  public Job assign(Topic topic, int... partitions) {
    return partitions("partitions", topic, partitions);
  }

  /** Adds {@code topic:partition} entries to a list argument. */
  public Job partitions(String name, Topic topic, int... partitions) {
    Stream<String> added = IntStream.of(partitions).mapToObj(partition -> topic + ":" + partition);
    return arg(
        name,
        Stream.concat(Stream.ofNullable(arguments.get(name)), added)
            .collect(Collectors.joining(",")));
  }

  public Job offsets(OffsetStore store) {
    return arg("offsets", store.location());
  }

  /** Checkpoints to the workspace, and recovers from there. */
  public Job checkpointed() {
    return arg("checkpoint", workspace.file("checkpoint"));
  }

  /** With a long time-out, so that a busy machine does not change what the agent says. */
  public Job withAgent() {
    return withAgent("");
  }

  /** The same with agent arguments, such as {@code mode=report;topics=a}. They may set another. */
  public Job withAgent(String agentArguments) {
    return jvmOption("-javaagent:" + Project.agentJar() + "=timeout=30s;" + agentArguments);
  }

  /** With the README's one option, and so with the shipped time-out. */
  public Job withAgentAsShipped() {
    return jvmOption("-javaagent:" + Project.agentJar());
  }

  /** Adds a class of {@code agent-tests/jobs} as another agent. Its jar is only a manifest. */
  public Job withTestAgent(String simpleName) {
    Path jar = workspace.file(simpleName + ".jar");
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Program.testJob(simpleName).mainClass());
    Unchecked.run(() -> new JarOutputStream(Files.newOutputStream(jar), manifest).close());
    return jvmOption("-javaagent:" + jar);
  }

  /** Sets the system property {@code rollcall.<setting>}. */
  public Job rollcall(String setting, Object value) {
    return jvmOption("-Drollcall." + setting + "=" + value);
  }

  public Job jvmOption(String option) {
    return with(job -> job.jvmOptions.add(option));
  }

  /** A Spark setting, {@code spark.master} and {@code spark.app.name} included. */
  public Job conf(String setting, Object value) {
    return with(job -> job.sparkConf.put(setting, value.toString()));
  }

  public Job env(String name, Object value) {
    return with(job -> job.environment.put(name, value.toString()));
  }

  public Job heap(String size) {
    return with(job -> job.heap = size);
  }

  public Job jdk(Jdk other) {
    return with(job -> job.jdk = other);
  }

  /** Adds a Maven artifact to the JVM's class path. */
  public Job platform(String coordinates) {
    return with(job -> job.platform.add(coordinates));
  }

  /** Adds a Maven artifact to {@code --jars}. */
  public Job library(String coordinates) {
    return with(job -> job.libraries.add(coordinates));
  }

  /** Puts a jar or folder at the front of the JVM's class path. */
  public Job classPathFirst(Path entry) {
    return with(job -> job.classPath.add(entry));
  }

  /** Runs from one jar that holds the job and its libraries, with these packages relocated. */
  public Job relocating(String... packages) {
    Path jar = FatJar.of(workspace, jars(), packages);
    return with(job -> job.fatJar = jar);
  }

  /** What the job brings, its main jar first. */
  public List<Path> jars() {
    return JobCommand.jars(this);
  }

  public List<String> command() {
    return JobCommand.of(this);
  }

  public RunningJob start() {
    Map<String, String> variables = new HashMap<>(JobCommand.LOOPBACK);
    variables.putAll(environment);
    return workspace.own(new RunningJob(command(), variables, workspace.nextLog("job")));
  }

  /** Starts a run without the agent that only shows the difference. The short tier has none. */
  public Optional<RunningJob> startAsControl() {
    return Tier.isFull() ? Optional.of(start()) : Optional.empty();
  }

  /**
   * Starts a job that has the agent, and gives it a findings file of its own. Returns, with the job
   * running, once it has read this many records and the agent has said all that its first check of
   * each stream found. Only then does the absence of a finding mean anything.
   */
  public RunningJob startAndAwaitVerdict(int records) {
    FindingEvents findings = new FindingEvents(workspace.nextFile("findings", "jsonl"));
    RunningJob job = rollcall("findings", findings.file()).start().awaitRecords(records);
    job.await("a check of each stream to end", findings::everyStreamIsChecked);
    return job.awaitIdle();
  }

  /** Starts the job, and stops it once it has read this many records and finds no more. */
  public RunningJob run(int records) {
    RunningJob job = start().awaitRecords(records).awaitIdle();
    job.stop();
    return job;
  }

  private Job with(Consumer<Job> change) {
    Job copy = new Job(workspace, stack, program);
    copy.arguments.putAll(arguments);
    copy.sparkConf.putAll(sparkConf);
    copy.environment.putAll(environment);
    copy.jvmOptions.addAll(jvmOptions);
    copy.platform.addAll(platform);
    copy.libraries.addAll(libraries);
    copy.classPath.addAll(classPath);
    copy.jdk = jdk;
    copy.heap = heap;
    copy.fatJar = fatJar;
    change.accept(copy);
    return copy;
  }
}
