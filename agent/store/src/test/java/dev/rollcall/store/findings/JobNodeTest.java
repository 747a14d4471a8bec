package dev.rollcall.store.findings;

import static dev.rollcall.store.findings.FleetRuns.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.account.Accounts;
import dev.rollcall.model.account.PartitionAccount;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class JobNodeTest {
  private byte[] node = new byte[0];
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");

  private void run(String run, StreamSnapshot state, boolean ends) throws IOException {
    node = JobNode.updated(node, "job", FleetRuns.lines("job", run, now, state, ends), now);
  }

  private List<StoredStream> streams() throws IOException {
    return StoredStream.parse(
        JobNode.open(node).lines().dropWhile(line -> !line.contains("\"opened\"")).toList());
  }

  private List<String> traces() throws IOException {
    return JobNode.open(node).lines().filter(line -> line.contains("\"dropped\"")).toList();
  }

  private static StreamSnapshot wide(int partitions) {
    StreamSnapshot state = state("orders", 0, 10);
    Random random = new Random(1);
    for (int number = 1; number < partitions; number++) {
      PartitionSnapshot partition = new PartitionSnapshot();
      partition.partition = number;
      partition.position = random.nextLong(1L << 40);
      partition.end = random.nextLong(1L << 40);
      state.topics.get(0).partitions.add(partition);
    }
    return state;
  }

  @Test
  void wideStateIsKeptWhileItFitsAndLeavesATraceWhenItDoesNot() throws IOException {
    run("run", wide(12_000), true);
    assertThat(streams().get(0).status.state().topics.get(0).partitions).hasSize(12_000);
    assertThat(traces()).isEmpty();

    run("wider", wide(50_000), true);

    assertThat(streams())
        .extracting(each -> each.status.state() == null)
        .containsExactly(false, true);
    assertThat(traces()).singleElement().asString().contains("too large for the store");
  }

  @Test
  void traceBeginsBeyondTheBoundAndAgesOut() throws IOException {
    for (int run = 0; run <= NodeBounds.MAX_OVER; run++) {
      now = now.plusSeconds(1);
      run("r" + run, state("t" + run, 0, 1), true);
      assertThat(traces()).hasSize(run / NodeBounds.MAX_OVER);
    }
    assertThat(traces()).singleElement().asString().contains("more streams than the store keeps");

    now = now.plus(NodeBounds.LONG_DEAD).plusSeconds(1);
    run("late", state("orders", 0, 1), true);

    assertThat(traces()).isEmpty();
  }

  private PartitionAccount account() throws IOException {
    Accounts accounts = new Accounts();
    streams()
        .forEach(
            each ->
                accounts.add(
                    "job",
                    each.status.run,
                    each.status.name,
                    each.status.stateTime(),
                    each.status.state()));
    return accounts.of("job").get(0).partitions().get(0);
  }

  static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }

  @Property(tries = 15, seed = "1")
  void accountOfManyRunsIsWhatAFindingsFileWouldGive(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    Accounts ofFile = new Accounts();
    node = new byte[0];
    for (int run = 0; run < 20; run++) {
      long from = 10L * run;
      StreamSnapshot state = state("orders", from + random.nextInt(2) * 4, from + 10);
      var account = state.topics.get(0).account;
      long first = account.processed.get(0).get(1);
      if (first > from) {
        List.of(account.expired, account.skipped, account.failed, new ArrayList<List<Long>>())
            .get(random.nextInt(4))
            .add(List.of(0L, from, first));
      }
      now = now.plus(Duration.ofHours(1 + random.nextInt(2_000)));
      boolean ends = random.nextBoolean();
      // A write whose answer was lost is repeated.
      for (int write = random.nextInt(2); write < 2; write++) {
        run("run-" + run, state, ends);
      }
      ofFile.add("job", "run-" + run, "stream-0", now, state);
    }

    PartitionAccount expected = ofFile.of("job").get(0).partitions().get(0);
    assertThat(streams()).hasSizeLessThanOrEqualTo(5);
    assertThat(traces()).isEmpty();
    assertThat(account())
        .extracting(
            PartitionAccount::processed,
            PartitionAccount::expired,
            PartitionAccount::skipped,
            PartitionAccount::repeated,
            PartitionAccount::unknown)
        .containsExactly(
            expected.processed(),
            expected.expired(),
            expected.skipped(),
            expected.repeated(),
            expected.unknown());
  }

  @Test
  void silentRunThatComesBackIsNotCountedTwice() throws IOException {
    Instant began = now;
    run("silent", state("orders", 0, 10), false);
    for (int twin = 1; twin <= 4; twin++) {
      now = now.plus(Duration.ofHours(1));
      run("twin-" + twin, state("orders", 100L * twin, 100L * twin + 1), true);
    }
    assertThat(streams()).noneMatch(stream -> stream.status.run.equals("silent"));

    now = began;
    run("silent", state("orders", 0, 20), false);

    assertThat(account().repeated().list()).isEmpty();
    assertThat(account().processed().list()).contains(new OffsetRange(0, 20));
  }

  @Test
  void accountOfARecreatedTopicStartsAnew() throws IOException {
    for (int run = 0; run < 12; run++) {
      StreamSnapshot state =
          run < 6 ? state("orders", 500 + run, 501 + run) : state("orders", run - 6, run - 5);
      state.topics.get(0).account.topicId = run < 6 ? "old" : "new";
      now = now.plusSeconds(60);
      run("run-" + run, state, true);
    }

    assertThat(account().processed().list()).containsExactly(new OffsetRange(0, 6));
  }

  @Test
  void topicThatNoStreamHasReadForLongIsForgotten() throws IOException {
    run("old", state("clicks", 0, 10), true);
    now = now.plus(NodeBounds.LONG_DEAD).plusSeconds(1);

    run("new", state("orders", 0, 10), false);

    assertThat(streams()).extracting(stream -> stream.status.run).containsExactly("new");
  }

  @Test
  void floodOfStreamsIsBoundedAndPushesOutNoneThatRuns() throws IOException {
    run("running", state("orders", 0, 10), false);
    List<String> flood = new ArrayList<>();
    for (int stream = 0; stream < 700; stream++) {
      flood.addAll(
          FleetRuns.lines(
              "job", "r" + stream, now.plusMillis(stream), state("t" + stream, 0, 1), true));
    }

    node = JobNode.updated(node, "job", flood, now);

    assertThat(streams())
        .hasSize(1 + NodeBounds.MAX_OVER + NodeBounds.MAX_STREAMS)
        .anyMatch(stream -> stream.status.run.equals("running"));
    assertThat(traces()).hasSize(2).anyMatch(line -> line.contains("more accounts"));
  }

  @Test
  void damagedNodeIsReplacedAndANewerOneIsNot() throws IOException {
    node = "junk".getBytes(UTF_8);
    assertThatThrownBy(this::streams).hasMessageContaining("damaged");
    run("run", state("orders", 0, 10), true);
    assertThat(streams()).hasSize(1);
    assertThat(traces()).singleElement().asString().contains("damaged");

    node = gzip("rollcall-fleet 2\nanything");
    assertThatThrownBy(() -> run("run", state("orders", 0, 10), true))
        .hasMessageContaining("version 2");
  }
}
