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

  /** Returns what it printed, if it ended with this status. */
  public static String run(Workspace workspace, int status, Object... arguments) {
    Child command = start(workspace, arguments);
    assertThat(command.awaitExit()).as(command::output).isEqualTo(status);
    return command.output();
  }
}
