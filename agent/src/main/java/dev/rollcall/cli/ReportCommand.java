package dev.rollcall.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.findings.Words;
import dev.rollcall.report.FindingsReader;
import dev.rollcall.report.Health;
import dev.rollcall.report.History;
import dev.rollcall.report.JobStatus;
import dev.rollcall.report.Page;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Turns findings files into one page. */
@Command(
    name = "report",
    description = "Turns findings files into one self-contained HTML page, the worst job first.",
    footer = "  java -jar rollcall.jar report /var/log/rollcall/*.jsonl --output jobs.html")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ReportCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description = "Files written through rollcall.findings, in any order, plain or gzipped.")
  private List<File> files;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "PAGE",
      description = "The page to write (default: rollcall-report.html).")
  private File output = new File("rollcall-report.html");

  @Override
  public Integer call() {
    History history = new History();
    FindingsReader reader = new FindingsReader(history::add);
    files.forEach(file -> read(reader, file));
    List<JobStatus> jobs = history.jobs();
    if (jobs.isEmpty()) {
      throw new CommandFailure("There is nothing to report: " + reader.notes().get(0));
    }
    write(Page.of(jobs, reader.notes()));
    PrintWriter out = spec.commandLine().getOut();
    for (JobStatus job : jobs) {
      String line = job.health().label() + "  " + job.name() + "  " + String.join(" ", job.codes());
      out.println(Words.oneLine(line));
    }
    out.println("Wrote " + output + ".");
    out.flush();
    PrintWriter err = spec.commandLine().getErr();
    reader.notes().forEach(note -> err.println("rollcall: " + Words.oneLine(note)));
    err.flush();
    return ExitStatus.of(
        jobs.stream().anyMatch(job -> job.health() == Health.ERROR),
        reader.missedFindings() || jobs.stream().anyMatch(job -> job.health() == Health.UNCHECKED));
  }

  private static void read(FindingsReader reader, File file) {
    if (!file.exists() || file.isDirectory()) {
      throw new CommandFailure(
          file + (file.exists() ? " is a folder; name the files in it." : " does not exist."));
    }
    try (InputStream bytes = new FileInputStream(file)) {
      reader.read(file.getPath(), bytes);
    } catch (IOException failure) {
      throw new CommandFailure(file + " cannot be read: " + failure.getMessage() + ".", failure);
    }
  }

  private void write(String page) {
    try {
      for (File file : files) {
        if (output.exists() && Files.isSameFile(output.toPath(), file.toPath())) {
          throw new CommandFailure("The page would overwrite the findings in " + file + ".");
        }
      }
      Files.write(output.toPath(), page.getBytes(UTF_8));
    } catch (IOException failure) {
      throw new CommandFailure(
          output + " cannot be written (" + Words.cause(failure) + ").", failure);
    }
  }
}
