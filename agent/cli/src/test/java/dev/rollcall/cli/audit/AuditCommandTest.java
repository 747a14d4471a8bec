package dev.rollcall.cli.audit;

import static dev.rollcall.model.account.States.row;
import static dev.rollcall.model.account.States.state;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.cli.Main;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.AgentNeed.Cause;
import dev.rollcall.model.snapshot.HistorySnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AuditCommandTest {
  private static final Path FIXTURES = Path.of("../fixtures");

  private final List<String> lines = new ArrayList<>();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  private String job = "billing";
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void printsVersion1OfTwoRealRunsInAnyOrder(boolean reversed) throws IOException {
    lines.addAll(Files.readAllLines(FIXTURES.resolve("findings-states-v1.jsonl")));
    if (reversed) {
      Collections.reverse(lines);
    }

    assertThat(audit("--json")).isEqualTo(1);
    assertThat(FIXTURES.resolve("audit-v1.json"))
        .hasContent(out.toString().replace("\"accepted\":[],", ""));
    assertThat(err.toString()).isEmpty();
  }

  @Test
  void releasedFindingsGiveUnknownAndAreNeverFine() throws IOException {
    lines.addAll(Files.readAllLines(FIXTURES.resolve("release-3a2fe61/findings.jsonl")));

    assertThat(audit()).isEqualTo(2);
    assertThat(out.toString().lines().filter(line -> line.contains("needs the agent")))
        .hasSize(5)
        .allMatch(line -> line.endsWith(": unknown"));
    assertThat(out.toString()).contains("no state line");
  }

  @Test
  void printsALineForEachPartition() throws IOException {
    run(1, state(1, account -> account.processed.add(row(10, 60))));

    assertThat(audit()).isZero();
    assertThat(out.toString())
        .startsWith("billing  needs the agent: no")
        .contains("  orders 0  processed 50 (10 to 59); unknown 10 (0 to 9); waiting 40 (60 to 99)")
        .contains("when it ended");
  }

  @ParameterizedTest
  @EnumSource
  void eachCauseHasItsAnswerAndItsWords(Cause cause) throws IOException {
    run(1, state(1, noting(cause.name())));

    audit();

    assertThat(out.toString())
        .startsWith("billing  needs the agent: " + (cause.isCertain ? "yes" : "unknown"))
        .doesNotContain("{");
  }

  static Stream<Arguments> doubts() {
    return Stream.of(
        doubt("rollcall.exclude", topic -> topic.excluded = true),
        doubt("No check of orders has had an answer", topic -> topic.count = 0),
        doubt(
            "does not read partition 0", topic -> topic.partitions.get(0).reading = Reading.UNREAD),
        doubt("A later release", topic -> noting("NEW").accept(topic.account)));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void whatWasNotSeenToBeFineIsUnknown(String why, Consumer<TopicSnapshot> change)
      throws IOException {
    StreamSnapshot state = state(1, any -> {});
    change.accept(state.topics.get(0));
    run(1, state);

    audit();

    assertThat(out.toString()).contains("agent: unknown", why);
  }

  @ParameterizedTest
  @CsvSource({
    "FETCH_TOO_SMALL, ERROR, '', unknown",
    "CHECK_FAILED, WARN, cluster, unknown",
    "NOT_CHECKED, INFO, '', unknown",
    "CHECK_FAILED, WARN, ledger-entry, no",
    "RECORDS_SKIPPED, ERROR, '', no"
  })
  void aStandingFindingMayCastDoubt(String code, String level, String subject, String answer)
      throws IOException {
    event(1, "found", Map.of("code", code, "level", level, "subject", subject));
    run(1, state(1, any -> {}));

    audit();

    assertThat(out.toString()).contains("agent: " + answer);
  }

  @Test
  void withNoLedgerAnEarlierRunShowsThatThePartitionIsDropped() throws IOException {
    run(1, state(1, noting("NEWLY_STARTED").andThen(account -> account.processed.add(row(0, 5)))));
    run(2, state(2, noting("NEWLY_STARTED")));

    audit();

    assertThat(out.toString()).contains("agent: yes", "without partition 0 of orders again");
  }

  @ParameterizedTest
  @CsvSource({"true, unknown", "false, no"})
  void aCheckpointCountsUntilAStartWithoutItSuppliesThePartition(boolean recovers, String answer)
      throws IOException {
    StreamSnapshot widened = state(1, any -> {});
    widened.topics.get(0).partitions.get(0).reading = Reading.ADDED;
    run(1, widened);
    run(2, state(2, account -> account.recovered = recovers));
    run(3, state(3, account -> account.recovered = true));

    audit();

    assertThat(out.toString()).contains("agent: " + answer);
  }

  @Test
  void anotherJobShowsThatTheTopicHasGrownButLendsNoLoss() throws IOException {
    run(1, state(1, any -> {}));
    job = "shipping";
    StreamSnapshot later = state(2, account -> account.expired.add(row(0, 5)));
    later.topics.get(0).count = 12;
    run(2, later);

    assertThat(audit("--job", "billing")).isZero();
    assertThat(out.toString()).contains("grew to 12").doesNotContain("shipping");
    assertThat(audit("--job", "biling")).isEqualTo(2);
    assertThat(err.toString()).contains("No job is named biling. There are: billing, shipping.");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"[null]", "[[0,1]]", "[[0,-1,5]]", "[[0,null,5]]", "[[5000000000,1,5]]", "7"})
  void aMalformedAccountCostsOnlyItsLine(String rows) throws IOException {
    run(1, state(1, any -> {}));
    lines.add(lines.get(0).replace("\"expired\":[]", "\"expired\":" + rows));

    assertThat(audit()).isEqualTo(2);
    assertThat(out.toString()).contains("waiting 100");
    assertThat(err.toString()).contains("line 4", "malformed");
  }

  @ParameterizedTest
  @CsvSource({
    "true, 25, 1, skipped 20 (25 to 44)",
    "false, 25, 2, Nothing tells",
    "false, 45, 0, unknown 20 (25 to 44)"
  })
  void aGapIsFineOnlyIfItWasInFlight(boolean ended, long inFlightUntil, int status, String said)
      throws IOException {
    run(
        1,
        state(
            1,
            account -> {
              account.processed.add(row(0, 25));
              (ended ? account.left : account.holding).add(row(25, inFlightUntil));
            }));
    run(2, state(2, account -> account.processed.add(row(45, 60))));

    assertThat(audit()).isEqualTo(status);
    assertThat(out.toString()).contains(said);
  }

  @ParameterizedTest
  @CsvSource({"25, 0", "45, 2"})
  void aChangedBrokerListHidesNoGap(long next, int status) throws IOException {
    run(
        1,
        state(
            1,
            account -> {
              account.topicId = "id";
              account.processed.add(row(0, 25));
            }));
    StreamSnapshot later =
        state(
            2,
            account -> {
              account.topicId = "id";
              account.processed.add(row(next, 60));
            });
    later.cluster = "one more broker";
    run(2, later);

    assertThat(audit()).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"true, true, 1", "true, false, 1", "false, true, 2", "false, false, 2"})
  void aRecreatedTopicHidesNoGapOfTheOneBefore(boolean ended, boolean oldestFirst, int status)
      throws IOException {
    run(
        1,
        state(
            1,
            account -> {
              account.topicId = "a";
              account.processed.add(row(0, 25));
              (ended ? account.left : account.holding).add(row(25, 25));
            }));
    run(
        2,
        state(
            2,
            account -> {
              account.topicId = "a";
              account.processed.add(row(45, 60));
            }));
    run(
        3,
        state(
            3,
            account -> {
              account.topicId = "b";
              account.processed.add(row(0, 5));
            }));
    if (!oldestFirst) {
      Collections.reverse(lines);
    }

    assertThat(audit()).isEqualTo(status);
  }

  @Test
  void readsTheStartsAndEndsOfRealRuns() throws IOException {
    lines.addAll(Files.readAllLines(FIXTURES.resolve("findings-positions-v1.jsonl")));

    assertThat(audit()).isOne();
    assertThat(out.toString())
        .contains("skipped 20 (25 to 44)", "It has skipped 20 offsets. Replay");
  }

  @Test
  void aReaderWhoseProgressIsNotSeenIsNotVouchedFor() throws IOException {
    StreamSnapshot state = state(1, any -> {});
    state.facts.style = "RECEIVER";
    run(1, state);

    assertThat(audit()).isEqualTo(2);
    assertThat(out.toString()).contains("does not see which offsets");
    assertThat(lines.get(0)).doesNotContain("urgent");
  }

  @Test
  void aJobsNameStaysText() throws IOException {
    job = "a\"b\nneeds";
    run(1, state(1, any -> {}));

    audit("--json");
    assertThat(JSON.std.mapFrom(out.toString()).get("jobs").toString()).contains(job);
    audit();
    assertThat(out.toString()).contains("a\"b needs  needs the agent");
  }

  private static Arguments doubt(String why, Consumer<TopicSnapshot> change) {
    return Arguments.of(why, change);
  }

  private static Consumer<HistorySnapshot> noting(String cause) {
    AgentNeed need = new AgentNeed();
    need.cause = cause;
    need.partitions.add(0);
    return account -> account.needs.add(need);
  }

  private void run(int run, StreamSnapshot state) throws IOException {
    event(run, "state", Map.of("state", state));
    event(run, "checked", Map.of());
    event(run, "closed", Map.of());
  }

  private void event(int run, String kind, Map<String, Object> details) throws IOException {
    Map<String, Object> line = new HashMap<>(details);
    line.putAll(Map.of("version", 1, "event", kind, "job", job, "run", "r" + run, "stream", "s"));
    line.put("time", Instant.ofEpochSecond(lines.size()).toString());
    lines.add(SnapshotJson.FIELDS.asString(line));
  }

  private int audit(String... flags) throws IOException {
    Path file = Files.write(folder.resolve("findings.jsonl"), lines);
    return Main.commandLine()
        .setOut(new PrintWriter(out))
        .setErr(new PrintWriter(err))
        .execute(
            Stream.concat(Stream.of("audit", file.toString(), "--max-age=0"), Stream.of(flags))
                .toArray(String[]::new));
  }
}
