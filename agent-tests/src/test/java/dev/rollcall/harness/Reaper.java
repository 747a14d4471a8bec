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

  static synchronized void watch(Process child) {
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
  }

  static void end(ProcessHandle process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private static void endAll() {
    CHILDREN.forEach(Reaper::end);
  }
}
