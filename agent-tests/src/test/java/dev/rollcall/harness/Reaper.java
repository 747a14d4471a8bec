package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Ends every child process when the test JVM ends, however that happens. A shutdown hook covers an
 * orderly end. For a kill there is a small JVM that waits for its input pipe to close.
 */
final class Reaper {
  private static final List<ProcessHandle> CHILDREN = new CopyOnWriteArrayList<>();
  private static PrintStream watcher;
  private static boolean ending;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(Reaper::endAll));
  }

  private Reaper() {}

  public static void main(String[] args) {
    Scanner pids = new Scanner(System.in, UTF_8);
    while (pids.hasNextLong()) {
      // A handle knows its start time, so it never hits a later process with the same id.
      ProcessHandle.of(pids.nextLong()).ifPresent(CHILDREN::add);
    }
  }

  static synchronized Process start(ProcessBuilder builder) {
    // Scenarios run on while the JVM shuts down, and nothing would end a child of that time.
    if (ending) {
      throw new IllegalStateException("The JVM is shutting down");
    }
    Process child = unchecked(builder::start);
    CHILDREN.add(child.toHandle());
    if (watcher == null) {
      ProcessBuilder jvm =
          new ProcessBuilder(
              Jdk.CURRENT.java().toString(),
              "-Xmx16m",
              "-Xint",
              "-cp",
              Project.resource("").toString(),
              Reaper.class.getName());
      watcher = new PrintStream(unchecked(jvm::start).getOutputStream(), true, UTF_8);
    }
    watcher.println(child.pid());
    return child;
  }

  static void end(ProcessHandle process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static synchronized void endAll() {
    ending = true;
    CHILDREN.forEach(Reaper::end);
  }
}
