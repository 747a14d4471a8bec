package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_3_5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Hdfs;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SqlStore;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.YarnCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** YARN ships the jar to the driver's container, and each start has a new home folder. */
@FullTier
class YarnIT extends LifeScenario {
  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void withTheOneOptionAnUpdateOnlyJobReadsEachRecordOnceOverThreeStarts() {
    Topic orders = grownTopic(broker, "orders");
    Hdfs hdfs = new Hdfs(workspace);
    YarnCluster yarn = new YarnCluster(workspace, SPARK_3_5, hdfs);
    String home = "/user/" + System.getProperty("user.name") + "/.rollcall";
    String fleet = "hdfs://" + home;

    RunningJob alone = yarn.submit(updateOnly("alone", orders));
    Outcome.of(alone.awaitRecords(50).awaitIdle(), orders).read(0, 1);
    yarn.kill(alone);

    Job job = guarded("billing", orders);
    List<String> read = new ArrayList<>();
    for (int end = 25; end < 28; end++) {
      RunningJob driver = yarn.submit(job).awaitRecords(orders.recordsFrom(3, end - 1)).awaitIdle();
      hdfs.awaitLedgerLine(home, "added=2:%1$d,%1$d".formatted(end));
      if (end > 25) {
        driver.awaitFinding("STORE_DROPS_PARTITION", "--ledger " + hdfs.address() + home + " ");
      }
      if (end == 27) {
        // YARN's kill leaves no time for a last write.
        driver.await(
            "its account",
            () -> hdfs.audit(fleet).records(orders, "processed").containsAll(orders.records()));
      }
      yarn.kill(driver);
      read.addAll(driver.records());
      assertThat(read).containsExactlyInAnyOrderElementsOf(orders.records());
      if (end < 27) {
        orders.produce(1);
      }
    }

    assertThat(hdfs.rollcall(0, "plan", fleet, "--grow", orders + "=8"))
        .contains("repaired  billing");
    assertThat(hdfs.rollcall(0, "report", fleet)).contains("billing", "STORE_DROPS_PARTITION");
    AuditRun audit = hdfs.audit(fleet);
    assertThat(audit.status()).as(audit.json()).isZero();
    assertThat(audit.needsAgent()).isEqualTo("yes");
    assertThat(audit.records(orders, "processed"))
        .containsExactlyInAnyOrderElementsOf(orders.records());
  }

  @Test
  void withALocalFileSystemItOnlyReportsUntilALedgerIsNamed() {
    Topic orders = grownTopic(broker, "orders");
    YarnCluster yarn = new YarnCluster(workspace, SPARK_3_5, null);
    String ledger = "/ledger-" + workspace.group();
    Path findings = workspace.file("findings.jsonl");

    RunningJob unset = yarn.submit(guarded("unset", orders).rollcall("findings", findings));
    RunningJob named =
        yarn.submit(
            guarded("named", orders)
                .rollcall("ledger", "zk://" + broker.zooKeeper().address() + ledger));

    unset.awaitFinding("PARTITIONS_UNREAD", "cluster mode");
    Outcome.of(unset.awaitRecords(50).awaitIdle(), orders).read(0, 1).reported("rollcall.ledger");
    awaitState(unset, findings, orders);
    assertThat(Rollcall.run(workspace, 1, "plan", findings, "--grow", orders + "=8"))
        .contains("misses", "cluster mode", "-Drollcall.ledger");
    Outcome.of(named.awaitRecords(100).awaitIdle(), orders).readAll().added();
    assertThat(broker.zooKeeper().children(ledger)).isNotEmpty();
  }

  private Job updateOnly(String name, Topic topic) {
    return sqlStoreJob(SPARK_3_5, broker, new SqlStore(workspace.file(name)).seed(topic, 0, 1))
        .conf("spark.app.name", name);
  }

  private Job guarded(String name, Topic topic) {
    return updateOnly(name, topic)
        .conf("spark.yarn.dist.files", Project.agentJar())
        .jvmOption("-javaagent:rollcall.jar");
  }
}
