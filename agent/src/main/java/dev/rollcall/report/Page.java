package dev.rollcall.report;

import dev.rollcall.findings.Words;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.StringJoiner;

/** The report: one page that runs no script and loads nothing. */
public final class Page {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final int MOST_PAST_FINDINGS = 20;

  private final Html html = new Html();

  private Page() {}

  /** The notes say what could not be read. */
  public static String of(List<JobStatus> jobs, List<String> notes) {
    Page page = new Page();
    page.head();
    page.overview(jobs, notes);
    for (int index = 0; index < jobs.size(); index++) {
      page.job(jobs.get(index), index);
    }
    page.html.add("</main></body></html>");
    return page.html.toString();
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

  private void overview(List<JobStatus> jobs, List<String> notes) {
    StringJoiner counts = new StringJoiner(", ");
    for (Health health : Health.values()) {
      long count = jobs.stream().filter(job -> job.health() == health).count();
      if (count > 0) {
        counts.add(Words.number(count) + " " + health.label());
      }
    }
    html.add("<p>{}: {}.</p>", Words.count(jobs.size(), "job"), counts);
    notes.forEach(note -> html.add("<p class=\"note\">{}</p>", note));
    html.add("<table class=\"jobs\"><tr><th>State</th><th>Job</th><th>Findings</th>");
    html.add("<th>Last heard of</th></tr>");
    for (int index = 0; index < jobs.size(); index++) {
      JobStatus job = jobs.get(index);
      html.add("<tr><td>");
      badge(job.health(), job.health().label());
      html.add("</td><td><a href=\"#job-{}\">{}</a></td>", index, job.name());
      html.add("<td><code>{}</code></td>", String.join(" ", job.codes()));
      html.add("<td class=\"quiet\">{}</td></tr>", timeOf(job.lastHeard()));
    }
    html.add("</table>");
  }

  private void job(JobStatus job, int index) {
    html.add("<section id=\"job-{}\" class=\"{}\"><h2>{}</h2>", index, job.health(), job.name());
    job.streams().forEach(this::stream);
    List<Event> past = job.past();
    if (!past.isEmpty()) {
      html.add("<details><summary>No longer current: {}</summary>", Words.number(past.size()));
      past.stream().limit(MOST_PAST_FINDINGS).forEach(this::finding);
      if (past.size() > MOST_PAST_FINDINGS) {
        html.add("<p class=\"quiet\">These are the newest {}.</p>", MOST_PAST_FINDINGS);
      }
      html.add("</details>");
    }
    html.add("</section>");
  }

  private void stream(StreamStatus stream) {
    html.add(
        "<h3>{} <span class=\"quiet\">run {}, {} {}</span></h3>",
        stream.name,
        stream.run,
        stream.hasEnded() ? "not watched since" : "last heard of",
        timeOf(stream.last));
    List<Event> standing = stream.standing();
    if (standing.isEmpty()) {
      html.add("<p>{}</p>", stream.hasVerdict() ? "No finding stands." : "No check has ended.");
    }
    standing.forEach(this::finding);
    stream.partitions().forEach((topic, states) -> Bars.draw(html, topic, states.values()));
  }

  private void finding(Event found) {
    html.add("<div class=\"finding\">");
    badge(found.health(), found.code);
    html.add("<span class=\"quiet\">{}</span><p>{}</p>", timeOf(found.time), found.message);
    if (!found.fix.isEmpty()) {
      html.add("<p class=\"fix\">{}</p>", found.fix);
    }
    html.add("</div>");
  }

  private void badge(Health health, String text) {
    html.add("<span class=\"badge {}\">{}</span>", health, text);
  }

  private static String timeOf(Instant time) {
    return TIME.format(time);
  }
}
