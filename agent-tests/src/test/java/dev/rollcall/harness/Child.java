package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A child process whose standard output and error go to one log file. */
public class Child implements AutoCloseable {
  private static final int TAIL_LINES = 40;

  private final Process process;
  private final Path log;
  private final List<String> lines = new ArrayList<>();
  private long bytesRead;

  public Child(List<String> command, Map<String, String> environment, Path log) {
    this.log = log;
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(log.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    unchecked(() -> Files.write(Path.of(log + ".command"), command));
    process = Reaper.start(builder);
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  public Path log() {
    return log;
  }

  /** The whole lines printed so far. */
  public synchronized List<String> lines() {
    readOn();
    return List.copyOf(lines);
  }

  public String output() {
    return String.join("\n", lines());
  }

  /** Waits for a line that contains the text, and returns the first such line. */
  public String awaitLine(String text) {
    Supplier<Optional<String>> line =
        () -> lines().stream().filter(l -> l.contains(text)).findFirst();
    await("a line with \"" + text + "\"", () -> line.get().isPresent());
    return line.get().orElseThrow();
  }

  public void await(String what, Callable<Boolean> condition) {
    await(what, Await.PATIENCE, condition);
  }

  /** Returns once the condition has held, if only for a moment. Fails if the process ends first. */
  public void await(String what, Duration patience, Callable<Boolean> condition) {
    Callable<Boolean> holds =
        () -> {
          // In this order, so that the condition sees all that an ended process has printed.
          boolean ended = !isAlive();
          boolean met = condition.call();
          if (ended && !met) {
            throw failure("Exit status " + process.exitValue() + " before " + what);
          }
          return met;
        };
    if (!Await.within(patience, holds)) {
      throw failure("Waited " + patience.toSeconds() + " s for " + what);
    }
  }

  public int awaitExit() {
    return awaitExit(Await.PATIENCE);
  }

  public int awaitExit(Duration patience) {
    await("the process to end", patience, () -> !isAlive());
    return process.exitValue();
  }

  /** SIGTERM, as an operator stops it. */
  public void stop() {
    process.destroy();
    // The shutdown hooks of an old Spark can block each other for good.
    if (!unchecked(() -> process.waitFor(20, TimeUnit.SECONDS))) {
      kill();
    }
  }

  /** SIGKILL. */
  public void kill() {
    Reaper.end(process.toHandle());
    unchecked(process::waitFor);
  }

  /** SIGSTOP: its ports still accept connections, and nothing answers. */
  public void freeze() {
    signal("STOP");
  }

  public void thaw() {
    signal("CONT");
  }

  @Override
  public void close() {
    kill();
  }

  public AssertionError failure(String message) {
    List<String> all =
        lines().stream().filter(line -> !line.equals("Batch of 0 records done")).toList();
    List<String> tail = all.subList(Math.max(0, all.size() - TAIL_LINES), all.size());
    return new AssertionError(message + ". End of " + log + ":\n" + String.join("\n", tail));
  }

  /** Called once for each line, in order. */
  void onLine(String line) {}

  synchronized void readOn() {
    Unchecked.run(
        () -> {
          try (RandomAccessFile file = new RandomAccessFile(log.toFile(), "r")) {
            byte[] bytes = new byte[Math.toIntExact(file.length() - bytesRead)];
            file.seek(bytesRead);
            file.readFully(bytes);
            int end = bytes.length;
            while (end > 0 && bytes[end - 1] != '\n') {
              end--;
            }
            bytesRead += end;
            new String(bytes, 0, end, UTF_8)
                .lines()
                .forEach(
                    line -> {
                      lines.add(line);
                      onLine(line);
                    });
          }
        });
  }

  private void signal(String name) {
    ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid());
    if (unchecked(() -> kill.start().waitFor()) != 0) {
      throw failure("Could not send SIG" + name);
    }
  }
}
