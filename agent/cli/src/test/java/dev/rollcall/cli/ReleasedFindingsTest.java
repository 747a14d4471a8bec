package dev.rollcall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The findings file that release 3a2fe61 wrote opens whole. */
class ReleasedFindingsTest {
  private static final String FIXTURE = "../fixtures/release-3a2fe61/findings.jsonl";

  @Test
  void reportLeavesNoLineOutAndJudgesAsThatReleaseDid(@TempDir Path folder) {
    Path page = folder.resolve("page.html");
    StringWriter output = new StringWriter();
    PrintWriter both = new PrintWriter(output);

    int status =
        Main.commandLine()
            .setOut(both)
            .setErr(both)
            .execute("report", FIXTURE, "--max-age=0", "-o", page.toString());

    assertThat(status).isEqualTo(1);
    assertThat(output.toString().lines())
        .containsExactly(
            "ERROR  scanner  FETCH_TOO_SMALL RECORD_TOO_LARGE",
            "NOT CHECKED  twins  CHECK_FAILED",
            "WARN  billing  PARTITIONS_ADDED PARALLELISM CAUGHT_UP",
            "WARN  strict  PARTITIONS_ADDED PARALLELISM",
            "OK  audit  STREAM_OK",
            "Wrote " + page + ".");
    assertThat(page)
        .content()
        .contains(
            "partition 0 at offset 2 (needs 2,000,088 bytes)",
            "Now reading partition 1 from the start (5,000 records waiting).",
            "-Drollcall.exclude&#61;backlog-002",
            "class=\"waiting\"",
            "No longer current: 1");
  }
}
