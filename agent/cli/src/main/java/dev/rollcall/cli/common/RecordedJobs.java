package dev.rollcall.cli.common;

import dev.rollcall.cli.history.History;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FindingsReader;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** The jobs that a command's sources tell of, and what could not be taken in. */
public final class RecordedJobs {
  public final History history = new History();
  public final List<JobStatus> jobs;

  /** Sentences for the user. A command may add its own. */
  public final List<String> notes = new ArrayList<>();

  /** Whether findings or streams were left out. */
  public final boolean incomplete;

  public RecordedJobs(Sources sources) {
    Instant silentBefore = sources.silentBefore();
    FindingsReader reader = sources.read(history::add);
    jobs = history.jobs(silentBefore);
    notes.addAll(reader.notes());
    notes.addAll(history.notes());
    incomplete = reader.missedFindings() || !history.notes().isEmpty();
  }

  public void printNotes(PrintWriter err) {
    notes.forEach(note -> err.println("rollcall: " + Words.oneLine(note)));
    err.flush();
  }
}
