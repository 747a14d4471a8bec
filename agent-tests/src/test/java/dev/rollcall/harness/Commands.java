package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.List;

/** Runs the short commands that set a scenario up. */
public final class Commands {
  private Commands() {}

  /** Waits for the command's end, and fails unless it succeeded. */
  public static Child run(Workspace workspace, List<String> command) {
    String name = Path.of(command.get(0)).getFileName().toString();
    Child child = workspace.start(name, command);
    if (child.awaitExit() != 0) {
      throw child.failure(name + " failed");
    }
    return child;
  }
}
