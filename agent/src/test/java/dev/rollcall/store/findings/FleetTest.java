package dev.rollcall.store.findings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.cli.Main;
import dev.rollcall.model.Eventually;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.store.backend.Store;
import dev.rollcall.store.backend.Stores;
import dev.rollcall.store.ledger.Layout;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From the sink through a real ZooKeeper to the commands. */
class FleetTest {
  @TempDir Path folder;
  private final StringWriter output = new StringWriter();
  private ServerCnxnFactory sockets;
  private ZooKeeperServer server;
  private ZooKeeper client;
  private Store backend;
  private FleetStore store;
  private String place;

  @BeforeEach
  void startServer() throws Exception {
    System.setProperty("zookeeper.preAllocSize", "64");
    System.setProperty("zookeeper.forceSync", "no");
    server = new ZooKeeperServer(folder.toFile(), folder.toFile(), 1_000);
    sockets = ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", 0), 0);
    sockets.startup(server);
    place = "zk://127.0.0.1:" + sockets.getLocalPort() + "/fleet/";
    client = new ZooKeeper("127.0.0.1:" + sockets.getLocalPort(), 20_000, event -> {});
    backend = Stores.open(place, 20_000);
    store = new FleetStore(backend, "a");
  }

  @AfterEach
  void stopServer() throws Exception {
    store.close();
    client.close();
    sockets.shutdown();
    server.getTxnLogFactory().close();
  }

  private int run(String... arguments) {
    output.getBuffer().setLength(0);
    PrintWriter out = new PrintWriter(output);
    return Main.commandLine().setOut(out).setErr(out).execute(arguments);
  }

  private int report(String source) {
    return run("report", source, "-o", folder.resolve("page.html").toString());
  }

  private void write(String job, String run) throws IOException {
    write(job, run, FleetRuns.state("orders", 0, 10), false, Instant.now());
  }

  private FleetStore write(String job, String run, StreamSnapshot state, boolean ends, Instant now)
      throws IOException {
    FleetStore own = new FleetStore(backend, run);
    own.write(job, FleetRuns.lines(job, run, now, state, ends), now);
    return own;
  }

  /** As release 0.2.0 did. */
  private void put(String job, byte[] data) throws IOException {
    backend.put("jobs/" + Layout.nameOf(job), data);
  }

  private List<String> runsOf(String job) throws IOException {
    return backend.list("runs/" + Layout.nameOf(job));
  }

  private void allow(String path, int permissions) throws Exception {
    client.setACL(
        path, new ArrayList<>(List.of(new ACL(permissions, ZooDefs.Ids.ANYONE_ID_UNSAFE))), -1);
  }

  private List<String> texts() throws IOException {
    List<String> texts = new ArrayList<>();
    store.readAll((node, text) -> texts.add(text), (node, why) -> {});
    return texts;
  }

  @Test
  void onlyWhatStandsIsReported() throws Exception {
    FleetSink sink = new FleetSink(() -> place);
    Origin origin = new Origin("Zürich <billing>/a\nb", "stream-0", null);
    Finding gone = Finding.of(Code.OFFSET_OUT_OF_RANGE, "orders", "Gone.").build();
    Finding unread = Finding.of(Code.PARTITIONS_UNREAD, "orders", "Unread.").build();
    sink.opened(origin);
    sink.found(origin, gone);
    sink.resolved(origin, gone);
    sink.checked(origin, List.of(unread), new Gauges());
    sink.closed(origin);

    sink.exit();

    Eventually.holds(() -> assertThat(texts()).singleElement().asString().contains("\"closed\""));
    assertThat(report(place)).isEqualTo(1);
    assertThat(output.toString())
        .contains("Zürich <billing>/a", "PARTITIONS_UNREAD")
        .doesNotContain("OFFSET_OUT");
  }

  @Test
  void versionOneStillOpensWhole() throws Exception {
    put("billing", Files.readAllBytes(Path.of("fixtures/fleet-node-v1.gz")));

    assertThat(run("audit", place, "--json", "--max-age=0")).as(output::toString).isEqualTo(1);
    assertThat(output.toString().trim().replace("\"accepted\":[],", ""))
        .isEqualTo(Files.readString(Path.of("fixtures/audit-v1.json")).trim());
    report(place);
    assertThat(output.toString()).doesNotContain("Left out");
  }

  @Test
  void runsKeyOfVersionOneStillOpensWhole() throws Exception {
    byte[] key = Files.readAllBytes(Path.of("fixtures/fleet-run-v1.gz"));
    backend.put("runs/" + Layout.nameOf("billing") + "/b5", key);

    assertThat(run("audit", place, "--max-age=0")).isEqualTo(2);
    assertThat(output.toString())
        .contains("processed 50 (0 to 49)", "DROPPED up to 2026-03-01T10:00:00Z: Streams ended")
        .doesNotContain("Left out", "damaged");
  }

  @Test
  void runsOfOneJobThatWriteAtOnceLoseNothingOfEachOther() throws Exception {
    IntStream.range(0, 4)
        .parallel()
        .forEach(run -> assertThatCode(() -> write("twins", "b" + run)).doesNotThrowAnyException());
    new FleetStore(backend, "b0").fold("twins");

    assertThat(runsOf("twins")).hasSize(4);
    assertThat(texts()).singleElement().asString().contains("\"b0", "\"b1", "\"b2", "\"b3");
  }

  @Test
  void laterRunsFoldThoseThatAreOverAndKeepTheirAccount() throws Exception {
    for (int run = 0; run < 8; run++) {
      StreamSnapshot state = FleetRuns.state("orders", 10L * run, 10L * run + 10);
      write("billing", "b" + run, state, true, Instant.now().plusMillis(run)).fold("billing");
    }

    assertThat(runsOf("billing")).containsExactly("b7");
    assertThat(run("audit", place)).as(output::toString).isZero();
    assertThat(output.toString()).contains("processed 80 (0 to 79)").doesNotContain("repeated");
  }

  @Test
  void nodeOfRelease020IsMergedWithLaterRunsAndThenFolded() throws Exception {
    List<String> old =
        FleetRuns.lines("billing", "b1", Instant.now(), FleetRuns.state("orders", 0, 10), true);
    put("billing", JobNodeTest.gzip("rollcall-fleet 1\n" + String.join("\n", old) + "\n"));
    FleetStore later =
        write("billing", "b2", FleetRuns.state("orders", 10, 20), true, Instant.now());
    run("audit", place);
    String before = output.toString();

    later.fold("billing");

    assertThat(backend.list("jobs")).isEmpty();
    assertThat(run("audit", place)).isZero();
    assertThat(output.toString()).isEqualTo(before).contains("processed 20 (0 to 19)");
  }

  @Test
  void urgentStateIsWrittenAlsoAfterTheShutdownHook() throws Exception {
    FleetSink sink = new FleetSink(() -> place);
    Origin origin = new Origin("billing", "stream-0", null);
    sink.recorded(origin, FleetRuns.state("orders", 0, 10));
    sink.exit();
    Eventually.holds(() -> assertThat(texts()).hasSize(1));
    StreamSnapshot last = FleetRuns.state("orders", 0, 77);
    last.urgent(true);

    sink.recorded(origin, last);

    assertThat(texts()).singleElement().asString().contains("[[0,0,77]]");
    sink.closed(origin);
  }

  @Test
  void keysThatMayNotBeDeletedStopNothingAndCountOnce() throws Exception {
    write("billing", "b1", FleetRuns.state("orders", 0, 10), true, Instant.now());
    allow("/fleet/runs/" + Layout.nameOf("billing"), ZooDefs.Perms.READ | ZooDefs.Perms.CREATE);

    write("billing", "b2", FleetRuns.state("orders", 10, 20), true, Instant.now()).fold("billing");
    store.prune(Instant.now().plusSeconds(60));

    assertThat(runsOf("billing")).hasSize(2);
    assertThat(texts().get(0).lines().filter(line -> line.contains("\"opened\""))).hasSize(2);
    assertThat(run("audit", place)).isZero();
    assertThat(output.toString()).contains("processed 20 (0 to 19)").doesNotContain("repeated");
  }

  @Test
  void silenceIsMeasuredByTheStoresClockAndARunThatComesBackCounts() throws Exception {
    Path root = folder.resolve("store");
    backend = Stores.open(root.toString(), 20_000);
    Instant began = Instant.now();
    write("billing", "b1", FleetRuns.state("orders", 0, 10), false, began);
    FleetStore fast =
        write("billing", "b2", FleetRuns.state("clicks", 0, 10), false, began.plusSeconds(7_200));
    fast.fold("billing");
    assertThat(runsOf("billing")).hasSize(2);
    Files.setLastModifiedTime(
        root.resolve("runs/" + Layout.nameOf("billing") + "/b1"),
        FileTime.from(began.minus(Duration.ofMinutes(21))));
    fast.fold("billing");
    assertThat(runsOf("billing")).containsExactly("b2");

    write("billing", "b1", FleetRuns.state("orders", 0, 77), false, began);

    List<String> texts = new ArrayList<>();
    fast.readAll((node, text) -> texts.add(text), (node, why) -> {});
    assertThat(texts.get(0).lines().filter(line -> line.contains("orders")))
        .singleElement()
        .asString()
        .contains("[[0,0,77]]");
  }

  @Test
  void laterRunCountsThoughTheClockOfTheFirstWasTwoHoursAhead() throws Exception {
    StreamSnapshot state = FleetRuns.state("orders", 0, 10);
    state.topics.get(0).excluded = true;
    write("billing", "b1", state, true, Instant.now().plusSeconds(7_200));
    Instant restart = Instant.now().plusSeconds(1);
    FleetStore later = write("billing", "b2", FleetRuns.state("orders", 10, 20), true, restart);

    run("audit", place);
    assertThat(output.toString()).contains("needs the agent: no");
    later.fold("billing");
    run("audit", place);
    assertThat(output.toString()).contains("needs the agent: no");
  }

  @Test
  void whatABoundDropsIsSaidOfThatJobAloneAndIsNeverFine() throws Exception {
    write("billing", "b1");
    List<String> flood = new ArrayList<>();
    for (int run = 0; run <= NodeBounds.MAX_OVER; run++) {
      StreamSnapshot state = FleetRuns.state("t" + run, 0, 1);
      flood.addAll(FleetRuns.lines("flood", "r" + run, Instant.now(), state, true));
    }
    store.write("flood", flood, Instant.now());

    assertThat(run("audit", place)).isEqualTo(2);
    assertThat(output.toString()).contains("DROPPED", "more streams than the store keeps");
    assertThat(report(place)).isEqualTo(2);
    assertThat(output.toString()).containsSubsequence("flood", "DROPPED");
    assertThat(folder.resolve("page.html")).content().contains("DROPPED");
    assertThat(run("plan", place, "--grow", "orders=2")).isEqualTo(2);
    assertThat(output.toString()).contains("DROPPED");
    assertThat(run("audit", place, "--job", "billing")).isZero();
    assertThat(output.toString()).doesNotContain("DROPPED");
  }

  @Test
  void nodesThatCannotBeReadAreNamedAndCostNoOtherJob() throws Exception {
    write("billing", "a");
    put("damaged", "junk".getBytes(UTF_8));
    backend.put("runs/" + Layout.nameOf("newer") + "/a", JobNodeTest.gzip("rollcall-fleet 2\n"));

    assertThat(report(place)).isEqualTo(2);
    assertThat(output.toString())
        .contains("billing", "/jobs/damaged-", "it is damaged", "/runs/newer-", "format version 2");
    assertThatThrownBy(() -> write("newer", "a")).hasMessageContaining("is left as it is");
  }

  @Test
  void wrongSourcesGetOneClearLine() throws Exception {
    assertThat(report(place + "typo")).isEqualTo(2);
    assertThat(output.toString())
        .hasLineCount(1)
        .contains("No job has written to " + place + "typo");
    assertThat(report("zk://127.0.0.1:" + sockets.getLocalPort())).isEqualTo(2);
    assertThat(output.toString()).hasLineCount(1).contains("is not of the form zk://");
    assertThat(report("zk://127.0.0.1:port/fleet")).isEqualTo(2);
    assertThat(output.toString()).hasLineCount(1).contains("127.0.0.1:port cannot be used");
    write("billing", "a");
    allow("/fleet/runs", ZooDefs.Perms.WRITE);
    assertThat(report(place)).isEqualTo(2);
    assertThat(output.toString()).hasLineCount(1).contains("denies access to /fleet/runs");
    assertThat(client.getChildren("/fleet", false)).containsExactly("runs");
  }

  @Test
  void pruningTakesOnlyOldNodesOfJobs() throws Exception {
    write("billing", "a");
    put("old", JobNodeTest.gzip("rollcall-fleet 1\n"));
    backend.put("runs/notes", new byte[0]);

    store.prune(Instant.now().minus(NodeBounds.LONG_DEAD));
    assertThat(texts()).hasSize(1);
    store.prune(Instant.now().plusSeconds(60));

    assertThat(client.getChildren("/fleet/runs", false)).containsExactly("notes");
    assertThat(backend.list("jobs")).isEmpty();
  }

  @Test
  void fullFleetTakesANewJobOnlyInPlaceOfDeadOnes() throws Exception {
    write("billing", "a");
    for (int from = 1; from < FleetStore.MAX_JOBS; from += 1_111) {
      client.multi(
          IntStream.range(from, from + 1_111)
              .mapToObj(job -> "/fleet/runs/" + "j".repeat(40) + "-%016x".formatted(job))
              .flatMap(path -> Stream.of(path, path + "/a"))
              .map(
                  path ->
                      Op.create(
                          path, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
              .toList());
    }

    write("billing", "b");
    assertThatThrownBy(() -> write("late", "a")).hasMessageContaining("10,000 jobs");
    store.write("late", List.of(), Instant.now().plusSeconds(2 * 86_400));

    assertThat(JobNode.open(backend.get("runs/" + Layout.nameOf("late") + "/a").bytes))
        .contains("The store was full");
  }
}
