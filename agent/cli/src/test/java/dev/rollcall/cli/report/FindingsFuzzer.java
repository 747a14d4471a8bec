package dev.rollcall.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.cli.history.History;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.store.findings.FindingsReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.regex.Pattern;

/** Any bytes are refused with a reason, or give a page with no markup but the report's own. */
public final class FindingsFuzzer {
  private static final Pattern FOREIGN_TAG =
      Pattern.compile(
          "<(?!/?(!DOCTYPE|html|head|meta|style|title|body|main|h[123]|p|table|t[rhd]|span|a|code"
              + "|section|details|summary|div|i|b)[ >])");

  private FindingsFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    History history = new History();
    FindingsReader reader = new FindingsReader(history::add);
    try {
      reader.read("input", new ByteArrayInputStream(input));
    } catch (IOException refused) {
      return;
    }
    List<JobStatus> jobs = history.jobs();
    assertThat(jobs.isEmpty() && reader.notes().isEmpty()).isFalse();
    StringWriter page = new StringWriter();
    new Page(new Overview(jobs, history.accounts()), reader.notes()).writeTo(page);
    assertThat(page.toString()).doesNotContainPattern(FOREIGN_TAG);
  }
}
