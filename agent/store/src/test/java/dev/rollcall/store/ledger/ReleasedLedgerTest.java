package dev.rollcall.store.ledger;

import static dev.rollcall.model.LedgerEntry.NO_OFFSET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.model.Boundary;
import dev.rollcall.model.LedgerEntry;
import java.io.File;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ledgers that release 3a2fe61 wrote open whole. */
class ReleasedLedgerTest {
  private static final Path FIXTURES = Path.of("../fixtures/release-3a2fe61");
  private static final String CLICKS_ID = "0NFK9b-BRl6GUmlbW5Zy-Q";
  private static final long TIMEOUT_MILLIS = 20_000;

  @TempDir Path temporary;

  @Test
  void inAFolder() throws Exception {
    Path recorded = FIXTURES.resolve("folder-ledger");
    Path copy = temporary.resolve("ledger");
    try (Stream<Path> files = Files.walk(recorded)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(recorded.relativize(file)));
      }
    }

    assertOpensWhole(copy.toString(), 50);
  }

  @Test
  void inZooKeeper() throws Exception {
    System.setProperty("zookeeper.preAllocSize", "64");
    File data = temporary.toFile();
    ZooKeeperServer server = new ZooKeeperServer(data, data, 2_000);
    ServerCnxnFactory sockets =
        ServerCnxnFactory.createFactory(new InetSocketAddress("127.0.0.1", 0), 0);
    sockets.startup(server);
    try {
      String address = "127.0.0.1:" + sockets.getLocalPort();
      createRecordedNodes(address);

      assertOpensWhole("zk://" + address + "/ledger", 60);
    } finally {
      sockets.shutdown();
      server.getTxnLogFactory().close();
    }
  }

  private static void createRecordedNodes(String address) throws Exception {
    Properties nodes = new Properties();
    try (InputStream file = Files.newInputStream(FIXTURES.resolve("zookeeper-nodes.properties"))) {
      nodes.load(file);
    }
    try (ZooKeeper client = new ZooKeeper(address, 20_000, event -> {})) {
      for (String path : new TreeSet<>(nodes.stringPropertyNames())) {
        byte[] data = nodes.getProperty(path).getBytes(ISO_8859_1);
        client.create(path, data, ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
      }
    }
  }

  /** The two recorded runs differ only in how far the catch-up had come. */
  private static void assertOpensWhole(String place, long backlogRead) throws Exception {
    Map<Integer, Long> threeUnknown = Map.of(0, NO_OFFSET, 1, NO_OFFSET, 2, NO_OFFSET);
    Map<LedgerKey, Fields> recorded =
        Map.of(
            key("billing", "orders-001"),
            new Fields(4, null, Map.of(0, 25L, 1, 25L), Map.of(2, 25L, 3, 25L), Set.of(), 0, 0),
            key("billing", "backlog-002"),
            new Fields(2, null, Map.of(0, 5L), Map.of(1, backlogRead), Set.of(1), 0, 0),
            key("strict", "orders-001"),
            new Fields(
                4,
                null,
                Map.of(0, 0L, 1, 0L),
                Map.of(2, NO_OFFSET, 3, NO_OFFSET),
                Set.of(2, 3),
                1,
                0),
            key("twins", "clicks-003"),
            new Fields(3, CLICKS_ID, threeUnknown, Map.of(), Set.of(), 0, 0),
            key("audit", "clicks-003"),
            new Fields(3, CLICKS_ID, threeUnknown, Map.of(), Set.of(), 0, 0),
            key("scanner", "images-004"),
            new Fields(1, null, Map.of(0, NO_OFFSET), Map.of(), Set.of(), 0, 2_000_088));

    try (Ledger ledger = Ledgers.open(place, TIMEOUT_MILLIS)) {
      for (LedgerKey key : recorded.keySet()) {
        String name = key.job() + " on " + key.topic();
        assertThat(Fields.of(ledger.read(key))).as(name).isEqualTo(recorded.get(key));
        assertThat(ledger.read(key).account().outcomes()).as(name).isEmpty();
        assertThat(ledger.read(key).listed()).as(name).isEqualTo(recorded.get(key).own().keySet());
      }
      LedgerEntry billing = ledger.read(key("billing", "orders-001"));
      assertThat(billing.addedByDefault()).isTrue();
      assertThat(billing.boundaries().all())
          .containsExactly(new Boundary(Map.of(0, 25L, 1, 25L), Map.of(2, 25L, 3, 25L)));
    }
  }

  private static LedgerKey key(String job, String topic) {
    return new LedgerKey("127.0.0.1:28740", job, topic);
  }

  /** All that an entry of that release holds. */
  private record Fields(
      int count,
      String topicId,
      Map<Integer, Long> own,
      Map<Integer, Long> added,
      Set<Integer> catchingUp,
      int failedStarts,
      long recordSize) {
    static Fields of(LedgerEntry entry) {
      return new Fields(
          entry.count(),
          entry.topicId(),
          entry.own(),
          entry.added(),
          entry.catchingUp(),
          entry.failedStarts(),
          entry.recordSize());
    }
  }
}
