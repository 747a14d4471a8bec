package dev.rollcall.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.Main;
import dev.rollcall.model.findings.Code;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReportCommandTest {
  private static final Path FIXTURE = Path.of("../fixtures/findings-v1.jsonl");
  private static final Instant START = Instant.parse("2026-03-01T10:00:00Z");

  @TempDir Path folder;
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  private int run(String... arguments) {
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(arguments);
  }

  private int report(byte[] content) throws IOException {
    Path file = Files.write(folder.resolve("findings.jsonl"), content);
    return run(
        "report", file.toString(), "--max-age=0", "-o", folder.resolve("page.html").toString());
  }

  private int report(String... lines) throws IOException {
    return report(String.join("", lines).getBytes(UTF_8));
  }

  private String page() throws IOException {
    return Files.readString(folder.resolve("page.html"));
  }

  /** An event from {@code second run stream event [code topic]}. */
  private static String line(String job, String shorthand) throws IOException {
    String[] words = shorthand.trim().split(" ");
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("version", 1);
    fields.put("time", START.plusSeconds(Long.parseLong(words[0])).toString());
    fields.putAll(Map.of("job", job, "run", words[1], "stream", words[2], "event", words[3]));
    if (words.length > 4) {
      fields.putAll(Map.of("code", words[4], "level", Code.valueOf(words[4]).level().name()));
      fields.putAll(Map.of("topic", words[5], "message", job, "fix", job));
    }
    return JSON.std.asString(fields) + "\n";
  }

  @Test
  void drawsVersion1() throws IOException {
    assertThat(report(Files.readAllBytes(FIXTURE))).isEqualTo(1);

    assertThat(out.toString()).startsWith("ERROR  billing  PARTITIONS_UNREAD\n");
    assertThat(page())
        .containsSubsequence(
            "<details><summary>What to do</summary>\n<p class=\"fix\">Set <code>-Drollcall.mode&#61;repair</code>.",
            "class=\"read\" style=\"width:100.00%",
            "not read",
            "class=\"expired\" style=\"width:20.00%",
            "class=\"waiting\" style=\"width:80.00%",
            "No longer current: 1",
            "CHECK_FAILED")
        .doesNotContain("<script", "src=", "http:", "https:");
  }

  @ParameterizedTest
  @CsvSource({
    "resolved, 0, 0 a s found PARTITIONS_UNREAD t; 1 a s resolved PARTITIONS_UNREAD t",
    "found again, 1, 1 a s resolved FETCH_TOO_SMALL t; 2 a s found FETCH_TOO_SMALL t",
    "job stopped, 1, 0 a s found PARTITIONS_UNREAD t; 1 a s closed",
    "restarted, 0, 0 a s found PARTITIONS_UNREAD t; 9 b s found STREAM_OK t",
    "restart not judged, 1, 0 a s found PARTITIONS_UNREAD t; 9 b s opened",
    "twin runs, 1, 0 a s found PARTITIONS_UNREAD t; 9 b s found STREAM_OK t; 300 a s checked",
    "namesake, 1, 0 a s found PARTITIONS_UNREAD t; 9 b s found STREAM_OK u",
    "topic dropped, 0, 0 a s found PARTITIONS_UNREAD t; 9 b s found STREAM_OK u; 900 b s checked",
    "sibling stream, 1, 0 a s found PARTITIONS_UNREAD t; 9 a r found STREAM_OK t",
    "new consumer, 0, 0 a s found CHECK_FAILED t; 1 a s closed; 9 a r found STREAM_OK t",
    "off and on, 0, 0 a s found PARTITIONS_UNREAD t; 1 a s closed; 2 a s checked",
    "no verdict, 2, 0 a s opened",
    "check failed, 2, 0 a s found CHECK_FAILED t; 0 a s found FETCH_RAISED t",
    "warning, 0, 0 a s found FETCH_RAISED t"
  })
  void onlyWhatStillHoldsCountsInAnyOrderOfLines(String story, int status, String events)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (String event : events.split(";")) {
      lines.add(line("billing", event));
    }

    assertThat(report(lines.toArray(String[]::new))).as(story).isEqualTo(status);
    Collections.reverse(lines);
    assertThat(report(lines.toArray(String[]::new))).as(story).isEqualTo(status);
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void worstJobComesFirst() throws IOException {
    report(
        line("fine", "0 a s found STREAM_OK t"),
        line("mended", "0 b s found PARTITIONS_ADDED t"),
        line("silent", "0 c s opened"),
        line("wounded", "0 d s found FETCH_TOO_SMALL t"));

    assertThat(page()).containsSubsequence("<h2>wounded", "<h2>silent", "<h2>mended", "<h2>fine");
  }

  @ParameterizedTest
  @CsvSource({"PARTITIONS_ADDED, REPAIRED", "FETCH_RAISED, REPAIRED", "RECORDS_REPEATED, WARN"})
  void aJobThatWasMendedAndIsWholeIsNoWarning(String code, String state) throws IOException {
    report(
        line("billing", "0 a s found " + code + " t"), line("billing", "1 a s found STREAM_OK t"));

    assertThat(out.toString()).startsWith(state + "  billing");
  }

  @Test
  void printsJsonVersion1AndNoPage() throws IOException {
    assertThat(run("report", FIXTURE.toString(), "--max-age=0", "--json")).isEqualTo(1);

    assertThat(JSON.std.mapFrom(out.toString()))
        .isEqualTo(JSON.std.mapFrom(Files.readString(Path.of("../fixtures/report-v1.json"))));
    assertThat(Path.of("rollcall-report.html")).doesNotExist();
  }

  @Test
  void aRetiredJobChangesNoExitStatus() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("f.jsonl"),
            line("old", "0 a s found PARTITIONS_UNREAD t")
                + line("new", "0 b s found STREAM_OK t"));

    assertThat(
            run(
                "report",
                file.toString(),
                "--max-age=0",
                "--json",
                "--ignore=old",
                "--ignore=gone"))
        .isZero();
    assertThat(out.toString()).contains("\"new\"").doesNotContain("\"old\"");
    assertThat(err.toString()).contains("--ignore names gone");
  }

  @Test
  void overwritesOnlyAPage() throws IOException {
    Path other = Files.copy(FIXTURE, folder.resolve("other.jsonl"));

    assertThat(run("report", "--output", other.toString(), FIXTURE.toString())).isEqualTo(2);
    assertThat(other).hasSameBinaryContentAs(FIXTURE);
    assertThat(err.toString()).contains("is no Rollcall page");
  }

  @ParameterizedTest
  @ValueSource(strings = {"report --json", "audit --json", "audit", "plan --grow=orders=9"})
  void outputThatCannotBeWrittenIsAFailure(String command) throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();

    int status =
        Main.commandLine()
            .setOut(new PrintWriter(closed))
            .setErr(new PrintWriter(err))
            .execute((command + " --max-age=0 " + FIXTURE).split(" "));

    assertThat(status).isEqualTo(2);
    assertThat(err.toString()).contains("could not be written");
  }

  @Test
  void textFromUsersStaysText() throws IOException {
    report(line("<img src=x>{}&\"", "0 <b> <b> found STREAM_OK <b>"));

    assertThat(page()).contains("&lt;img src&#61;x&gt;{}&amp;&quot;").doesNotContain("<img", "<b>");
  }

  @Test
  void lineTornAtAnyPointCostsNoOtherLine() throws IOException {
    String torn = line("torn", "0 a s opened");
    String whole = line("billing", "0 b s found FETCH_TOO_SMALL t");
    for (int length = 1; length < torn.length(); length += 5) {
      String start = torn.substring(0, length);
      assertThat(report(whole, start)).isEqualTo(1);
      assertThat(report(start, whole)).isEqualTo(1);
    }

    assertThat(err.toString()).contains("Left out line 2 of ");
  }

  @Test
  void savedAnyUsualWayItGivesTheSamePage() throws IOException {
    String text = Files.readString(FIXTURE);
    report(text);
    String expected = page();
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(zipped)) {
      gzip.write(text.getBytes(UTF_8));
    }

    for (byte[] saved :
        List.of(
            zipped.toByteArray(),
            text.replace("01T", "01 ").replace("Z\"", "+0000\"").getBytes(UTF_8),
            text.replace("\"version\":1", "\"version\":1.0").getBytes(UTF_8),
            ("\ufeff" + text.replace("\n", "\r\n\r\n")).getBytes(UTF_8),
            ("\ufeff" + text).getBytes(StandardCharsets.UTF_16LE),
            (text + text).trim().getBytes(UTF_8))) {
      assertThat(report(saved)).isEqualTo(1);
      assertThat(page()).isEqualTo(expected);
    }
  }

  @Test
  void laterVersionIsNeverShownAsFine() throws IOException {
    assertThat(report(line("a", "0 a s found STREAM_OK t"), "{\"version\":2}\n")).isEqualTo(2);
    assertThat(page()).contains("written by a later release");
  }

  @Test
  void malformedFindingIsNeverShownAsFine() throws IOException {
    assertThat(report(Files.readString(FIXTURE).replace("ERROR", "GRAVE"))).isEqualTo(2);
    assertThat(page()).contains("line 3 of", "malformed");
  }

  @Test
  void wideTopicShowsItsWorstPartitions() throws IOException {
    String rows =
        IntStream.range(0, 100_000)
            .mapToObj(p -> "[" + p + "," + (p == 77_777 ? null : 9) + ",0,9]")
            .collect(Collectors.joining(","));

    report(Files.readString(FIXTURE).replace("[0,25,0,25],[1,null,5,25]", rows));

    assertThat(page())
        .contains(">77777 <b>not read", "worst of 100,000 partitions")
        .hasSizeLessThan(50_000);
  }

  @Test
  void badInputGetsOneSentenceAndLosesNothing() throws IOException {
    String file = Files.copy(FIXTURE, folder.resolve("copy")).toString();

    assertThat(
            List.of(
                run("report", file, "-o", file),
                run("report", file + "x"),
                run("report", folder.toString()),
                run("report"),
                report("topic,partition\n"),
                report("")))
        .containsOnly(2);

    assertThat(err.toString().lines()).hasSize(6);
    assertThat(err.toString())
        .containsSubsequence(
            "not overwritten",
            "does not exist",
            "folder",
            "SOURCE",
            "not a findings file",
            "empty");
    assertThat(Path.of(file)).hasSameBinaryContentAs(FIXTURE);
  }

  @Test
  void everyCommandHasHelpWithAnExample() {
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      out.getBuffer().setLength(0);
      assertThat(run(command, "--help")).isZero();
      assertThat(out.toString()).contains("Exit status", "java -jar rollcall.jar " + command);
    }
    assertThat(run()).isEqualTo(2);
  }
}
