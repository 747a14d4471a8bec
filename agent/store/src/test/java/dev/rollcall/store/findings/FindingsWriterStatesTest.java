package dev.rollcall.store.findings;

import static dev.rollcall.model.account.States.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.account.States;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How often a stream's state reaches the findings file. */
class FindingsWriterStatesTest {
  private static final Origin STREAM = new Origin("billing", "stream-0", null);

  private Path file;
  private FindingsWriter writer;

  @BeforeEach
  void nameTheFile(@TempDir Path folder) {
    file = folder.resolve("findings.jsonl");
    writer = new FindingsWriter(file.toString());
  }

  @Test
  void progressAndAGrowingLossAreWrittenEverLessOften() throws IOException {
    checkUntil(1_200);

    assertThat(secondsWritten()).containsExactly(0L, 30L, 60L, 120L, 240L, 480L, 780L, 1_080L);
  }

  @Test
  void aStreamThatComesToRestIsWrittenButNotEveryTime() throws IOException {
    for (long second = 0; second < 10 * 3_600; second += 30) {
      writer.recorded(STREAM, at(second / 60), Instant.ofEpochSecond(second));
    }

    assertThat(secondsWritten()).contains(210L, 270L, 330L).hasSizeBetween(120, 260);
  }

  @Test
  void aWideTopicWaitsLonger() throws IOException {
    for (long second = 0; second <= 4 * 3_600; second += 300) {
      StreamSnapshot state = at(second);
      Stream.generate(PartitionSnapshot::new)
          .limit(1_000)
          .forEach(state.topics.get(0).partitions::add);
      writer.recorded(STREAM, state, Instant.ofEpochSecond(second));
    }

    assertThat(secondsWritten()).endsWith(4_800L, 8_400L, 12_000L);
  }

  static Stream<Consumer<TopicSnapshot>> news() {
    return Stream.of(
        topic -> topic.count++,
        topic -> topic.share = "orders:0",
        topic -> topic.partitions.get(0).reading = PartitionSnapshot.Reading.ADDED,
        topic -> topic.account.expired.add(row(2_000, 2_001)),
        topic -> topic.account.skipped.add(row(2_000, 2_001)),
        topic -> topic.account.failed.add(row(2_000, 2_001)),
        topic -> topic.account.needs.add(new AgentNeed()));
  }

  @ParameterizedTest
  @MethodSource("news")
  void newsIsWrittenAtOnce(Consumer<TopicSnapshot> change) throws IOException {
    checkUntil(480);
    StreamSnapshot state = at(481);
    change.accept(state.topics.get(0));

    writer.recorded(STREAM, state, Instant.ofEpochSecond(481));

    assertThat(secondsWritten()).endsWith(480L, 481L);
  }

  @Test
  void urgentProgressIsWrittenAtOnce() throws IOException {
    checkUntil(480);
    StreamSnapshot state = at(481);
    state.urgent(true);

    writer.recorded(STREAM, state, Instant.ofEpochSecond(481));

    assertThat(secondsWritten()).endsWith(480L, 481L);
  }

  @Test
  void aFindingTheEndAndANewFileEachGetTheNewestState() throws IOException {
    checkUntil(510);
    Files.delete(file);
    writer.recorded(STREAM, at(510), Instant.ofEpochSecond(540));
    writer.recorded(STREAM, at(600), Instant.ofEpochSecond(600));
    writer.found(
        STREAM, Finding.of(Code.CAUGHT_UP, "orders", "Done.").build(), Instant.ofEpochSecond(601));
    writer.recorded(STREAM, at(602), Instant.ofEpochSecond(602));
    writer.recorded(STREAM, at(603), Instant.ofEpochSecond(603));
    writer.closed(STREAM, Instant.ofEpochSecond(604));

    assertThat(secondsWritten()).containsExactly(540L, 600L, 602L, 604L);
    assertThat(file).content().contains("\"processed\":[[0,0,603]]");
  }

  private void checkUntil(long last) throws IOException {
    for (long second = 0; second <= last; second += 30) {
      writer.recorded(STREAM, at(second), Instant.ofEpochSecond(second));
    }
  }

  private static StreamSnapshot at(long second) {
    return States.state(
        0,
        account -> {
          account.processed.add(row(0, second));
          account.expired.add(List.of(1L, 0L, second + 1));
        });
  }

  private List<Long> secondsWritten() throws IOException {
    return Files.readAllLines(file).stream()
        .filter(line -> line.contains("\"event\":\"state\""))
        .map(
            line ->
                Instant.parse(line.replaceAll(".*\"time\":\"([^\"]+)\".*", "$1")).getEpochSecond())
        .toList();
  }
}
