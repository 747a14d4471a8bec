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
import dev.rollcall.store.ledger.Layout;
import dev.rollcall.store.ledger.Nodes;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
    store = new FleetStore(place, 20_000);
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
    Instant now = Instant.now();
    store.write(job, FleetRuns.lines(job, run, now, FleetRuns.state("orders", 0, 10), false), now);
  }

  private void put(String job, byte[] data) throws Exception {
    Nodes.create(client, "/fleet/jobs/" + Layout.nameOf(job), data, CreateMode.PERSISTENT);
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

    assertThat(run("audit", place, "--json")).as(output::toString).isEqualTo(1);
    assertThat(output.toString().trim())
        .isEqualTo(Files.readString(Path.of("fixtures/audit-v1.json")).trim());
    report(place);
    assertThat(output.toString()).doesNotContain("Left out");
  }

  @Test
  void runsOfOneJobThatWriteAtOnceLoseNothingOfEachOther() throws Exception {
    IntStream.range(0, 4)
        .parallel()
        .forEach(
            run -> assertThatCode(() -> write("twins", "run-" + run)).doesNotThrowAnyException());

    assertThat(texts()).singleElement().asString().contains("run-0", "run-1", "run-2", "run-3");
  }

  @Test
  void nodesThatCannotBeReadAreNamedAndCostNoOtherJob() throws Exception {
    write("billing", "run");
    put("damaged", "junk".getBytes(UTF_8));
    put("newer", JobNodeTest.gzip("rollcall-fleet 2\n"));

    assertThat(report(place)).isEqualTo(2);
    assertThat(output.toString())
        .contains("billing", "/jobs/damaged-", "it is damaged", "/jobs/newer-", "format version 2");
    assertThatThrownBy(() -> write("newer", "run")).hasMessageContaining("is left as it is");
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
    write("billing", "run");
    client.setACL(
        "/fleet/jobs",
        new ArrayList<>(List.of(new ACL(ZooDefs.Perms.WRITE, ZooDefs.Ids.ANYONE_ID_UNSAFE))),
        -1);
    assertThat(report(place)).isEqualTo(2);
    assertThat(output.toString()).hasLineCount(1).contains("denies access to /fleet/jobs");
    assertThat(client.getChildren("/fleet", false)).containsExactly("jobs");
  }

  @Test
  void pruningTakesOnlyOldNodesOfJobs() throws Exception {
    write("billing", "run");
    Nodes.create(client, "/fleet/jobs/notes", new byte[0], CreateMode.PERSISTENT);

    store.prune(Instant.now().minus(JobNode.LONG_DEAD));
    assertThat(texts()).hasSize(1);
    store.prune(Instant.now().plusSeconds(60));

    assertThat(client.getChildren("/fleet/jobs", false)).containsExactly("notes");
  }

  @Test
  void fullFleetTakesANewJobOnlyInPlaceOfDeadOnes() throws Exception {
    write("billing", "run");
    for (int from = 1; from < FleetStore.MAX_JOBS; from += 1_111) {
      client.multi(
          IntStream.range(from, from + 1_111)
              .mapToObj(job -> "/fleet/jobs/" + "j".repeat(40) + "-%016x".formatted(job))
              .map(
                  path ->
                      Op.create(
                          path, new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT))
              .toList());
    }

    write("billing", "next run");
    assertThatThrownBy(() -> write("late", "run")).hasMessageContaining("10,000 jobs");
    store.write("late", List.of(), Instant.now().plusSeconds(2 * 86_400));

    assertThat(client.exists("/fleet/jobs/" + Layout.nameOf("late"), false)).isNotNull();
  }
}
