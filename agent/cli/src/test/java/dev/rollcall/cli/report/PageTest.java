package dev.rollcall.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.cli.history.Health;
import dev.rollcall.cli.history.History;
import dev.rollcall.cli.history.JobStatus;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class PageTest {
  private final StringBuilder lines = new StringBuilder();
  private int seconds;
  private String run = "first";

  @Test
  void theTopicShowsWhatNobodyReadsAndWhereShardsOverlap() throws IOException {
    job("widened", Code.PARTITIONS_ADDED, state("OOAA--"));
    job("partner", Code.PARTITIONS_UNREAD, state("--OO--"));
    job("copy", Code.PARTITIONS_UNREAD, state("OOOO--"));

    assertThat(text())
        .containsSubsequence(
            "orders 6 partitions",
            "No recorded job reads 4-5",
            "Shares overlap: partner widened 2-3",
            "widened 0-3 (2-3 added)",
            "State Job");
  }

  @Test
  void jobsThatReadTheSameOrSubscribeRaiseNoAlarm() throws IOException {
    StreamSnapshot member = state("O---");
    member.subscribes = true;
    job("one", Code.PARTITIONS_UNREAD, state("OO--"));
    job("two", Code.PARTITIONS_UNREAD, state("OO--"));
    job("group", Code.STREAM_OK, member);

    assertThat(text())
        .contains("one two 0-1", "group all, by its group")
        .doesNotContain("overlap", "No recorded");
  }

  @Test
  void onlyAJobThatWasJudgedOnTheTopicAsItIsNowIsGreen() throws IOException {
    StreamSnapshot elsewhere = state("OO");
    elsewhere.cluster = "other:9092";
    StreamSnapshot longerList = state("OO");
    longerList.cluster = "kafka:9092,kafka2:9092";
    job("early", Code.STREAM_OK, longerList);
    job("elsewhere", Code.STREAM_OK, elsewhere);
    event(
        "released",
        "found",
        Map.of(
            "code",
            "STREAM_OK",
            "level",
            "INFO",
            "topic",
            "orders",
            "numbers",
            Map.of("partitionCount", 2)));
    event("silent", "checked", Map.of());
    job("excluded", Code.NOT_CHECKED, state("OOOO"));
    job("late", Code.STREAM_OK, state("OOOO"));

    Overview overview = overview();
    assertThat(
            overview.jobs().stream()
                .collect(
                    Collectors.groupingBy(
                        overview::healthOf,
                        Collectors.mapping(JobStatus::name, Collectors.toList()))))
        .isEqualTo(
            Map.of(
                Health.OK,
                List.of("elsewhere", "late"),
                Health.OUTDATED,
                List.of("early", "released"),
                Health.UNJUDGED,
                List.of("excluded", "silent")));
    assertThat(text()).contains("before orders grew from 2 to 4 partitions");
  }

  @Test
  void jobsAreRankedByWhatIsAtStakeAndARestartHidesNoLoss() throws IOException {
    job("unread", Code.PARTITIONS_UNREAD, state("OOO-"));
    job("behind", Code.STREAM_OK, state("OOOO"));
    StreamSnapshot lossy = state("OOAA");
    lossy.topics.get(0).account.expired.addAll(List.of(List.of(2L, 0L, 60L), List.of(3L, 0L, 60L)));
    job("lossy", Code.RECORDS_EXPIRED, lossy);
    run = "second";
    job("lossy", Code.STREAM_OK, state("OOOO"));

    assertThat(text())
        .containsSubsequence(
            "100 unread, 120 expired, 0 skipped",
            "OK lossy 0 120 0",
            "ERROR unread 100 0 0",
            "OK behind 0 0 0",
            "2 20 0 60 0 20");
  }

  @Test
  void barsShowTheNewerOfTheStateAndTheFindings() throws IOException {
    Map<String, Object> added =
        Map.of(
            "code",
            "PARTITIONS_ADDED",
            "level",
            "WARN",
            "topic",
            "orders",
            "partitions",
            Map.of("orders", List.of(List.of(0, 3, 0, 100))));
    event("billing", "found", added);
    event("billing", "state", Map.of("state", state("A")));
    assertThat(text()).contains("waiting 0 80 0 0 0 20");
    event("billing", "found", added);
    assertThat(text()).contains("waiting 0 3 0 0 0 97");
  }

  @Test
  void aJobThatIsLeftOutTakesItsAccountAlong() throws IOException {
    for (int job = 0; job < History.MAX_STREAMS + History.STREAMS_BETWEEN_FOLDS; job++) {
      event("job-" + job, "state", Map.of("state", state("O")));
    }
    Overview overview = overview();
    assertThat(overview.jobs()).hasSize(History.MAX_STREAMS);
    assertThat(overview.accounts.of("job-0")).isEmpty();
    assertThat(overview.accounts.of(overview.jobs().get(0).name())).hasSize(1);
  }

  @Test
  void eachSettingIsOnePieceAndStaysText() throws IOException {
    String message = "Set -Drollcall.share=a:0-1,5, or fetch.max.bytes. Give --job <b>=\"x\".";
    event("billing", "found", Map.of("code", "CHECK_FAILED", "level", "WARN", "message", message));

    assertThat(html().replace("&#61;", "="))
        .contains(
            "Set <code>-Drollcall.share=a:0-1,5</code>, or <code>fetch.max.bytes</code>. Give <code>--job</code> <code>&lt;b&gt;=&quot;x&quot;</code>.");
  }

  /**
   * A letter for each partition: own, added or unread. It is at 80 of 100 in those that it reads.
   */
  private static StreamSnapshot state(String partitions) {
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = "orders";
    for (char letter : partitions.toCharArray()) {
      PartitionSnapshot partition = new PartitionSnapshot();
      partition.partition = topic.count++;
      partition.reading =
          Map.of('O', Reading.OWN, 'A', Reading.ADDED, '-', Reading.UNREAD).get(letter);
      partition.position = letter == '-' ? null : 80L;
      partition.start = 0L;
      partition.end = 100L;
      topic.partitions.add(partition);
    }
    StreamSnapshot state = new StreamSnapshot();
    state.cluster = "kafka:9092";
    state.topics.add(topic);
    return state;
  }

  private void job(String name, Code code, StreamSnapshot state) throws IOException {
    event(name, "found", Map.of("code", code, "level", code.level(), "topic", "orders"));
    event(name, "state", Map.of("state", state));
  }

  private void event(String job, String kind, Map<String, Object> more) throws IOException {
    Map<String, Object> fields = new HashMap<>(more);
    fields.putAll(Map.of("version", 1, "event", kind, "job", job, "run", run, "stream", "s"));
    fields.put("time", Instant.ofEpochSecond(seconds++).toString());
    lines.append(SnapshotJson.FIELDS.asString(fields)).append('\n');
  }

  private Overview overview() throws IOException {
    History history = new History();
    FindingsReader reader = new FindingsReader(history::add);
    reader.read("findings", new ByteArrayInputStream(lines.toString().getBytes(UTF_8)));
    assertThat(reader.notes()).isEmpty();
    return new Overview(history.jobs(), history.accounts());
  }

  private String html() throws IOException {
    StringWriter page = new StringWriter();
    new Page(overview(), List.of()).writeTo(page);
    return page.toString();
  }

  private String text() throws IOException {
    String page = html();
    return page.substring(page.indexOf("<h1>")).replaceAll("(<[^>]*>|\\s)+", " ");
  }
}
