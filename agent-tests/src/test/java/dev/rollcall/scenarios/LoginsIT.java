package dev.rollcall.scenarios;

import static dev.rollcall.harness.LoginKafka.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Child;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LoginKafka;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Kerberos, SCRAM, OAuth and a company's own login classes. */
@FullTier
class LoginsIT extends LifeScenario {
  private static final String JAAS = "sasl.jaas.config";
  private static final String MODULE = "com.example.jobs.login.BackwardsLoginModule";
  private static final String HANDLER = "com.example.jobs.login.VaultHandler";
  private static final String[] PARTS_OF_PASSWORD = {"Xq7", "hush", "HUSH"};

  private static Workspace shared;
  private static LoginKafka kafka;
  private static Topic checked;

  @BeforeAll
  static void startBroker() {
    shared = new Workspace("LoginsIT/broker");
    kafka = new LoginKafka(shared);
    checked = grownTopic(kafka.broker(), "checked");
  }

  @AfterAll
  static void stopBroker() {
    shared.close();
  }

  /** Client 0.10.0 takes a login only from a JAAS file, and has no admin client. */
  @ParameterizedTest
  @CsvSource({"GSSAPI, CLIENT_0_10", "GSSAPI, CLIENT_3_9", "SCRAM-SHA-512, SPARK_2_4"})
  void theAgentLogsInAsItsJobDoes(String mechanism, Stack stack) throws IOException {
    Topic orders = grownTopic(kafka.broker(), "orders");
    Map<String, String> settings = kafka.settings(mechanism);
    Job job =
        StaleJob.on(workspace, stack, kafka.broker(), orders).jvmOption(kafka.kdc().jvmOption());
    if (stack == Stack.CLIENT_0_10) {
      job = job.jvmOption(jaasFile(settings.remove(JAAS)));
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      job = job.kafka(setting.getKey(), setting.getValue());
    }

    RunningJob alone = job.run(50);
    assertThat(alone.records()).containsExactlyInAnyOrderElementsOf(orders.records(0, 1));
    RunningJob guarded = job.withAgent().startAndAwaitVerdict(50);

    assertReadsExactly(guarded, orders.records(2, 3));
    Outcome.of(guarded, orders).added();
    assertThat(guarded.codes()).doesNotContain("CHECK_FAILED", "LIMIT_UNKNOWN");
    assertThat(guarded.output()).doesNotContain(PARTS_OF_PASSWORD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GSSAPI", "SCRAM-SHA-512", "OAUTHBEARER"})
  void checkLogsIn(String mechanism) throws IOException {
    assertFindsTheUnread(check(kafka.settings(mechanism), jar()));
  }

  @Test
  void checkUsesALoginModuleFromItsOption() throws IOException {
    Map<String, String> settings = kafka.settings("PLAIN");
    String backwards = new StringBuilder(PASSWORD).reverse().toString();
    settings.put(JAAS, MODULE + " required username=reader backwards=\"" + backwards + "\";");

    assertFails(check(settings, jar()), "the class " + MODULE + " is not on the class path");
    assertFindsTheUnread(check(settings, jar(), "--class-path", plugIns()));
  }

  @Test
  void checkUsesAHandlerFromTheClassPath() throws IOException {
    Map<String, String> settings = kafka.settings("PLAIN");
    settings.put(JAAS, "org.apache.kafka.common.security.plain.PlainLoginModule required;");
    settings.put("sasl.client.callback.handler.class", HANDLER);
    settings.put("vault.password", PASSWORD);
    String both = Project.agentJar() + File.pathSeparator + plugIns();

    assertFails(check(settings, jar()), HANDLER + " is not on the class path; give its jar");
    assertFindsTheUnread(check(settings, List.of("-cp", both, "dev.rollcall.boot.Entry")));
  }

  @ParameterizedTest
  @CsvSource({"SCRAM-SHA-512, Authentication failed", "OAUTHBEARER, LoginException"})
  void checkKeepsAWrongPasswordToItself(String mechanism, String cause) throws IOException {
    Map<String, String> settings = kafka.settings(mechanism);
    settings.put(JAAS, settings.get(JAAS).replace(PASSWORD, "9" + PASSWORD));

    assertFails(check(settings, jar()), cause);
  }

  /** The JDK's parser quotes the word after the stray quote, and nobody else knows that file. */
  @ParameterizedTest
  @EnumSource(names = {"JAVA_8", "CURRENT"})
  void checkQuotesNothingOfABrokenJaasFile(Jdk jdk) throws IOException {
    Map<String, String> settings = kafka.settings("PLAIN");
    String file = jaasFile(settings.remove(JAAS).replace("7-Xq7", "7-\" a=* \"Xq7"));

    Child check = check(jdk, settings, List.of(file, "-jar", Project.agentJar().toString()));

    assertFails(check, "the JAAS login cannot be parsed at line 2 of its file");
  }

  private static void assertFindsTheUnread(Child check) {
    assertThat(check.awaitExit()).as(check::output).isEqualTo(1);
    assertThat(check.output())
        .contains("PARTITIONS_UNREAD", "50 records waiting")
        .doesNotContain("CHECK_FAILED", "LIMIT_UNKNOWN")
        .doesNotContain(PARTS_OF_PASSWORD);
  }

  private static void assertFails(Child check, String cause) {
    assertThat(check.awaitExit()).as(check::output).isEqualTo(2);
    assertThat(check.output()).contains(cause).doesNotContain(PARTS_OF_PASSWORD);
    assertThat(check.lines()).hasSize(1);
  }

  private static List<String> jar() {
    return List.of("-jar", Project.agentJar().toString());
  }

  private static String plugIns() {
    return Project.built("agent-tests/jobs/target/test-jobs.jar").toString();
  }

  /** Returns the JVM's option for it. */
  private String jaasFile(String login) throws IOException {
    Path file = Files.writeString(workspace.file("jaas.conf"), "KafkaClient {\n" + login + "\n};");
    return "-Djava.security.auth.login.config=" + file;
  }

  private Child check(Map<String, String> settings, List<String> launch, String... flags)
      throws IOException {
    return check(Jdk.JAVA_8, settings, launch, flags);
  }

  private Child check(Jdk jdk, Map<String, String> settings, List<String> launch, String... flags)
      throws IOException {
    Path config =
        Files.write(
            workspace.file("client.properties"),
            settings.entrySet().stream().map(Object::toString).toList());
    Path offsets = Files.writeString(workspace.file("offsets.txt"), checked + ",0:25,1:25");
    List<String> command = jdk.command("256m");
    command.addAll(List.of(kafka.kdc().jvmOption(), "-Duser.home=" + workspace.home()));
    command.addAll(launch);
    command.addAll(List.of("check", "--timeout=30s", "--client-version=3.9"));
    command.addAll(List.of("--command-config=" + config, "--offsets=" + offsets));
    command.addAll(List.of(flags));
    return workspace.start("check", command);
  }
}
