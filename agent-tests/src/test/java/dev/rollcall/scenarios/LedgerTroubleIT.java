package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static dev.rollcall.harness.Stack.SPARK_3_5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.OffsetStore;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.ZooKeeper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;

/** A ledger that is wrong or away may make a job repeat records, but never skip one. */
@FullTier
class LedgerTroubleIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void entriesThatNoLongerFitAreNotUsed() throws IOException {
    Topic intact = grownTopic(broker, "intact");
    Topic split = grownTopic(broker, "split");
    Topic rewound = grownTopic(broker, "rewound");
    Topic recreated = grownTopic(broker, "recreated");
    Topic torn = grownTopic(broker, "torn");
    Topic newer = grownTopic(broker, "newer");
    OffsetStore before = store("before");
    OffsetStore after = store("after");
    List<Topic> topics = List.of(intact, split, rewound, recreated, torn, newer);
    for (Topic topic : topics) {
      before.seed(topic, 0, 1);
      after.put(topic, 0, topic == rewound ? 20 : 25);
      if (topic != split) {
        after.put(topic, 1, 25);
      }
    }
    RunningJob first = sqlStoreJob(SPARK_3_5, broker, before).withAgent().start().awaitRecords(600);
    topics.forEach(topic -> defaultLedger().awaitLine(topic, "added=2:25,25"));
    first.stop();

    // Longer than before, so that only the topic's id gives it away.
    recreated.recreate(4).produce(30);
    Files.writeString(entryOf(torn), Files.readString(entryOf(torn)).substring(0, 100));
    String future = asVersionThree(Files.readString(entryOf(newer)));
    Files.writeString(entryOf(newer), future);
    RunningJob job = sqlStoreJob(SPARK_3_5, broker, after).withAgent().start();

    job.awaitFinding("PARTITIONS_UNREAD", split, "used to list more");
    job.awaitFinding("RECORDS_REPEATED", rewound, "0 to 24 in partition 2");
    job.awaitFinding("CHECK_FAILED", recreated, "not used", "re-created");
    job.awaitFinding("CHECK_FAILED", torn, "not used", "it is torn");
    job.awaitFinding("CHECK_FAILED", newer, "not used", "version 3");
    assertReadsExactly(
        job,
        all(
            rewound.recordsFrom(0, 20),
            rewound.records(2, 3),
            recreated.recordsFrom(0, 25),
            recreated.recordsFrom(1, 25),
            recreated.records(2, 3),
            torn.records(2, 3),
            newer.records(2, 3)));
    job.stop();
    assertThat(entryOf(newer)).hasContent(future);
  }

  @Test
  void partitionsAreAddedOnceTheLedgerAnswers() {
    Topic orders = grownTopic(broker, "orders");
    ZooKeeper zooKeeper = workspace.privateZooKeeper(KAFKA_2_8);
    zooKeeper.stop();
    Job stream = jobOn(orders, "offsets").rollcall("ledger", "zk://" + zooKeeper.address() + "/l");
    RunningJob job = stream.rollcall("timeout", "5s").start();
    job.awaitFinding("CHECK_FAILED", orders, "ledger cannot be reached");
    assertReadsExactly(job, orders.records(0, 1));

    zooKeeper.start();

    assertReadsExactly(job, orders.records());
  }

  @Test
  void unwritableLedgerDoesNotStopTheRepair() throws IOException {
    Topic orders = grownTopic(broker, "orders");
    // Permissions would not stop root.
    Path underAFile = Files.createFile(workspace.file("file")).resolve("ledger");

    RunningJob job = jobOn(orders, "offsets").rollcall("ledger", underAFile).start();

    job.awaitFinding("CHECK_FAILED", orders, "ledger cannot be written");
    assertReadsExactly(job, orders.records());
  }

  private Job jobOn(Topic orders, String storeName) {
    return watched(sqlStoreJob(SPARK_2_4, broker, store(storeName).seed(orders, 0, 1)));
  }

  private OffsetStore store(String name) {
    return new SqlStore(workspace.file(name));
  }

  private Path entryOf(Topic topic) {
    return defaultLedger().fileOf(topic);
  }

  private static String asVersionThree(String entry) {
    String body =
        entry.substring(0, entry.lastIndexOf("crc32")).replace("ledger 2\n", "ledger 3\n");
    CRC32 checksum = new CRC32();
    body.chars().forEach(checksum::update);
    return body + "crc32 %08x\n".formatted(checksum.getValue());
  }
}
