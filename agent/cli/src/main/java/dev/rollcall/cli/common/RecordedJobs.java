package dev.rollcall.cli.common;

import dev.rollcall.cli.history.History;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.FindingsReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The jobs that a command's sources tell of, and what could not be taken in. */
public final class RecordedJobs {
  /** For its state, its account and its rows in findings, and for what a command makes of them. */
  private static final int HEAP_PER_PARTITION = 3_000;

  public final History history = new History();
  public final List<JobStatus> jobs;

  /** Sentences for the user. A command may add its own. */
  public final List<String> notes = new ArrayList<>();

  /** Whether findings or streams were left out. */
  public final boolean incomplete;

  public RecordedJobs(Sources sources) {
    Instant silentBefore = sources.silentBefore();
    FindingsReader reader = sources.read(this::add);
    jobs = history.jobs(silentBefore);
    notes.addAll(reader.notes());
    notes.addAll(history.notes());
    incomplete = reader.missedFindings() || !history.notes().isEmpty();
  }

  private void add(FindingsLine event) {
    history.add(event);
    long most = Heap.roomFor(HEAP_PER_PARTITION);
    if (!history.fitsIn(most)) {
      throw new CommandFailure(
          String.format(
              "The jobs' streams have more than %s together, which is the most for %s. Give java 4 MB of -Xmx for each 1,000, or name fewer sources.",
              Words.count(most, "partition"), Heap.describe()));
    }
  }

  public void printNotes(PrintWriter err) {
    notes.forEach(note -> err.println("rollcall: " + Words.oneLine(note)));
    err.flush();
  }
}
