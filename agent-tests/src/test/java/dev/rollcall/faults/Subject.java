package dev.rollcall.faults;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** A job of one or more JVMs under a supervisor, which starts each again whenever it has ended. */
final class Subject {
  private final String name;
  private final Supplier<Job> job;
  private final Audit audit;
  private final List<RunningJob> runs = new ArrayList<>();
  private final List<Comparison> comparisons = new ArrayList<>();
  private int members = 1;
  private BooleanSupplier spared = () -> false;
  private int starts;
  private int kills;
  private int replayed;

  /** The job is asked for at each start. */
  Subject(String name, Supplier<Job> job, Audit audit) {
    this.name = name;
    this.job = job;
    this.audit = audit;
  }

  Subject withMembers(int count) {
    members = count;
    return this;
  }

  /** The job stands still while this is asked. */
  Subject sparedWhile(BooleanSupplier condition) {
    spared = condition;
    return this;
  }

  Audit audit() {
    return audit;
  }

  /** Needs ZooKeeper, since the audit reads the ledger between two runs. */
  void keepRunning() {
    List<RunningJob> ended = runs.stream().filter(run -> !run.isAlive()).toList();
    ended.forEach(audit::add);
    runs.removeAll(ended);
    while (runs.size() < members) {
      runs.add(job.get().start());
      starts++;
    }
  }

  /** Whether each JVM has finished a batch since its start. */
  boolean isUp() {
    return runs.stream().noneMatch(run -> run.batches().isEmpty());
  }

  /** Whether a JVM has finished a batch after it printed this text. */
  boolean wentOnAfter(String text) {
    return runs.stream()
        .anyMatch(
            run ->
                run.lines().stream()
                    .dropWhile(line -> !line.contains(text))
                    .anyMatch(line -> line.startsWith("Batch of")));
  }

  /** Asks once for each JVM whether to kill it. */
  void kill(BooleanSupplier chosen) {
    for (RunningJob run : runs) {
      if (chosen.getAsBoolean() && freeze(run)) {
        if (spared.getAsBoolean()) {
          run.thaw();
        } else {
          run.kill();
          audit.killed();
          kills++;
        }
      }
    }
  }

  /** Whether the job has read the records that it owes, and finds no more. */
  boolean isDone(Predicate<String> owed) {
    if (!runs.stream().allMatch(RunningJob::isIdle)) {
      return false;
    }
    Set<String> read =
        runs.stream().flatMap(run -> run.records().stream()).collect(Collectors.toSet());
    return audit.missing().stream().filter(owed).allMatch(read::contains);
  }

  /** Leaves time for a last repeat to show. */
  void awaitIdle() {
    runs.forEach(RunningJob::awaitIdle);
  }

  /** Stops it as an operator does. Only {@link #keepRunning} starts it again. */
  void finish() {
    runs.forEach(RunningJob::stop);
    runs.forEach(audit::add);
    runs.clear();
  }

  /** Whether a run has output each of these records. */
  boolean hasOutput(List<String> keys) {
    Set<String> left = new HashSet<>(keys);
    left.retainAll(new HashSet<>(audit.unread()));
    runs.forEach(run -> run.records().forEach(left::remove));
    return left.isEmpty();
  }

  /**
   * Starts the finished job once more, to replay what its audit has not as processed.
   *
   * @return the records that are still in the log, and that the job has never output
   */
  List<String> replay(Workspace workspace, List<Topic> topics, Predicate<String> isInTheLog) {
    String ranges = audit.rangesToReplay(workspace, topics);
    List<String> keys = audit.unread().stream().filter(isInTheLog).toList();
    if (ranges.isEmpty()) {
      return keys;
    }
    RunningJob run = job.get().arg("failOn", null).rollcall("replay", ranges).start();
    runs.add(run);
    Await.within(Await.PATIENCE, () -> run.codes().contains("REPLAYED") && hasOutput(keys));
    awaitIdle();
    finish();
    replayed = keys.size();
    return audit.unread().stream().filter(isInTheLog).toList();
  }

  /** How many records its last run had to bring back. */
  int replayed() {
    return replayed;
  }

  /** Has the agent's {@code audit} judged, once the job is finished. */
  void compare(Workspace workspace, List<Topic> topics) {
    comparisons.add(audit.compare(workspace, topics));
  }

  List<Comparison> comparisons() {
    return comparisons;
  }

  /** A line for each comparison. */
  String audits() {
    return comparisons.stream()
        .map(comparison -> "Audit of the %s: %s%n".formatted(name, comparison))
        .collect(Collectors.joining());
  }

  String summary() {
    return ("%s: %d starts, %d kills; unread: %d named by a finding, %d missing; repeats: %d from an"
            + " interrupted batch, %d not yet in the ledger, %d named by a finding, %d with no cause%n")
        .formatted(
            name,
            starts,
            kills,
            audit.unread().size() - audit.missing().size(),
            audit.missing().size(),
            audit.repeats(Audit.Cause.INTERRUPTED),
            audit.repeats(Audit.Cause.UNRECORDED),
            audit.namedRepeats(),
            audit.unexplained().size());
  }

  @Override
  public String toString() {
    return "the " + name;
  }

  /** False if the JVM has ended by itself. */
  private static boolean freeze(RunningJob run) {
    try {
      if (run.isAlive()) {
        run.freeze();
      }
    } catch (AssertionError noSuchProcess) {
      run.awaitExit();
    }
    return run.isAlive();
  }
}
