package dev.rollcall.cli.report;

import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.core.lag.LagWords;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.util.List;
import lombok.RequiredArgsConstructor;

/** The page's part about one job. */
@RequiredArgsConstructor
final class JobSection {
  private static final int MAX_STREAMS = 20;

  private final Html html;
  private final Overview overview;

  void draw(JobStatus job, int rank) {
    Health health = overview.healthOf(job);
    html.add("<section id=\"job-{}\" class=\"{}\"><h2>{}</h2>", rank, health, job.name());
    overview.whyOutdated(job).forEach(why -> html.add("<p class=\"note\">{}</p>", why));
    job.streams().stream().limit(MAX_STREAMS).forEach(this::stream);
    if (job.streams().size() > MAX_STREAMS) {
      String all = Words.count(job.streams().size(), "stream");
      html.add("<p class=\"quiet\">These are the {} worst of {}.</p>", MAX_STREAMS, all);
    }
    List<FindingsLine> past = job.past();
    if (!past.isEmpty()) {
      html.add("<details><summary>No longer current: {}</summary>", Words.number(job.pastCount()));
      past.forEach(this::finding);
      if (job.pastCount() > past.size()) {
        html.add("<p class=\"quiet\">These are the newest {}.</p>", past.size());
      }
      html.add("</details>");
    }
    html.add("</section>");
  }

  private void stream(StreamStatus stream) {
    String heard = stream.hasEnded() ? "not watched since" : "last heard of";
    String heading = "<h3>{} <span class=\"quiet\">run {}, {} {}</span></h3>";
    html.add(heading, stream.name, stream.run, heard, Html.time(stream.last));
    List<FindingsLine> standing = stream.standing();
    if (standing.isEmpty()) {
      html.add("<p>{}</p>", stream.hasVerdict() ? "No finding stands." : "No check has ended.");
    }
    standing.forEach(this::finding);
    OffsetCounts.of(stream, overview.accounts)
        .forEach((topic, offsetCounts) -> Bars.draw(html, topic, offsetCounts));
    StreamSnapshot state = stream.state();
    if (state != null) {
      state.topics.forEach(topic -> lag(stream, topic));
    }
  }

  private void lag(StreamStatus stream, TopicSnapshot topic) {
    List<String> sentences = LagWords.sentences(topic.lag, stream.stateTime().toEpochMilli());
    if (!sentences.isEmpty()) {
      String when = Html.time(stream.stateTime());
      String text = String.join(" ", sentences);
      html.add("<p class=\"quiet\">{} at {}: {}</p>", topic.topic, when, text);
    }
  }

  private void finding(FindingsLine found) {
    html.add("<div class=\"finding\">");
    html.badge(Health.of(found), found.code);
    html.add("<span class=\"quiet\">{}</span>", Html.time(found.time));
    html.prose("<p>", found.message, "</p>");
    if (!found.fix.isEmpty()) {
      html.add("<details><summary>What to do</summary>");
      html.prose("<p class=\"fix\">", found.fix, "</p></details>");
    }
    html.add("</div>");
  }
}
