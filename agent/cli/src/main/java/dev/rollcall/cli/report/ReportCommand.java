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
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Turns findings into one page, or into JSON. */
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
      description = "The page to write (default: rollcall-report.html, or none with --json).")
  private @Nullable File output;

  @Option(names = "--json", description = "Print one JSON object, for alerts.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    File page = output == null && !json ? new File("rollcall-report.html") : output;
    if (page != null) {
      requireReplaceable(page);
    }
    RecordedJobs recorded = new RecordedJobs(sources);
    if (recorded.jobs.isEmpty()) {
      throw new CommandFailure("There is nothing to report. " + String.join(" ", recorded.notes));
    }
    Overview overview = new Overview(recorded.jobs, recorded.history.accounts());
    if (page != null) {
      write(new Page(overview, recorded.notes), page);
    }
    int status =
        ExitStatus.of(
            overview.healths().contains(Health.ERROR),
            recorded.incomplete
                || recorded.jobs.stream().anyMatch(job -> !job.gaps().isEmpty())
                || overview.healths().stream().anyMatch(Health::lacksACheck));
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      new ReportJson(overview).print(status, recorded.notes, out);
    } else {
      printStates(overview, out);
      out.println("Wrote " + page + ".");
    }
    out.flush();
    recorded.printNotes(spec.commandLine().getErr());
    return status;
  }

  private static void printStates(Overview overview, PrintWriter out) {
    for (JobStatus job : overview.jobs()) {
      String line =
          overview.healthOf(job).label() + "  " + job.name() + "  " + String.join(" ", job.codes());
      out.println(Words.oneLine(line));
      job.gaps().forEach(gap -> out.println("  " + Words.oneLine(gap)));
    }
  }

  private static void requireReplaceable(File file) {
    try {
      if (file.isFile() && file.length() > 0 && !Page.isIn(file)) {
        throw new CommandFailure(
            file
                + " exists and is no Rollcall page, so it is not overwritten. Give --output another name.");
      }
    } catch (IOException failure) {
      throw new CommandFailure(file + " cannot be read (" + Words.cause(failure) + ").", failure);
    }
  }

  private static void write(Page page, File file) {
    try (Writer html =
        new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file.toPath()), UTF_8))) {
      page.writeTo(html);
    } catch (IOException failure) {
      throw new CommandFailure(
          file + " cannot be written (" + Words.cause(failure) + ").", failure);
    }
  }
}
