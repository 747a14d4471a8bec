package dev.rollcall.cli.plan;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.Main;
import dev.rollcall.core.RecordedJob;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One call of {@code plan}. */
record PlanRun(int status, String out, String err) {
  /** One job of the JSON. */
  record Job(
      String outcome, String why, String fix, Map<String, String> settings, String warnings) {}

  static PlanRun of(String flags, RecordedJob... jobs) {
    return onText(
        flags + " --json",
        Stream.of(jobs).map(RecordedJob::findings).collect(Collectors.joining()));
  }

  static PlanRun onText(String flags, String findings) {
    try {
      Path file = Files.writeString(Files.createTempFile("findings", ".jsonl"), findings);
      try {
        return onFile(flags, file.toString());
      } finally {
        Files.delete(file);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static PlanRun onFile(String flags, String file) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] arguments =
        Stream.concat(Stream.of("plan", file, "--max-age=0"), Stream.of(flags.split(" ")))
            .filter(argument -> !argument.isEmpty())
            .toArray(String[]::new);
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(arguments);
    return new PlanRun(status, out.toString(), err.toString());
  }

  @SuppressWarnings("unchecked")
  Job job(String name) {
    try {
      Map<String, Object> job =
          ((List<Map<String, Object>>) JSON.std.mapFrom(out).get("jobs"))
              .stream().filter(each -> each.get("job").equals(name)).findFirst().orElseThrow();
      return new Job(
          (String) job.get("outcome"),
          (String) job.get("why"),
          (String) job.get("fix"),
          (Map<String, String>) job.get("settings"),
          job.get("warnings").toString());
    } catch (IOException malformed) {
      throw new UncheckedIOException(out + err, malformed);
    }
  }
}
