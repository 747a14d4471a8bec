package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_10;
import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static dev.rollcall.harness.Stack.CLIENT_2_8;
import static dev.rollcall.harness.Stack.CLIENT_4_4;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Where the limit comes from, and what the agent says about the sizes around it. */
class FetchFindingsIT extends Scenario {
  private static final Map<String, String> RAISED = Map.of("max.message.bytes", "5000000");

  @Test
  void modernClientStillReadsLargeRecords() {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic images = broker.createTopic("images", 1, RAISED).produceSized(1, 2_000_000);

    RunningJob job = consumer(CLIENT_4_4, broker, images).startAndAwaitVerdict(1);

    job.awaitFinding("FETCH_BELOW_LIMIT", images, "max.partition.fetch.bytes");
    assertThat(job.codes()).doesNotContain("FETCH_TOO_SMALL");
  }

  @Cases(always = "CLIENT_4_4", full = "SPARK_3_5")
  void stockDefaultsAreFine(Stack stack) {
    Broker broker = Brokers.shared(KAFKA_4_4);
    Topic orders = broker.createTopic("orders", 2).produce(1);
    Job job =
        stack.isSpark()
            ? workspace.directStream(stack, broker).topics(orders).withAgent()
            : consumer(stack, broker, orders).assign(orders, 1);

    assertOnlyOk(job);
  }

  @Test
  void oldBrokerDoesNotTellItsLimit() {
    Broker broker = Brokers.shared(KAFKA_0_10);

    RunningJob job =
        consumer(CLIENT_0_10, broker, broker.createTopic("orders", 1)).startAndAwaitVerdict(0);

    job.awaitFinding("LIMIT_UNKNOWN", "rollcall.fetch.limit", "rollcall.broker.config");
    assertThat(job.codes()).doesNotContain("STREAM_OK");
  }

  @FullTier
  @Test
  void limitFromTheSettingStopsEvenANewClientOnAnOldBroker() {
    Broker broker = Brokers.shared(KAFKA_0_10);
    Topic images = broker.createTopic("images", 1);

    consumer(CLIENT_2_8, broker, images)
        .rollcall("fetch.limit", "5m")
        .start()
        .awaitFinding("FETCH_TOO_SMALL", images, "5,242,880");
  }

  @Test
  void limitFromServerPropertiesAsOperatorsWriteIt() throws IOException {
    Broker broker = Brokers.shared(KAFKA_0_10);
    Topic images = broker.createTopic("images", 1);
    Path file =
        Files.writeString(
            workspace.file("server.properties"),
            String.join(
                "\r\n",
                "\uFEFFsocket.request.max.bytes: 104857600",
                "message.max.bytes=1000000",
                "# Raised for the scanner's images",
                "  message.max.bytes = 200000000  ",
                "#message.max.bytes=5"));

    RunningJob job = consumer(CLIENT_0_10, broker, images).rollcall("broker.config", file).start();

    job.awaitFinding("FETCH_TOO_SMALL", images, "200,000,000");
    job.awaitFinding("SIZE_CHAIN_BROKEN", "socket.request.max.bytes");
  }

  @FullTier
  @Test
  void raiseNeverLowers() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    // The record stays in the log when the limit comes down.
    Topic images =
        broker
            .createTopic("images", 1, RAISED)
            .produceSized(1, 4_000_000)
            .configure("max.message.bytes", 2_000_000);

    RunningJob job =
        consumer(CLIENT_0_10, broker, images)
            .kafka("max.partition.fetch.bytes", 5_000_000)
            .rollcall("fetch", "raise")
            .startAndAwaitVerdict(1);

    assertThat(job.largestRecord()).isEqualTo(4_000_000);
    assertThat(job.codes()).doesNotContain("FETCH_RAISED", "FETCH_TOO_SMALL");
  }

  @FullTier
  @Test
  void checkCanBeTurnedOff() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Job job =
        consumer(CLIENT_0_10, broker, broker.createTopic("images", 1, RAISED))
            .rollcall("fetch", "off");

    assertOnlyOk(job);
  }

  @Test
  void settingOfTheOtherClientIsIgnored() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = broker.createTopic("images", 1, RAISED);

    RunningJob job =
        consumer(CLIENT_0_10, broker, images).kafka("fetch.message.max.bytes", 5_000_000).start();

    job.awaitFinding("SETTING_IGNORED", "fetch.message.max.bytes", "max.partition.fetch.bytes");
    job.awaitFinding("FETCH_TOO_SMALL", images);
  }

  @Test
  void heapTooSmallForAConsumer() {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic images = broker.createTopic("images", 8, Map.of("max.message.bytes", "50000000"));

    consumer(CLIENT_0_10, broker, images)
        .assign(images, 1, 2, 3, 4, 5, 6, 7)
        .heap("64m")
        .kafka("max.partition.fetch.bytes", 50_000_000)
        .start()
        .awaitFinding("HEAP_AT_RISK", "-Xmx");
  }

  @FullTier
  @Test
  void heapTooSmallForAReceiver() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic images = broker.createTopic("images", 8, Map.of("max.message.bytes", "100000000"));

    workspace
        .job(SPARK_1_6, Program.RECEIVER, broker)
        .topics(images)
        .heap("512m")
        .kafka("fetch.message.max.bytes", 100_000_000)
        .withAgent()
        .start()
        .awaitFinding("HEAP_AT_RISK", "--driver-memory");
  }

  private Job consumer(Stack client, Broker broker, Topic topic) {
    return workspace.job(client, Program.PLAIN_CONSUMER, broker).assign(topic, 0).withAgent();
  }

  private static void assertOnlyOk(Job guarded) {
    RunningJob job = guarded.startAndAwaitVerdict(0);
    job.awaitFinding("STREAM_OK");
    assertThat(job.codes()).containsExactly("STREAM_OK");
  }
}
