package dev.rollcall.scenarios;

import static dev.rollcall.harness.SecuredKafka.SECRET;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Cases;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.SecuredKafka;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** SASL over TLS, with a user who may only read. */
class SecuredClusterIT extends LifeScenario {
  private static Workspace shared;
  private static SecuredKafka kafka;

  @BeforeAll
  static void startBroker() {
    shared = new Workspace("SecuredClusterIT/broker");
    kafka = new SecuredKafka(shared);
  }

  @AfterAll
  static void stopBroker() {
    shared.close();
  }

  /** Client 0.10.0 has no admin client, so the bundled one has to use the job's JAAS file. */
  @Cases(
      always = {"CLIENT_0_10", "CLIENT_4_4"},
      full = "SPARK_2_4")
  void addsPartitionsAndNamesTheMissingRight(Stack stack) throws IOException {
    Topic orders = readableTopic("orders");
    Topic described = readableTopic("described").configure("max.message.bytes", 5_000_000);
    kafka.allow(DESCRIBE_CONFIGS, described);
    Path findings = workspace.file("findings.jsonl");

    RunningJob job =
        kafka
            .loggedIn(StaleJob.on(workspace, stack, kafka.broker(), orders, described))
            .withAgent()
            .rollcall("findings", findings)
            .start();
    job.awaitFinding("LIMIT_UNKNOWN", orders, "DESCRIBE_CONFIGS");
    job.awaitFinding(
        stack == Stack.CLIENT_0_10 ? "FETCH_TOO_SMALL" : "FETCH_BELOW_LIMIT",
        described,
        "5,000,000");
    job.awaitRecords(200).awaitFinding("PARTITIONS_ADDED", orders);
    job.await("the findings file", new FindingEvents(findings)::everyStreamIsChecked);
    defaultLedger().awaitLine(orders, "added=2:25,25");
    job.awaitIdle().stop();

    Outcome.of(job, orders).readAll().added();
    assertThat(job.codes()).doesNotContain("CHECK_FAILED");
    assertThat(job.output()).doesNotContain(SECRET);
    assertThat(findings).content().contains("LIMIT_UNKNOWN").doesNotContain(SECRET);
    assertThat(namesAndContents(defaultLedger().root()))
        .contains(orders.name())
        .doesNotContain(SECRET);
  }

  @Test
  void checkLogsInAndNamesTheMissingRight() throws IOException {
    Topic orders = readableTopic("orders");
    for (Child check :
        List.of(check(orders, kafka.settings()), check(orders, kafka.settings(), "--json"))) {
      assertThat(check.awaitExit()).as(check.output()).isEqualTo(1);
      assertThat(check.output())
          .contains("PARTITIONS_UNREAD", "LIMIT_UNKNOWN", "DESCRIBE_CONFIGS")
          .doesNotContain(SECRET);
    }
  }

  /** Kafka's JAAS parser quotes the word that it stumbles on, which here is a password. */
  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "wrong password, sasl.jaas.config, login-, wrong-, Authentication failed",
    "missing equals sign, sasl.jaas.config, 'password=\"', 'password=x \"', JAAS",
    "wrong store password, ssl.keystore.password, store-, wrong-, Password verification failed"
  })
  void checkKeepsTheSecretOfABadLogin(
      String mistake, String setting, String right, String wrong, String cause) throws IOException {
    Map<String, String> settings = kafka.settings();
    settings.put(setting, settings.get(setting).replace(right, wrong));

    Child check = check(readableTopic("orders"), settings);

    assertThat(check.awaitExit()).as(mistake).isEqualTo(2);
    assertThat(check.output()).contains(cause).doesNotContain(SECRET, "\tat ");
  }

  private static Topic readableTopic(String prefix) {
    Topic topic = grownTopic(kafka.broker(), prefix);
    kafka.allow(READ, topic);
    return topic;
  }

  private Child check(Topic topic, Map<String, String> settings, String... flags)
      throws IOException {
    Path folder = Files.createTempDirectory(workspace.home(), "check");
    Path config =
        Files.write(
            folder.resolve("client.properties"),
            settings.entrySet().stream().map(Object::toString).toList());
    Path offsets = Files.writeString(folder.resolve("offsets.txt"), "0:25,1:25");
    List<String> command = new ArrayList<>(List.of("--topic", topic.name()));
    command.addAll(List.of("--bootstrap-server", settings.get("bootstrap.servers")));
    command.addAll(List.of("--command-config", config.toString(), "--offsets", offsets.toString()));
    command.addAll(List.of("--consumer-config", config.toString(), "--client-version", "2.8"));
    command.addAll(List.of(flags));
    return Rollcall.startCheck(workspace, command.toArray());
  }

  private static String namesAndContents(Path folder) throws IOException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(file).append('\n').append(Files.readString(file));
      }
    }
    return all.toString();
  }
}
