package dev.rollcall.cli.audit;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.common.ExitStatus;
import dev.rollcall.cli.common.RecordedJobs;
import dev.rollcall.cli.common.Sources;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Shows what became of each offset, and which jobs still need the agent. */
@Command(
    name = "audit",
    description =
        "Shows what became of each job's offsets across its restarts, and whether it still needs"
            + " the agent.",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:nothing is missing",
      "1:offsets expired or were skipped",
      "2:it cannot vouch for a job, lines were left out, or bad usage"
    },
    footer = "  java -jar rollcall.jar audit /var/log/rollcall/*.jsonl --job billing")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class AuditCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private Sources sources;

  @Option(names = "--job", paramLabel = "NAME", description = "Only the job of this name.")
  private @Nullable String job;

  @Option(names = "--json", description = "Print JSON.")
  private boolean json;

  @Override
  public Integer call() throws IOException {
    RecordedJobs recorded = new RecordedJobs(sources);
    List<JobStatus> jobs = recorded.jobs;
    if (jobs.isEmpty()) {
      throw new CommandFailure("There is nothing to audit. " + String.join(" ", recorded.notes));
    }
    List<String> names = jobs.stream().map(JobStatus::name).sorted().collect(Collectors.toList());
    if (job != null && !names.contains(job)) {
      throw new CommandFailure(
          "No job is named " + job + ". There are: " + Words.list(names) + ".");
    }
    Audit audit =
        new Audit(jobs, recorded.history.accounts(), name -> job == null || job.equals(name));
    PrintWriter out = spec.commandLine().getOut();
    if (json) {
      audit.printJson(out);
    } else {
      audit.printText(out);
    }
    out.flush();
    recorded.printNotes(spec.commandLine().getErr());

    return ExitStatus.of(audit.hasLoss(), audit.hasDoubts() || recorded.incomplete);
  }
}
