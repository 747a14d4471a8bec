package dev.rollcall.cli;

import dev.rollcall.findings.Words;
import dev.rollcall.report.FindingsReader;
import dev.rollcall.report.History;
import dev.rollcall.report.JobStatus;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** The jobs that a command's sources tell of, and what could not be taken in. */
final class RecordedJobs {
  final History history = new History();
  final List<JobStatus> jobs;

  /** Sentences for the user. A command may add its own. */
  final List<String> notes = new ArrayList<>();

  /** Whether findings or streams were left out. */
  final boolean incomplete;

  RecordedJobs(Sources sources) {
    FindingsReader reader = sources.read(history::add);
    jobs = history.jobs();
    notes.addAll(reader.notes());
    notes.addAll(history.notes());
    incomplete = reader.missedFindings() || !history.notes().isEmpty();
  }

  void printNotes(PrintWriter err) {
    notes.forEach(note -> err.println("rollcall: " + Words.oneLine(note)));
    err.flush();
  }
}
