package dev.rollcall.cli.report;

import com.github.mustachejava.DefaultMustacheFactory;
import com.github.mustachejava.MustacheException;
import dev.rollcall.cli.history.Health;
import dev.rollcall.model.findings.Words;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import lombok.Getter;
import org.apache.commons.io.IOUtils;

/**
 * The report: one page that runs no script and loads nothing. The templates beside this class read
 * its methods by name, and escape every value. Each job's part is made only when it is written.
 */
final class Page {
  private static final int TOPICS_UNFOLDED = 3;
  private static final int TITLE_WITHIN_BYTES = 16_384;

  private final Overview overview;

  /** What could not be read. */
  @Getter private final List<String> notes;

  /** Each job's place on the page. */
  private final Map<String, Integer> ranks = new HashMap<>();

  Page(Overview overview, List<String> notes) {
    this.overview = overview;
    this.notes = notes;
    overview.jobs().forEach(job -> ranks.put(job.name(), ranks.size()));
  }

  /** Whether the file is such a page, of any release. */
  static boolean isIn(File file) throws IOException {
    try (InputStream bytes = Files.newInputStream(file.toPath())) {
      byte[] head = new byte[TITLE_WITHIN_BYTES];
      String text = new String(head, 0, IOUtils.read(bytes, head), StandardCharsets.UTF_8);
      return text.startsWith("<!DOCTYPE html>") && text.contains("<title>Rollcall report</title>");
    }
  }

  void writeTo(Writer out) throws IOException {
    try {
      new DefaultMustacheFactory(Page::resource).compile("page.html").execute(out, this);
    } catch (MustacheException failure) {
      throw new IOException(failure);
    }
  }

  String style() throws IOException {
    try (Reader css = resource("page.css")) {
      return IOUtils.toString(css);
    }
  }

  String summary() {
    StringJoiner counts = new StringJoiner(", ");
    for (Health health : Health.values()) {
      long count = overview.jobs().stream().filter(job -> overview.healthOf(job) == health).count();
      if (count > 0) {
        counts.add(Words.number(count) + " " + health.label());
      }
    }
    return String.format(
        "%s: %s. Records at stake: %s unread, %s expired, %s skipped.",
        Words.count(overview.jobs().size(), "job"),
        counts,
        total(atRisk -> atRisk.unread),
        total(atRisk -> atRisk.expired),
        total(atRisk -> atRisk.skipped));
  }

  Iterable<Folded> topics() {
    Map<String, Long> namesakes =
        overview.topics.stream()
            .collect(Collectors.groupingBy(topic -> topic.newest.topic, Collectors.counting()));
    return Folded.after(
        TOPICS_UNFOLDED,
        "topic",
        overview.topics,
        topic ->
            new TopicSection(topic, namesakes.getOrDefault(topic.newest.topic, 0L) > 1, ranks));
  }

  Iterator<JobSection> jobs() {
    return overview.jobs().stream()
        .map(job -> new JobSection(job, overview, ranks.getOrDefault(job.name(), 0)))
        .iterator();
  }

  private String total(ToDoubleFunction<RecordsAtRisk> part) {
    return Words.number(
        (long) overview.jobs().stream().map(overview::atRiskOf).mapToDouble(part).sum());
  }

  private static Reader resource(String name) {
    return new InputStreamReader(Page.class.getResourceAsStream(name), StandardCharsets.UTF_8);
  }
}
