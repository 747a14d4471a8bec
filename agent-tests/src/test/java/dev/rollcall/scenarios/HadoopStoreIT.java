package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static dev.rollcall.harness.Stack.SPARK_3_5;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Hdfs;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Kdc;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The ledger and the findings in HDFS, through the Hadoop that each Spark brings. */
@FullTier
class HadoopStoreIT extends LifeScenario {
  private static final String HOME = "/user/etl/.rollcall";

  private final Broker broker = Brokers.shared(KAFKA_2_8);

  @Test
  void theLedgerInTheLocalHomeIsCarriedOver() throws IOException {
    Topic orders = grownTopic(broker, "orders");
    Job local = updateOnly(SPARK_2_4, orders).withAgent().rollcall("job", "billing");
    RunningJob first = local.start();
    Hdfs hdfs = new Hdfs(workspace);
    assertReadsExactly(first, orders.records());
    defaultLedger().awaitLine(orders, "added=2:25,25");
    first.stop();
    Job job =
        local.conf("spark.hadoop.fs.defaultFS", hdfs.address()).env("HADOOP_USER_NAME", "etl");

    RunningJob homeless = restart(job, orders);
    homeless.awaitFinding("CHECK_FAILED", "ledger cannot be written", HOME, "Permission denied");
    defaultLedger().awaitLine(orders, "added=2:26,26");
    homeless.stop();

    hdfs.addHome("etl");
    RunningJob moved = restart(job, orders);
    hdfs.awaitLedgerLine(HOME, "added=2:27,27");
    moved.stop();

    Files.move(defaultLedger().root(), workspace.file("former-ledger"));
    RunningJob last = restart(job, orders);
    last.awaitFinding("STORE_DROPS_PARTITION", "--ledger " + hdfs.address() + HOME + " --job");
    hdfs.awaitLedgerLine(HOME, "added=2:28,28");
    last.stop();
    assertThat(last.codes()).doesNotContain("CHECK_FAILED");
    assertThat(defaultLedger().root()).doesNotExist();

    Path rows =
        Files.writeString(workspace.file("rows.csv"), orders + ",0,28\n" + orders + ",1,28\n");
    assertThat(
            hdfs.rollcall(
                1,
                "check",
                "--timeout=30s",
                "--bootstrap-server=" + broker.bootstrapServers(),
                "--offsets=" + rows,
                "--complete",
                "--ledger=" + hdfs.address() + HOME,
                "--job=billing"))
        .contains(orders + ",2,28\n" + orders + ",3,28");
  }

  /** Spark 1.6 brings Hadoop 2.2. A batch that waited for the ledger would wait for an hour. */
  @Test
  void aFrozenNameNodeDelaysNoBatch() {
    Broker oldBroker = Brokers.shared(KAFKA_0_8);
    Topic orders = grownTopic(oldBroker, "orders");
    Hdfs hdfs = new Hdfs(workspace);
    hdfs.fs("-mkdir", "/rollcall");
    hdfs.fs("-chmod", "1777", "/rollcall");
    String place = hdfs.address() + "/rollcall";
    RunningJob job =
        watched(StaleJob.on(workspace, SPARK_1_6, oldBroker, orders))
            .env("HADOOP_USER_NAME", "etl")
            .rollcall("timeout", "1h")
            .rollcall("ledger", place)
            .rollcall("findings", place)
            .start();
    hdfs.awaitLedgerLine("/rollcall", "added=2:25,25");

    hdfs.nameNode().freeze();
    orders.growTo(5).produce(1);

    assertReadsExactly(job, orders.records());
    hdfs.nameNode().thaw();
    hdfs.awaitLedgerLine("/rollcall", "added=2:26,26,1");
    job.stop();
    assertThat(hdfs.rollcall(0, "report", "hdfs:///rollcall")).contains("PARTITIONS_ADDED");
    assertThat(hdfs.fs("-ls", "/rollcall").lines().filter(line -> line.contains(" etl ")))
        .as("the folders that all users share")
        .hasSize(2)
        .allMatch(line -> line.startsWith("drwxrwxrwt"));
    assertThat(hdfs.rollcall(2, "report", "nosuch://127.0.0.1/rollcall"))
        .contains("no store can serve nosuch://127.0.0.1/rollcall");
    assertThat(hdfs.rollcall(0, "--version")).containsPattern("Rollcall \\d");
  }

  @Test
  void theDriversKerberosLoginIsUsed() {
    Topic orders = grownTopic(broker, "orders");
    Kdc kdc = new Kdc(workspace);
    Hdfs hdfs = new Hdfs(workspace, kdc);
    hdfs.addHome("etl");
    Job job =
        updateOnly(SPARK_3_5, orders)
            .withAgent()
            .classPathFirst(hdfs.conf())
            .jvmOption(kdc.jvmOption())
            .conf("spark.kerberos.principal", Kdc.principal("etl"))
            .conf("spark.kerberos.keytab", kdc.keytab("etl"));

    RunningJob first = job.start();
    assertReadsExactly(first, orders.records());
    hdfs.awaitLedgerLine(HOME, "added=2:25,25");
    first.stop();
    RunningJob second = restart(job, orders);
    second.stop();

    assertThat(all(first.codes(), second.codes())).doesNotContain("CHECK_FAILED");
    assertThat(defaultLedger().root()).doesNotExist();
    assertThat(hdfs.fs("-stat", "owner %u", HOME)).contains("owner etl");
    assertThat(hdfs.rollcall(0, "plan", "hdfs://" + HOME, "--grow", orders + "=8"))
        .contains("repaired");
  }

  @Test
  void withoutHadoopAnAddressIsRefusedByName() {
    Topic orders = grownTopic(broker, "orders");
    RunningJob job =
        StaleJob.on(workspace, CLIENT_2_8, broker, orders)
            .withAgent()
            .rollcall("ledger", "hdfs:///ledger")
            .rollcall("findings", "hdfs:///findings")
            .start();

    assertReadsExactly(job, orders.records());
    job.awaitFinding("CHECK_FAILED", "no store can serve hdfs:///ledger", "not on the class path");
    job.awaitLine("no store can serve hdfs:///findings");
    job.stop();
    assertThat(Rollcall.run(workspace, 2, "report", "hdfs:///findings"))
        .contains("no store can serve hdfs:///findings");
    assertThat(workspace.file("hdfs:")).doesNotExist();
  }

  private Job updateOnly(Stack spark, Topic topic) {
    return sqlStoreJob(spark, broker, workspace.store(spark, broker).seed(topic, 0, 1));
  }

  /** Writes one more record to each partition, and sees a new run read those and no others. */
  private static RunningJob restart(Job job, Topic topic) {
    List<String> earlier = topic.records();
    List<String> added =
        topic.produce(1).records().stream().filter(each -> !earlier.contains(each)).toList();
    RunningJob run = job.start();
    assertReadsExactly(run, added);
    return run;
  }
}
