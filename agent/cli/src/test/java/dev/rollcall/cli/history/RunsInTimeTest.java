package dev.rollcall.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.cli.Main;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wrong clocks, long silences, and files that a crash has cut short. */
class RunsInTimeTest {
  private final Instant now = Instant.now();
  private final StringWriter output = new StringWriter();
  @TempDir Path folder;

  /** A run of a few seconds, which began so many hours from now by its own clock. */
  private String run(String run, long hours, Code code, long end, String id, List<Object> order)
      throws IOException {
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = "orders";
    topic.count = 1;
    topic.account.topicId = id;
    topic.account.processed.add(List.of(0L, 0L, end));
    PartitionSnapshot partition = new PartitionSnapshot();
    partition.reading = PartitionSnapshot.Reading.OWN;
    partition.start = 0L;
    partition.position = end;
    partition.end = end;
    topic.partitions.add(partition);
    StreamSnapshot state = new StreamSnapshot();
    state.topics.add(topic);
    StringBuilder text = new StringBuilder();
    int second = 0;
    for (String event : List.of("opened", "found", "state", "checked", "closed")) {
      Map<String, Object> line = new LinkedHashMap<>(Map.of("version", 1));
      line.putAll(Map.of("event", event, "job", "billing", "run", run, "stream", "s"));
      line.put("time", now.plusSeconds(hours * 3_600 + second++).toString());
      if (event.equals("found")) {
        line.putAll(Map.of("code", code.name(), "level", code.level().name(), "topic", "orders"));
      } else if (event.equals("state")) {
        line.put("state", state);
      }
      if (order != null) {
        line.put("order", List.of(order.get(0), (int) order.get(1) + second));
      }
      text.append(SnapshotJson.FIELDS.asString(line)).append('\n');
    }
    return text.toString();
  }

  private int command(String words, String findings) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(words.split(" ")));
    arguments.add(Files.writeString(folder.resolve("findings.jsonl"), findings).toString());
    if (words.startsWith("report")) {
      arguments.addAll(List.of("-o", folder.resolve("page.html").toString()));
    }
    output.getBuffer().setLength(0);
    PrintWriter out = new PrintWriter(output);
    return Main.commandLine().setOut(out).setErr(out).execute(arguments.toArray(String[]::new));
  }

  /** The first run saw a log of 100. Its clock was so many hours from the second's. */
  @ParameterizedTest
  @CsvSource({
    "fast clock in one file,               2, 100,   , one file,  in order, second",
    "fast clock and rearranged lines,      2, 100,   , one file,  reversed, second",
    "fast clock and a longer log,          2, 150, id, none,      apart,    second",
    "the same joined the wrong way,        2, 150, id, two files, reversed, second",
    "longer log further down,              2, 150,   , none,      in order, second",
    "longer log that may be another topic, 2, 150,   , none,      apart,    first second",
    "only the order of old lines,          2, 100,   , none,      in order, first second",
    "files joined the wrong way,          -2, 100,   , two files, reversed, second",
    "old files joined the wrong way,      -2, 150,   , none,      reversed, second",
    "re-created in one file,              -2,   5,   , one file,  in order, second",
    "re-created long after,             -100,   5,   , none,      apart,    second",
    "nothing against the clocks,          -2, 100, id, none,      apart,    second"
  })
  void theLaterRunCounts(
      String story, long hours, long end, String id, String written, String read, String current)
      throws IOException {
    boolean ordered = !written.equals("none");
    String file = written.equals("one file") ? "f" : "g";
    String first = run("first", hours, Code.STREAM_OK, 100, id, ordered ? List.of("f", 0) : null);
    String second = run("second", 0, Code.STREAM_OK, end, id, ordered ? List.of(file, 10) : null);
    History history = new History();
    FindingsReader reader = new FindingsReader(history::add);
    for (String text :
        switch (read) {
          case "apart" -> List.of(second, first);
          case "reversed" -> List.of(second + first);
          default -> List.of(first + second);
        }) {
      reader.read("file", new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)));
    }

    assertThat(history.jobs().get(0).streams())
        .as(story)
        .extracting(stream -> stream.run)
        .containsExactlyInAnyOrder(current.split(" "));
  }

  @Test
  void fastClockNeitherHidesAnErrorNorKeepsOneThatIsMended() throws IOException {
    String broken =
        run("a", 2, Code.STREAM_OK, 100, "id", null)
            + run("b", 0, Code.FETCH_TOO_SMALL, 150, "id", null);
    String mended =
        run("a", 2, Code.FETCH_TOO_SMALL, 100, "id", null)
            + run("b", 0, Code.STREAM_OK, 150, "id", null);

    assertThat(command("report", broken)).isEqualTo(1);
    command("audit", broken);
    assertThat(output.toString()).contains("needs the agent: unknown", "FETCH_TOO_SMALL stands");
    assertThat(command("report", mended)).isZero();
    command("audit", mended);
    assertThat(output.toString()).contains("needs the agent: no");
    command("plan --grow orders=2 --json", mended);
    assertThat(output.toString()).contains("\"lastHeard\":\"" + now.plusSeconds(4));
  }

  @Test
  void fastClockDoesNotHideThatAnotherJobSawTheTopicGrow() throws IOException {
    String findings =
        run("a", 2, Code.STREAM_OK, 100, "id", null)
            + run("b", 0, Code.STREAM_OK, 100, "id", null)
                .replace("billing", "tax")
                .replace("\"count\":1", "\"count\":2");

    assertThat(command("report", findings)).isEqualTo(2);
    assertThat(output.toString()).contains("OUTDATED  billing");
    command("audit --job billing", findings);
    assertThat(output.toString()).contains("before orders grew to 2 partitions");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report", "audit", "plan --grow orders=2"})
  void jobThatWasSilentForLongerThanTheMaxAgeIsNeverFine(String command) throws IOException {
    String findings = run("a", -Duration.ofDays(30).toHours(), Code.STREAM_OK, 100, null, null);
    int otherwise = command(command + " --max-age 0", findings);
    assertThat(output.toString()).doesNotContain("SILENT");
    assertThat(command(command + " --max-age 31d", findings)).isEqualTo(otherwise);
    assertThat(output.toString()).doesNotContain("SILENT");

    for (String flag : List.of("", " --max-age 29d", " --max-age 36h")) {
      assertThat(command(command + flag, findings)).isEqualTo(2);
      assertThat(output.toString()).contains("SILENT since ");
    }
    assertThat(command(command + " --max-age 7", findings)).isEqualTo(2);
    assertThat(output.toString()).hasLineCount(1).contains("--max-age cannot be '7'");
  }

  @Test
  void sevenDaysAreTheDefaultAndAnErrorOutranksSilence() throws IOException {
    assertThat(command("report", run("a", -167, Code.STREAM_OK, 100, null, null))).isZero();
    assertThat(command("audit", run("a", -167, Code.STREAM_OK, 100, null, null))).isZero();
    assertThat(command("report", run("a", -169, Code.STREAM_OK, 100, null, null))).isEqualTo(2);
    assertThat(output.toString()).startsWith("SILENT  billing");
    assertThat(command("report", run("a", -169, Code.FETCH_TOO_SMALL, 100, null, null))).isOne();
    assertThat(output.toString()).startsWith("ERROR  billing").contains("SILENT since ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report", "audit"})
  void zeroedLinesAreLeftOutAndNeverFine(String command) throws IOException {
    String whole = run("a", 0, Code.STREAM_OK, 100, null, null);
    String zeros = "\0".repeat(4_096);
    assertThat(command(command, whole)).isZero();

    for (String damaged :
        List.of(whole + zeros, whole + "{\"vers" + zeros, whole + zeros + whole)) {
      assertThat(command(command, damaged)).isEqualTo(2);
      assertThat(output.toString()).contains("Left out line 6 of ", "zero bytes", "billing");
    }
  }
}
