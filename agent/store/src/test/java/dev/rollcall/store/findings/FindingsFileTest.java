package dev.rollcall.store.findings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.Eventually;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FindingsFileTest {
  private static final Origin STREAM = new Origin("billing", "stream-0", null);
  private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");
  private static final Finding FAILED =
      Finding.of(Code.CHECK_FAILED, null, "The ledger does not answer.").subject("ledger").build();

  @TempDir Path folder;
  private Path file;
  private FindingsWriter writer;

  @BeforeEach
  void nameTheFile() {
    file = folder.resolve("findings.jsonl");
    writer = new FindingsWriter(file.toString());
  }

  private static Finding unread(long waiting) {
    return Finding.of(
            Code.PARTITIONS_UNREAD, "orders", "orders has 2 partitions, and the job reads 1.")
        .fix("Set -Drollcall.mode=repair.")
        .number("partitions", 2)
        .number("waiting", waiting)
        .partitions(
            List.of(
                new PartitionState(new Partition("orders", 0), 25L, new Bounds(0, 25)),
                new PartitionState(new Partition("orders", 1), null, new Bounds(5, 25))))
        .build();
  }

  private List<String> events() throws IOException {
    return Files.readAllLines(file).stream()
        .map(line -> line.replaceAll(".*\"event\":\"(\\w+)\".*", "$1"))
        .toList();
  }

  @Test
  void writesVersion1() throws IOException {
    writer.opened(STREAM, START);
    writer.found(STREAM, FAILED, START.plusSeconds(1));
    writer.found(STREAM, unread(20), START.plusSeconds(2));
    writer.resolved(STREAM, FAILED, START.plusSeconds(3));
    writer.checked(STREAM, List.of(unread(20)), START.plusSeconds(4));
    writer.closed(STREAM, START.plusSeconds(5));

    assertThat(Path.of("../fixtures/findings-v1.jsonl"))
        .hasContent(
            Files.readString(file)
                .replaceAll(",\"order\":\\[.*]", "")
                .replaceAll("\"run\":\"\\w+\"", "\"run\":\"5e1f\""));
  }

  @Test
  void eachLineSaysWhereInWhichFileItWasWritten() throws IOException {
    writer.opened(STREAM, START);
    Files.writeString(file, Files.readString(file).replace("T10:", "T12:"));
    long second = Files.size(file);
    new FindingsWriter(file.toString()).closed(STREAM, START.minusSeconds(7_200));
    List<String> orders = new ArrayList<>(Files.readAllLines(file));
    Files.delete(file);
    writer.opened(STREAM, START.plusSeconds(1));
    orders.addAll(Files.readAllLines(file));
    orders.replaceAll(line -> line.replaceAll(".*\"order\":\\[(.*)]}", "$1"));

    String id = orders.get(0).split(",", -1)[0];
    assertThat(orders).startsWith(id + ",0", id + "," + second);
    assertThat(orders.get(2)).endsWith(",0").doesNotContain(id);
  }

  @Test
  void onlyAFindingThatNamesOffsetsHasRanges() throws IOException {
    Ranges two = Ranges.NONE.plus(new OffsetRange(10, 20)).plus(new OffsetRange(30, 31));
    Ranges one = Ranges.NONE.plus(new OffsetRange(0, 5_000_000_000L));
    TopicRanges skipped = new TopicRanges();
    skipped.put(2, one);
    skipped.put(0, two);
    writer.found(
        STREAM,
        Finding.of(Code.RECORDS_SKIPPED, "orders", "Skipped.").ranges(skipped).build(),
        START);
    writer.found(STREAM, unread(20), START);

    List<String> lines = Files.readAllLines(file);
    assertThat(lines.get(0))
        .contains("\"ranges\":{\"orders\":[[0,10,20],[0,30,31],[2,0,5000000000]]}");
    assertThat(lines.get(1)).doesNotContain("ranges");
  }

  @Test
  void standingFindingGivesSignsOfLifeAndHourlyNumbers() throws IOException {
    for (int minute : new int[] {0, 1, 4, 5, 60}) {
      writer.checked(STREAM, List.of(unread(minute)), START.plusSeconds(60L * minute));
    }

    assertThat(events()).containsExactly("found", "checked", "checked", "found", "checked");
  }

  @Test
  void partitionsAreWrittenOnceKnownAndThenHourly() throws IOException {
    writer.checked(STREAM, List.of(Finding.of(Code.STREAM_OK, "orders", "Fine.").build()), START);
    for (long minute : new long[] {1, 2, 60}) {
      PartitionState state =
          new PartitionState(new Partition("orders", 0), minute, new Bounds(0, 99));
      Finding fine =
          Finding.of(Code.STREAM_OK, "orders", "Fine.").partitions(List.of(state)).build();
      writer.checked(STREAM, List.of(fine), START.plusSeconds(60 * minute));
    }

    assertThat(events()).containsExactly("found", "checked", "found", "found", "checked");
    assertThat(file).content().containsSubsequence("[[0,1,0,99]]", "[[0,60,0,99]]");
  }

  @Test
  void aBacklogThatWasReadLosesItsOldestRecord() throws IOException {
    Finding added = Finding.of(Code.PARTITIONS_ADDED, "orders", "Now reading.").build();
    writer.checked(
        STREAM, List.of(added.amended("It is old.", Map.of("oldestUnreadAt", 1L))), START);
    writer.checked(STREAM, List.of(added), START.plusSeconds(1));

    assertThat(events()).containsExactly("found", "checked", "found");
    assertThat(file).content().containsOnlyOnce("It is old.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"oldestUnreadAt", "expiresAt", "lostFrom", "lostUntil"})
  void timeIsWrittenOnceKnownAndNotEachTimeItMoves(String name) throws IOException {
    writer.checked(STREAM, List.of(unread(20)), START);
    for (long second : new long[] {1, 2}) {
      Finding dated = unread(20).amended("It is old.", Map.of(name, second));
      writer.checked(STREAM, List.of(dated), START.plusSeconds(second));
      writer.checked(STREAM, List.of(unread(20)), START.plusSeconds(second));
    }

    assertThat(events()).containsExactly("found", "checked", "found");
    assertThat(file).content().contains("\"" + name + "\":1}");
  }

  @Test
  void rotatedFileGetsTheStandingFindingsAgain() throws IOException {
    writer.checked(STREAM, List.of(FAILED), START);
    Files.move(file, folder.resolve("findings.jsonl.1"));

    writer.checked(STREAM, List.of(FAILED), START.plusSeconds(1));

    assertThat(events()).containsExactly("found", "checked");
  }

  @Test
  void lineAfterATornOneStandsAlone() throws IOException {
    Files.writeString(file, "{\"version\":1,\"ev");

    writer.opened(STREAM, START);

    assertThat(events()).containsExactly("{\"version\":1,\"ev", "opened");
  }

  @Test
  void fileThatIsNamedLateGetsTheStandingFindings() throws IOException {
    AtomicReference<String> place = new AtomicReference<>();
    FindingSink sink = new FindingsFile(place::get);
    sink.found(STREAM, FAILED);
    assertThat(folder).isEmptyDirectory();

    place.set(file.toString());
    sink.checked(STREAM, List.of(FAILED), new Gauges());

    Eventually.holds(() -> assertThat(events()).containsExactly("found", "checked"));
  }

  @Test
  void unwritableFileIsMentionedOnceAndMadeUpForLater() throws IOException {
    Files.createDirectory(file);
    FindingSink sink = new FindingsFile(file::toString);
    ByteArrayOutputStream said = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    System.setErr(new PrintStream(said, true));
    try {
      sink.opened(STREAM);
      sink.found(STREAM, FAILED);
      Eventually.holds(() -> assertThat(said.size()).isPositive());
      Files.delete(file);
      sink.checked(STREAM, List.of(FAILED), new Gauges());
      Eventually.holds(() -> assertThat(events()).endsWith("found", "checked"));
    } finally {
      System.setErr(standardError);
    }

    assertThat(said.toString()).containsOnlyOnce(file + " cannot be written");
  }

  @Test
  void hungFileDoesNotHoldTheCaller() throws Exception {
    assertThat(new ProcessBuilder("mkfifo", file.toString()).start().waitFor()).isZero();
    FindingSink sink = new FindingsFile(file::toString);

    // Nobody reads the pipe yet, so the first write hangs while all these calls return.
    IntStream.range(0, 900).forEach(call -> sink.opened(STREAM));

    try (var pipe = new RandomAccessFile(file.toFile(), "rw")) {
      for (int line = 0; line < 900; line++) {
        assertThat(pipe.readLine()).contains("\"opened\"");
      }
    }
  }
}
