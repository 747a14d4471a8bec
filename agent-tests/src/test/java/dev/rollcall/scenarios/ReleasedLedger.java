package dev.rollcall.scenarios;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_16BE;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.LedgerPlace;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Unchecked;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Properties;
import java.util.zip.CRC32;

/**
 * The entry that release 3a2fe61 wrote for a job with an UPDATE-only store, once that had read
 * partitions 0 and 1 and the added 2 and 3 up to offset 25. A scenario's broker and topic have
 * other names, so those are replaced, by that release's layout and with none of the agent's code.
 */
final class ReleasedLedger {
  static final String JOB = "billing";

  private static final Path FIXTURES = Project.ROOT.resolve("agent/fixtures/release-3a2fe61");
  private static final String RECORDED = pathOf("127.0.0.1:28740", "orders-001");

  private ReleasedLedger() {}

  static void layDown(LedgerPlace.InFolder ledger, Broker broker, Topic topic) throws IOException {
    Path recorded = FIXTURES.resolve("folder-ledger").resolve(RECORDED);
    Path folder = ledger.root().resolve(pathOf(broker.bootstrapServers(), topic.name()));
    Files.createDirectories(folder);
    Files.copy(recorded.resolve("claim"), folder.resolve("claim"));
    Files.writeString(
        folder.resolve("entry"),
        renamed(Files.readString(recorded.resolve("entry")), broker, topic));
  }

  static void layDown(LedgerPlace.InZooKeeper ledger, Broker broker, Topic topic)
      throws IOException {
    Properties nodes = new Properties();
    try (InputStream file = Files.newInputStream(FIXTURES.resolve("zookeeper-nodes.properties"))) {
      nodes.load(file);
    }
    String node = ledger.root() + "/" + pathOf(broker.bootstrapServers(), topic.name()) + "/entry";
    String recorded = nodes.getProperty("/ledger/" + RECORDED + "/entry");
    ledger.zooKeeper().write(node, renamed(recorded, broker, topic));
  }

  private static String renamed(String entry, Broker broker, Topic topic) {
    String body =
        entry
            .substring(0, entry.lastIndexOf("crc32"))
            .replaceFirst("(?m)^cluster=.*", "cluster=" + broker.bootstrapServers())
            .replaceFirst("(?m)^topic=.*", "topic=" + topic);
    CRC32 checksum = new CRC32();
    checksum.update(body.getBytes(US_ASCII));
    return body + "crc32 %08x\n".formatted(checksum.getValue());
  }

  private static String pathOf(String cluster, String topic) {
    return String.join("/", nameOf(cluster), nameOf(JOB), nameOf(topic));
  }

  /** For texts of up to 40 characters. */
  private static String nameOf(String text) {
    MessageDigest sha256 = Unchecked.unchecked(() -> MessageDigest.getInstance("SHA-256"));
    String hash = HexFormat.of().formatHex(sha256.digest(text.getBytes(UTF_16BE)), 0, 8);
    return text.replaceAll("\\W", "_").toLowerCase(Locale.ROOT) + "-" + hash;
  }
}
