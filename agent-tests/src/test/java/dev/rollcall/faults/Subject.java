package dev.rollcall.faults;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import java.util.HashSet;
import java.util.function.Predicate;

/** A job under a supervisor, which starts it again whenever it has ended. */
final class Subject {
  private final String name;
  private final Job job;
  private final Audit audit;
  private RunningJob run;
  private int starts = 1;
  private int kills;

  Subject(String name, Job job, Audit audit) {
    this.name = name;
    this.job = job;
    this.audit = audit;
    run = job.start();
  }

  Audit audit() {
    return audit;
  }

  /** Needs ZooKeeper, since the audit reads the ledger between two runs. */
  void keepRunning() {
    if (!run.isAlive()) {
      audit.add(run);
      run = job.start();
      starts++;
    }
  }

  /** Waits until the present run has finished a batch. */
  void awaitBatch() {
    Await.until(
        "a batch of the " + name,
        () -> {
          keepRunning();
          return !run.batches().isEmpty();
        });
  }

  void kill() {
    kills += run.isAlive() ? 1 : 0;
    run.kill();
  }

  /** Lets the job read what it still owes. If it never does, the audit names what is missing. */
  void finish(Predicate<String> owed) {
    boolean readAll =
        Await.within(
            Await.PATIENCE,
            () -> {
              keepRunning();
              return run.isIdle()
                  && audit.missing().stream()
                      .filter(owed)
                      .allMatch(new HashSet<>(run.records())::contains);
            });
    if (readAll) {
      run.awaitIdle();
    }
    run.stop();
    audit.add(run);
  }

  String summary() {
    return ("%s: %d starts, %d kills, %d missing; repeats: %d from an interrupted batch,"
            + " %d not yet in the ledger, %d with no cause%n")
        .formatted(
            name,
            starts,
            kills,
            audit.missing().size(),
            audit.repeats(Audit.Cause.INTERRUPTED),
            audit.repeats(Audit.Cause.UNRECORDED),
            audit.unexplained().size());
  }

  @Override
  public String toString() {
    return "the " + name;
  }
}
