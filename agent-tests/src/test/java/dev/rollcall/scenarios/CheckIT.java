package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.LocalBroker;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code check} command, on Java 8. */
class CheckIT extends Scenario {
  private static final Map<String, String> RAISED = Map.of("max.message.bytes", "5000000");

  @FullTier
  @ParameterizedTest
  @CsvSource({
    "KAFKA_0_8, SPARK_1_6, 0.8.2.1, FETCH_TOO_SMALL",
    "KAFKA_4_4, SPARK_3_5, 3.4.1, FETCH_BELOW_LIMIT"
  })
  void saysWhatTheAgentSaysOfBothIncidents(
      BrokerStack version, Stack spark, String client, String sizeCode) throws IOException {
    Broker broker = Brokers.shared(version);
    Topic orders = broker.createTopic("orders", 2, RAISED).growTo(4).produce(25);
    workspace.store(spark, broker).seed(orders, 0, 1);
    var job =
        workspace.directStream(spark, broker).topics(orders).withAgent().rollcall("mode", "report");
    RunningJob running =
        (version.hasZooKeeper() ? job.rollcall("zookeeper", broker.zooKeeper().address()) : job)
            .start();
    String unread = running.awaitFinding("PARTITIONS_UNREAD");
    String size = running.awaitFinding(sizeCode);
    running.kill();

    String offsets =
        file("topic,partition,offset\r\n%1$s,0,0\r\n%1$s,1,0\r\n".formatted(orders.name()));
    Child check =
        check(
            1,
            broker,
            "--offsets",
            offsets,
            "--client-version",
            client,
            "--consumer-config",
            file("group.id=billing"));

    // What follows differs, as it says how to go on from report mode.
    assertThat(check.output()).contains(upTo("waiting).", unread), upTo("Kafka settings", size));
    assertThat(table(check))
        .contains(orders.name() + " 0 0 0 25 25 0", orders.name() + " 3 - 0 25 25 0");
  }

  @Test
  void completesOffsetsFromTheLogsRealStart() throws IOException {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = grownTopic(broker, "orders").deleteRecordsBefore(3, 10);
    String offsets = file("{\"%s\":{\"0\":25,\"1\":20}}".formatted(orders.name()));

    assertThat(check(1, broker, "--offsets", offsets, "--json").output())
        .startsWith("{\"version\":1,\"status\":1,")
        .contains(
            "\"partition\":3,\"stored\":null,\"start\":10,\"end\":25,\"unread\":15,\"expired\":10}")
        .contains(
            "\"code\":\"PARTITIONS_UNREAD\"", "\"waiting\":40", "\"code\":\"RECORDS_EXPIRED\"");

    String completed = "{\"%s\":{\"0\":25,\"1\":20,\"2\":0,\"3\":10}}".formatted(orders.name());
    assertThat(check(1, broker, "--offsets", offsets, "--complete").lines()).contains(completed);
    assertThat(check(0, broker, "--offsets", file(completed), "--client-version", "4.4").output())
        .contains("STREAM_OK");

    assertThat(
            check(1, broker, "--offsets", file("0:26,1:0,2:0,3:9,4:0"), "--topic", orders.name())
                .output())
        .contains(
            "partition 0 is at 26 but ends at 25",
            "partition 3 is at 9 but starts at 10",
            "name partition 4");
  }

  @FullTier
  @Test
  void readsAGroupsCommitsInKafka() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = grownTopic(broker, "orders").growTo(5);
    workspace.job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker).assign(orders, 0, 1).run(50);

    Child check = check(1, broker, "--group", workspace.group(), "--topic", orders.name());
    assertThat(check.output()).contains("no commit for partitions 2-3 (50 records waiting)");
    assertThat(table(check)).contains(orders.name() + " 1 25 0 25 0 0");
    assertThat(check(2, broker, "--group", "nobody").lines())
        .singleElement()
        .asString()
        .contains("has no commits");
    assertThat(broker.admin().groups()).doesNotContain("nobody");
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"KAFKA_0_8", "KAFKA_0_10"})
  void readsOffsetsInZooKeeper(BrokerStack version) {
    Broker broker = Brokers.shared(version);
    String orders = grownTopic(broker, "orders").name();
    String group = "/consumers/" + workspace.group() + "/offsets";
    String string = "/checked/" + orders;
    String zk = "zk://" + broker.zooKeeper().address();
    broker.zooKeeper().write(group + "/" + orders + "/0", "25");
    broker.zooKeeper().write(group + "/" + orders + "/1", "20\n");
    broker.zooKeeper().write(string, "0:25,1:20");

    assertThat(check(1, broker, "--offsets", zk + string, "--complete").lines())
        .contains("0:25,1:20,2:0,3:0");
    assertThat(check(1, broker, "--offsets", zk + group, "--complete").lines())
        .contains(group + "/" + orders + "/1 20", group + "/" + orders + "/3 0");
    assertThat(table(check(1, broker, "--offsets", zk + group + "/" + orders)))
        .contains(orders + " 1 20 0 25 5 0");
    assertThat(check(2, broker, "--offsets", zk + "/nowhere").output()).contains("no such node");

    broker.zooKeeper().write(group + "/" + orders + "/1", "20");
    assertThat(check(1, broker, "--group", workspace.group(), "--complete").lines())
        .contains(orders + ",1,20", orders + ",2,0");
    String[] both = {
      "--bootstrap-server",
      broker.bootstrapServers(),
      "--group",
      workspace.group(),
      "--topic",
      orders
    };
    assertThat(table(check(1, broker, both))).contains(orders + " 1 20 0 25 5 0");
  }

  @FullTier
  @Test
  void followsTheSizeChainOnAnOldBroker() throws IOException {
    Broker broker = Brokers.shared(KAFKA_0_8);
    String photos =
        broker.createTopic("photos", 1, RAISED).produce(3).produceSized(1, 2 << 20).name();
    String consumer = file("max.partition.fetch.bytes=5000000");
    assertThat(
            check(
                    1,
                    broker,
                    "--topic",
                    photos,
                    "--client-version",
                    "0.8.2",
                    "--consumer-config",
                    consumer,
                    "--producer-config",
                    file("acks=1"))
                .output())
        .contains(
            "RECORD_TOO_LARGE",
            "partition 0 at offset 3 (needs 2,097,",
            "SETTING_IGNORED",
            "max.request.size is 1,048,576");
    check(
        0,
        broker,
        "--topic",
        photos,
        "--client-version",
        "0.8.2",
        "--consumer-config",
        file("fetch.message.max.bytes=5000000"));

    String stock = broker.createTopic("stock", 1).name();
    assertThat(check(2, broker, "--topic", stock, "--client-version", "0.8.2").output())
        .contains("LIMIT_UNKNOWN", "older than 0.11", "--broker-config");
    check(
        0,
        broker,
        "--topic",
        stock,
        "--client-version",
        "0.8.2",
        "--broker-config",
        file("broker.id=0"));
  }

  @Test
  void aNewBrokersResponseSizeStopsAnOldClient() throws IOException {
    Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);
    String films = broker.createTopic("films", 1, Map.of("max.message.bytes", "101000000")).name();
    String consumer = file("max.partition.fetch.bytes=101000000");
    assertThat(
            check(
                    0,
                    broker,
                    "--topic",
                    films,
                    "--client-version",
                    "0.10.0",
                    "--consumer-config",
                    consumer)
                .output())
        .contains("SIZE_CHAIN_BROKEN", "fetch.max.bytes is 57,671,680")
        .doesNotContain("STREAM_OK");
  }

  @FullTier
  @Test
  void completesNoFileThatItWouldCopyWrongly() throws IOException {
    Broker broker = Brokers.shared(KAFKA_4_4);
    String rows =
        "job,topic,partition,offset\ngröße,%1$s,0,25\ngröße,%1$s,1,25\n"
            .formatted(grownTopic(broker, "orders").name());
    String latin1 = Files.writeString(workspace.file("latin1.csv"), rows, ISO_8859_1).toString();

    assertThat(check(2, broker, "--offsets", latin1, "--complete").output())
        .contains("save it as UTF-8")
        .doesNotContain(",3,0");
  }

  @Test
  void whatCouldNotBeCheckedIsNeverFine() throws IOException {
    LocalBroker broker = workspace.privateBroker(KAFKA_0_10, Map.of());
    String offsets = file("misspelt,0,12");
    assertThat(check(2, broker, "--offsets", offsets).output())
        .contains("CHECK_FAILED", "no topic misspelt");
    assertThat(check(2, broker, "--offsets", offsets, "--complete").output())
        .doesNotContain("misspelt,0");
    assertThat(broker.admin().topics()).doesNotContain("misspelt");

    broker.stop();
    // With the shipped time-out, since no answer can come.
    assertThat(
            Rollcall.run(
                workspace,
                2,
                "check",
                "--offsets",
                offsets,
                "--zookeeper",
                broker.zooKeeper().address(),
                "--bootstrap-server",
                broker.bootstrapServers()))
        .hasLineCount(1)
        .contains("cannot be reached");
  }

  /** Reaches a broker that has a ZooKeeper through that. */
  private Child check(int status, Broker broker, String... flags) {
    List<String> command =
        new ArrayList<>(
            broker.stack().hasZooKeeper()
                ? List.of("--zookeeper", broker.zooKeeper().address())
                : List.of("--bootstrap-server", broker.bootstrapServers()));
    command.addAll(List.of(flags));
    Child check = Rollcall.startCheck(workspace, command.toArray());
    assertThat(check.awaitExit()).as(check::output).isEqualTo(status);
    return check;
  }

  private String file(String content) throws IOException {
    return Files.writeString(workspace.file("input" + content.hashCode()), content).toString();
  }

  private static List<String> table(Child check) {
    return check.lines().stream().map(line -> line.replaceAll(" +", " ")).toList();
  }

  private static String upTo(String end, String finding) {
    assertThat(finding).contains(end);
    return finding.substring(0, finding.indexOf(end) + end.length());
  }
}
