package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static dev.rollcall.harness.Stack.SPARK_1_6;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The agent only reads, acts once, and leaves alone what it does not understand. */
class HarmlessnessIT extends LifeScenario {
  private static final String SECRET = "correct-horse-battery";

  @FullTier
  @Test
  void givenTwiceItActsOnce() {
    Broker broker = Brokers.shared(KAFKA_0_8);
    Topic orders = grownTopic(broker, "orders");
    workspace.store(SPARK_1_6, broker).seed(orders, 0, 1);

    RunningJob job =
        workspace
            .directStream(SPARK_1_6, broker)
            .topics(orders)
            .withAgent()
            .withAgent()
            .startAndAwaitVerdict(100);

    Outcome.of(job, orders).readAll().added();
    assertThat(job.findings()).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "org.apache.kafka.clients.consumer, KafkaConsumer",
    "org.apache.spark.streaming.kafka, DirectKafkaInputDStream",
    "org.apache.spark.streaming.scheduler, JobScheduler",
    "org.apache.spark.streaming.kafka010, DirectKafkaInputDStream"
  })
  void knownClassWithoutTheExpectedMembersIsReported(String inPackage, String name)
      throws IOException {
    Path source =
        Files.writeString(
            workspace.file(name + ".java"),
            """
        package %s;
        public class %s {
          public static void main(String[] args) throws Exception {
            System.out.println("Methods: " + new %<s().getClass().getDeclaredMethods().length);
            System.in.read();
          }
        }
        """
                .formatted(inPackage, name));
    Path classes = workspace.file("classes");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-d", classes.toString(), source.toString()))
        .isZero();

    RunningJob job =
        workspace
            .job(
                CLIENT_3_9,
                new Program(inPackage + "." + name, List.of()),
                Brokers.shared(KAFKA_2_8))
            .classPathFirst(classes)
            .withAgent()
            .start();

    job.awaitLine("Methods: 1");
    job.awaitFinding("CHECK_FAILED", name);
  }

  @FullTier
  @Test
  void createsNoTopicCommitsNothingAndKeepsSecrets() throws IOException {
    Broker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    Topic orders = grownTopic(broker, "orders");
    workspace.store(SPARK_2_4, broker).seed(orders, 0, 1);
    UnaryOperator<Job> guarded =
        job ->
            job.kafka("ssl.key.password", SECRET)
                .kafka("sasl.jaas.config", "some.LoginModule required password=\"" + SECRET + "\";")
                .withAgent()
                .rollcall("topics", orders + ",unread")
                .rollcall("findings", workspace.home().resolve("findings.jsonl"));

    RunningJob spark =
        guarded.apply(workspace.directStream(SPARK_2_4, broker).topics(orders)).start();
    defaultLedger().awaitLine(orders, "added=2:25,25");
    spark.awaitRecords(100).awaitFinding("PARTITIONS_ADDED", orders);
    spark.awaitIdle().stop();
    RunningJob consumer =
        guarded
            .apply(workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker))
            .arg("partitions", "missing:0")
            .kafka("allow.auto.create.topics", false)
            .start();
    consumer.awaitFinding("CHECK_FAILED", "no topic missing");
    consumer.kill();

    assertThat(consumer.codes()).doesNotContain("STREAM_OK");
    assertThat(broker.admin().topics()).containsExactly(orders.name());
    assertThat(broker.admin().groups()).isEmpty();
    assertThat(spark.output() + consumer.output()).doesNotContain(SECRET);
    try (Stream<Path> written = Files.walk(workspace.home())) {
      assertThat(written.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(file -> assertThat(file).content(UTF_8).doesNotContain(SECRET));
    }
  }

  /** The agent's clients have the job's settings and group, and close after its consumer does. */
  @Cases(always = "CLIENT_0_10", full = "CLIENT_3_9")
  void groupThatCommitsOnClosingGetsOnlyTheJobsOwnCommits(Stack client) {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = grownTopic(broker, "orders");
    Job job =
        workspace
            .job(client, Program.testJob("ShortLivedConsumersJob"), broker)
            .assign(orders, 0, 1)
            .arg("records", 50)
            .kafka("enable.auto.commit", true)
            .kafka("auto.commit.interval.ms", 3_600_000);
    String alone = "alone-" + orders;

    Map<Integer, Long> own = Map.of(0, 25L, 1, 25L);
    if (Tier.isFull()) {
      job.kafka("group.id", alone).start().awaitLine("Left: ");
      assertThat(broker.admin().committed(alone, orders.name())).isEqualTo(own);
    }
    RunningJob guarded = job.withAgent().start();
    guarded.awaitFinding("PARTITIONS_UNREAD", orders);
    guarded.await(
        "the agent's clients to close",
        () ->
            guarded.lines().stream()
                .anyMatch(line -> line.startsWith("Left: ") && !line.contains("rollcall")));

    assertThat(broker.admin().committed(workspace.group(), orders.name())).isEqualTo(own);
  }
}
