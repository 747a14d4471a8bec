package dev.rollcall.cli.attach;

import dev.rollcall.boot.Engine;
import dev.rollcall.boot.Launcher;
import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.model.findings.Words;
import dev.rollcall.support.worker.Worker;
import java.io.File;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Loads the agent into a running JVM, and prints its first verdict. */
@Command(
    name = "attach",
    description = {
      "Loads the agent into a running job, and prints its first verdict.",
      "A Spark driver picks up its missing partitions with no restart. Attach again to change"
          + " settings."
    },
    footer = {
      "  java -jar rollcall.jar attach 4711 mode=report",
      "  java -jar rollcall.jar attach 4711 mode=repair findings=findings.jsonl",
      "  java -jar rollcall.jar attach 4711 replay=skipped",
      "  java -jar rollcall.jar attach --all mode=report findings=zk://zk1:2181/rollcall"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class AttachCommand implements Callable<Integer> {
  private static final int LONGEST_WAIT_SECONDS = 86_400;
  private static final int MAX_AT_ONCE = 32;

  @Spec private CommandSpec spec;

  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "PID",
      description = "The process, as jps -m lists it.")
  private @Nullable String first;

  @Parameters(
      index = "1..*",
      paramLabel = "NAME=VALUE",
      description = "The agent's settings, with or without their prefix rollcall.")
  private List<String> settings = new ArrayList<>();

  @Option(
      names = "-D",
      paramLabel = "NAME=VALUE",
      description = "A setting as findings spell it, such as -Drollcall.topics=orders.")
  private List<String> properties = new ArrayList<>();

  @Option(
      names = "--wait",
      paramLabel = "SECONDS",
      description = "How long to wait for the verdict, which takes a batch or two (default: 60).")
  private int waitSeconds = 60;

  @Option(
      names = "--all",
      description = "In place of a PID: every JVM of this user that has a Kafka client open.")
  private boolean all;

  /** A test names a folder with links to its own processes, so that no other is reached. */
  @Option(names = "--proc", hidden = true)
  private File proc = new File("/proc");

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (waitSeconds < 1 || waitSeconds > LONGEST_WAIT_SECONDS) {
      throw new CommandFailure("--wait takes 1 to " + LONGEST_WAIT_SECONDS + " seconds.");
    }
    String pid = first != null && first.matches("[1-9][0-9]{0,8}") ? first : null;
    if (all && pid != null) {
      throw new CommandFailure("Give a process id or --all, and not both.");
    }
    if (!all && pid == null) {
      throw new CommandFailure(
          first == null
              ? "Name a PID, as jps -m lists it, or --all (see attach --help)."
              : "'" + first + "' is not a process id; jps -m lists those of JVMs.");
    }
    List<String> given = new ArrayList<>(properties);
    if (all && first != null) {
      given.add(first);
    }
    given.addAll(settings);
    String arguments = AgentArguments.of(System.getProperties(), given);
    PrintWriter out = spec.commandLine().getOut();
    return pid == null ? attachAll(arguments, out) : attach(pid, arguments, out);
  }

  private int attachAll(String arguments, PrintWriter out) throws InterruptedException {
    for (String name : Arrays.asList("job", "share", "replay", "accept")) {
      if (SettingSources.fromArguments(arguments).containsKey(name)) {
        throw new CommandFailure(
            "Nothing was attached: " + name + "= is for one job, and not for --all.");
      }
    }
    List<String> pids = KafkaJvms.in(proc.toPath());
    if (pids.isEmpty()) {
      throw new CommandFailure("No JVM of this user has a Kafka client open; jps -m lists them.");
    }
    ExecutorService threads =
        Executors.newFixedThreadPool(MAX_AT_ONCE, Worker.daemons("rollcall-attach-all"));
    Set<Integer> statuses = ConcurrentHashMap.newKeySet();
    List<Callable<Boolean>> attaches = new ArrayList<>();
    pids.forEach(pid -> attaches.add(() -> statuses.add(attachAsOneOfMany(pid, arguments, out))));
    out.println(
        "Attaching to " + Words.count(pids.size(), "JVM") + ": " + String.join(", ", pids) + ".");
    out.flush();
    threads.invokeAll(attaches);
    threads.shutdown();
    return ExitStatus.of(
        statuses.contains(ExitStatus.ERROR_FOUND), statuses.contains(ExitStatus.COULD_NOT_CHECK));
  }

  /** Prints its lines in one piece. What fails for one JVM keeps no other from its turn. */
  private int attachAsOneOfMany(String pid, String arguments, PrintWriter out) {
    StringWriter lines = new StringWriter();
    PrintWriter own = new PrintWriter(lines);
    own.printf("%nProcess %s%n", pid);
    int status = ExitStatus.COULD_NOT_CHECK;
    try {
      status = attach(pid, arguments, own);
    } catch (CommandFailure refusal) {
      own.println(Words.oneLine(String.valueOf(refusal.getMessage())));
    } catch (IOException | RuntimeException | LinkageError failure) {
      own.println(Words.oneLine("The attach failed (" + Words.cause(failure) + ")."));
    }
    out.print(lines);
    out.flush();
    return status;
  }

  private int attach(String pid, String arguments, PrintWriter out) throws IOException {
    RunningJvm jvm = RunningJvm.withPid(pid);
    File jar = Launcher.jar();
    AttachResult verdict = new AttachResult(out, pid);
    try (ReplyListener listener = new ReplyListener(TimeUnit.SECONDS.toMillis(waitSeconds))) {
      String doubt = jvm.load(jar, arguments + Engine.REPLY_ARGUMENT + "=" + listener.address());
      if (!listener.hear(verdict)) {
        String silent = "loaded the agent but sent no answer; see its standard error";
        String what = doubt == null ? silent : "did not load the agent (" + doubt + ")";
        throw new CommandFailure("Process " + pid + " " + what + ".");
      }
    }
    return verdict.conclude(waitSeconds);
  }
}
