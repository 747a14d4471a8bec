package dev.rollcall.store.ledger;

import static dev.rollcall.store.ledger.Entries.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.model.ListedEntry;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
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

class ZooKeeperLedgerTest extends LedgerContract {

  private static final int TICK_MILLIS = 1_000;

  @TempDir File data;
  private ServerCnxnFactory sockets;
  private ZooKeeperServer server;
  private int port;

  @BeforeEach
  void startServer() throws Exception {
    System.setProperty("zookeeper.preAllocSize", "64");
    System.setProperty("zookeeper.forceSync", "no");
    server = new ZooKeeperServer(data, data, TICK_MILLIS);
    sockets = ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", port), 0);
    sockets.startup(server);
    port = sockets.getLocalPort();
  }

  @AfterEach
  void stopServer() throws IOException {
    sockets.shutdown();
    server.getTxnLogFactory().close();
  }

  @Override
  String place() {
    return "zk://127.0.0.1:" + port + "/jobs//ledger/";
  }

  private ZooKeeper client() throws IOException {
    return new ZooKeeper("127.0.0.1:" + port, 6_000, event -> {});
  }

  @Test
  void readingCreatesNothing() throws Exception {
    int nodes = server.getZKDatabase().getNodeCount();

    assertThat(open().read(KEY)).isNull();

    assertThat(server.getZKDatabase().getNodeCount()).isEqualTo(nodes);
  }

  @Test
  void firstWritesThatRaceAllStand() throws Exception {
    List<Ledger> runs = Stream.generate(this::open).limit(6).toList();
    List<Callable<Boolean>> writes = new ArrayList<>();
    for (Ledger run : runs) {
      run.read(KEY);
      writes.add(() -> write(run));
    }
    ExecutorService threads = Executors.newCachedThreadPool();

    for (Future<Boolean> outcome : threads.invokeAll(writes)) {
      outcome.get();
    }

    threads.shutdown();
    assertThat(store().list(Layout.pathOf(KEY))).hasSize(runs.size() + 1);
  }

  @Test
  void aPartnerIsFoundAmongEighteenThousandJobs() throws Exception {
    Ledger ledger = open();
    write(ledger);
    String cluster = "/jobs/ledger/" + Layout.nameOf(KEY.cluster());
    try (ZooKeeper client = client()) {
      List<Op> creations = new ArrayList<>();
      for (int job = 1; job <= 18_000; job++) {
        String path = cluster + "/" + Layout.nameOf("a long name ".repeat(4) + job);
        creations.add(Op.create(path, null, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT));
        if (job % 1_000 == 0) {
          client.multi(creations);
          creations.clear();
        }
      }
    }

    Listing listing = neighbours(ledger);

    assertThat(listing.jobs).isEqualTo(18_001);
    assertThat(listing.entries).extracting(ListedEntry::job).containsExactly(KEY.job());
  }

  @Test
  void aJobThatIsClosedToThisUserHidesNoOther() throws Exception {
    Ledger ledger = open();
    LedgerKey closed = new LedgerKey(KEY.cluster(), "closed", KEY.topic());
    write(ledger);
    ledger.write(closed, Entries.at(2));
    try (ZooKeeper client = client()) {
      ACL blind = new ACL(ZooDefs.Perms.ADMIN, ZooDefs.Ids.ANYONE_ID_UNSAFE);
      String node = "/jobs/ledger/" + Layout.entryIn(Layout.pathOf(closed));
      client.setACL(node, Collections.singletonList(blind), -1);
    }

    assertThat(neighbours(ledger).entries).extracting(ListedEntry::job).containsExactly(KEY.job());
  }

  @Test
  void outageIsWordedAndIsOutlived() throws Exception {

    Ledger ledger = open();
    write(ledger);
    stopServer();

    assertThatThrownBy(() -> ledger.read(KEY))
        .hasMessage("ZooKeeper at 127.0.0.1:" + port + " does not answer");

    startServer();

    assertThat(eventually(() -> ledger.read(KEY))).isEqualTo(Entries.at(1));
  }

  @Test
  void serverThatNeverAnswersIsUnreachable() throws Exception {
    try (ServerSocket mute = new ServerSocket(0, 9, sockets.getLocalAddress().getAddress())) {
      Ledger ledger = open("zk://127.0.0.1:" + mute.getLocalPort() + "/ledger", 0);

      assertThatThrownBy(() -> ledger.read(KEY)).hasMessageEndingWith("does not answer");
    }
  }

  @Test
  void malformedAddressIsNamed() {
    assertThatThrownBy(() -> open("zk://127.0.0.1:port/ledger", 0).read(KEY))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("127.0.0.1:port cannot be used");
  }

  @Test
  void readOnlyPathIsUnwritable() throws Exception {
    try (ZooKeeper client = client()) {
      client.create("/jobs", new byte[0], ZooDefs.Ids.READ_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
    Ledger ledger = open();

    assertThat(ledger.read(KEY)).isNull();

    assertThatThrownBy(() -> write(ledger)).hasMessageContaining("denies access to /jobs/ledger");
  }

  @Test
  void entryBeyondANodesSizeIsRefusedAndTheOldOneStays() throws Exception {
    Ledger ledger = open();
    write(ledger);

    assertThatThrownBy(() -> ledger.write(KEY, Entries.wide(130_000)))
        .hasMessageContaining("more than a node holds");
    assertThat(ledger.read(KEY)).isEqualTo(Entries.at(1));
  }

  @Test
  void threadsAreDaemonsAndEndWithTheLedger() throws Exception {
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Ledger ledger = open();
    ledger.read(KEY);
    List<Thread> started =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !before.contains(thread))
            .filter(thread -> thread.getName().matches(".*(Curator|SendThread|EventThread).*"))
            .toList();
    assertThat(started).isNotEmpty().allMatch(Thread::isDaemon);

    ledger.close();

    eventually(() -> assertThat(started).noneMatch(Thread::isAlive));
  }

  private static boolean write(Ledger ledger) throws IOException {
    ledger.write(KEY, Entries.at(1));
    return true;
  }
}
