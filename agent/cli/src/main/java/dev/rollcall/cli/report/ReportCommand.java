package dev.rollcall.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.common.RecordedJobs;
import dev.rollcall.cli.common.Sources;
import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Words;
import java.io.BufferedWriter;
import java.io.File;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Turns findings files into one page. */
@Command(
    name = "report",
    description = "Turns findings into one self-contained HTML page, by topic and by job.",
    footer = "  java -jar rollcall.jar report /var/log/rollcall/*.jsonl --output jobs.html")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Mixin private Sources sources;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "The page to write (default: rollcall-report.html).")
  private File output = new File("rollcall-report.html");

  @Override
  public Integer call() {
    RecordedJobs recorded = new RecordedJobs(sources);
    if (recorded.jobs.isEmpty()) {
      throw new CommandFailure("There is nothing to report: " + recorded.notes.get(0));
    }
    Overview overview = new Overview(recorded.jobs, recorded.history.accounts());
    write(overview, recorded.notes);
    PrintWriter out = spec.commandLine().getOut();
    for (JobStatus job : overview.jobs()) {
      String line =
          overview.healthOf(job).label() + "  " + job.name() + "  " + String.join(" ", job.codes());
      out.println(Words.oneLine(line));
      job.gaps().forEach(gap -> out.println("  " + Words.oneLine(gap)));
    }
    out.println("Wrote " + output + ".");
    out.flush();
    recorded.printNotes(spec.commandLine().getErr());
    return ExitStatus.of(
        overview.healths().contains(Health.ERROR),
        recorded.incomplete
            || recorded.jobs.stream().anyMatch(job -> !job.gaps().isEmpty())
            || overview.healths().stream().anyMatch(Health::lacksACheck));
  }

  private void write(Overview overview, List<String> notes) {
    try {
      for (File file : sources.files()) {
        if (output.exists() && Files.isSameFile(output.toPath(), file.toPath())) {
          throw new CommandFailure("The page would overwrite the findings in " + file + ".");
        }
      }
      try (Writer page =
          new BufferedWriter(
              new OutputStreamWriter(Files.newOutputStream(output.toPath()), UTF_8))) {
        new Page(overview, notes).writeTo(page);
      }
    } catch (IOException failure) {
      throw new CommandFailure(
          output + " cannot be written (" + Words.cause(failure) + ").", failure);
    }
  }
}
