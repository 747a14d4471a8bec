package dev.rollcall.cli.report;

import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Words;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** The report: one page that runs no script and loads nothing. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Page {
  private final Html html;
  private final Overview overview;

  /** The notes say what could not be read. */
  public static void write(Overview overview, List<String> notes, Appendable out) {
    Html html = new Html(out);
    Page page = new Page(html, overview);
    List<JobStatus> jobs = overview.jobs();
    Map<String, Integer> ranks = new HashMap<>();
    jobs.forEach(job -> ranks.put(job.name(), ranks.size()));
    page.head();
    page.summary();
    notes.forEach(note -> html.add("<p class=\"note\">{}</p>", note));
    new TopicSection(html, ranks).draw(overview.topics);
    page.ranking();
    JobSection section = new JobSection(html, overview);
    for (int rank = 0; rank < jobs.size(); rank++) {
      section.draw(jobs.get(rank), rank);
    }
    html.add("</main></body></html>");
  }

  private void head() {
    html.add("<!DOCTYPE html><html lang=\"en\"><head><meta charset=\"utf-8\">");
    html.add("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">");
    html.add(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">",
        "default-src 'none'; style-src 'unsafe-inline'");
    try (Scanner style = new Scanner(Page.class.getResourceAsStream("page.css"), "UTF-8")) {
      html.add("<style>\n" + style.useDelimiter("\\A").next() + "</style>");
    }
    html.add("<title>Rollcall report</title></head><body><main><h1>Rollcall report</h1>");
  }

  private void summary() {
    StringJoiner counts = new StringJoiner(", ");
    for (Health health : Health.values()) {
      long count = overview.jobs().stream().filter(job -> overview.healthOf(job) == health).count();
      if (count > 0) {
        counts.add(Words.number(count) + " " + health.label());
      }
    }
    html.add("<p>{}: {}.", Words.count(overview.jobs().size(), "job"), counts);
    html.add(
        "Records at stake: {} unread, {} expired, {} skipped.</p>",
        total(atRisk -> atRisk.unread),
        total(atRisk -> atRisk.expired),
        total(atRisk -> atRisk.skipped));
  }

  private void ranking() {
    html.add("<table class=\"jobs\"><tr><th>State</th><th>Job</th><th class=\"n\">Unread</th>");
    html.add("<th class=\"n\">Expired</th><th class=\"n\">Skipped</th><th>Findings</th>");
    html.add("<th>Last heard of</th></tr>");
    int rank = 0;
    for (JobStatus job : overview.jobs()) {
      RecordsAtRisk atRisk = overview.atRiskOf(job);
      html.add("<tr><td>");
      html.badge(overview.healthOf(job), overview.healthOf(job).label());
      html.add("</td><td><a href=\"#job-{}\">{}</a></td>", rank++, job.name());
      for (double count : new double[] {atRisk.unread, atRisk.expired, atRisk.skipped}) {
        html.add("<td class=\"n\">{}</td>", Words.number((long) count));
      }
      html.add("<td class=\"codes\">{}</td>", String.join(" ", job.codes()));
      html.add("<td class=\"quiet time\">{}</td></tr>", Html.time(job.lastHeard()));
    }
    html.add("</table>");
  }

  private String total(ToDoubleFunction<RecordsAtRisk> part) {
    return Words.number(
        (long) overview.jobs().stream().map(overview::atRiskOf).mapToDouble(part).sum());
  }
}
