package dev.rollcall.cli;

import dev.rollcall.boot.Engine;
import dev.rollcall.boot.Entry;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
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
      "  java -jar rollcall.jar attach 4711 mode=repair findings=findings.jsonl"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class AttachCommand implements Callable<Integer> {
  private static final int LONGEST_WAIT_SECONDS = 86_400;

  @Spec private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "PID", description = "The process, as jps -m lists it.")
  private String pid;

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

  @Override
  public Integer call() throws IOException, URISyntaxException {
    if (!pid.matches("[1-9][0-9]{0,8}")) {
      throw new CommandFailure("'" + pid + "' is not a process id; jps -m lists those of JVMs.");
    }
    if (waitSeconds < 1 || waitSeconds > LONGEST_WAIT_SECONDS) {
      throw new CommandFailure("--wait takes 1 to " + LONGEST_WAIT_SECONDS + " seconds.");
    }
    List<String> given = new ArrayList<>(properties);
    given.addAll(settings);
    String arguments = AgentArguments.of(System.getProperties(), given);
    RunningJvm jvm = RunningJvm.withPid(pid);
    File jar = new File(Entry.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Verdict verdict = new Verdict(spec.commandLine().getOut(), pid);
    try (ReplyListener listener = new ReplyListener(TimeUnit.SECONDS.toMillis(waitSeconds))) {
      String doubt = jvm.load(jar, arguments + Engine.REPLY_ARGUMENT + "=" + listener.address());
      if (!listener.hear(verdict)) {
        throw new CommandFailure(
            doubt == null
                ? "Process " + pid + " loaded the agent but sent no answer; see its standard error."
                : "Process " + pid + " did not load the agent (" + doubt + ").");
      }
    }
    return verdict.conclude(waitSeconds);
  }
}
