package dev.rollcall.harness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;

/** The packaged jar's command line, on Java 8. */
public final class Rollcall {
  private Rollcall() {}

  public static Child start(Workspace workspace, Object... arguments) {
    List<String> command = Jdk.JAVA_8.command("256m");
    command.addAll(
        List.of("-Duser.home=" + workspace.home(), "-jar", Project.agentJar().toString()));
    Stream.of(arguments).map(String::valueOf).forEach(command::add);
    return workspace.start(String.valueOf(arguments[0]), command);
  }

  /** Starts {@code check} with a long time-out, so that a busy machine does not change it. */
  public static Child startCheck(Workspace workspace, Object... flags) {
    return start(
        workspace, Stream.concat(Stream.of("check", "--timeout=30s"), Stream.of(flags)).toArray());
  }

  /** Runs {@code check} against the broker, and returns what it printed. */
  public static String check(Workspace workspace, int status, Broker broker, Object... flags) {
    Stream<Object> cluster = Stream.of("--bootstrap-server", broker.bootstrapServers());
    return outputOf(
        startCheck(workspace, Stream.concat(cluster, Stream.of(flags)).toArray()), status);
  }

  /** Returns what it printed, if it ended with this status. */
  public static String run(Workspace workspace, int status, Object... arguments) {
    return outputOf(start(workspace, arguments), status);
  }

  private static String outputOf(Child command, int status) {
    assertThat(command.awaitExit()).as(command::output).isEqualTo(status);
    return command.output();
  }
}
