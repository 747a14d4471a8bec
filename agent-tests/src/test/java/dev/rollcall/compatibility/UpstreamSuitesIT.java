package dev.rollcall.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Child;
import dev.rollcall.harness.Jdk;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Kafka's and Spark's own tests, from their published jars, end as they do without the agent. */
@Tag("compatibility")
class UpstreamSuitesIT extends Scenario {
  private static final String KAFKA_SUITE = "kafka.api.PlaintextConsumerTest";
  private static final String SPARK_SUITE =
      "org.apache.spark.streaming.kafka010.DirectKafkaStreamSuite";
  private static final int KAFKA_SHARDS = 6;

  /** Parts of test names. The empty one is in every name. */
  private static final List<String> ONLY =
      List.of(System.getProperty("suites.only", "").split(","));

  private static final List<String> KAFKA =
      List.of(
          "org.apache.kafka:kafka_2.13:2.8.2:test",
          "org.apache.kafka:kafka_2.13:2.8.2",
          "org.apache.kafka:kafka-clients:2.8.2:test",
          "org.bouncycastle:bcpkix-jdk15on:1.66",
          "org.slf4j:slf4j-api:1.7.36",
          "org.slf4j:slf4j-simple:1.7.36",
          "org.junit.platform:junit-platform-console-standalone:1.13.4");
  private static final List<String> SPARK =
      List.of(
          "org.apache.spark:spark-core_2.11:2.4.8",
          "org.apache.spark:spark-core_2.11:2.4.8:tests",
          "org.apache.spark:spark-streaming_2.11:2.4.8",
          "org.apache.spark:spark-streaming-kafka-0-10_2.11:2.4.8",
          "org.apache.spark:spark-streaming-kafka-0-10_2.11:2.4.8:tests",
          "org.apache.kafka:kafka_2.11:2.0.0",
          "org.scalatest:scalatest_2.11:3.0.3");

  /** Its jars, and the main class and arguments that run some tests and report to a folder. */
  private record Suite(
      List<String> jars, BiFunction<Collection<String>, Path, List<String>> main) {}

  /** Its tests mostly wait, so several JVMs share them. */
  static Stream<List<String>> kafkaShards() throws IOException {
    try (ClassFiles classes = new ClassFiles(Artifacts.resolve(KAFKA))) {
      List<String> tests =
          classes.lineage(KAFKA_SUITE.replace('.', '/')).stream()
              .flatMap(type -> type.methods.stream())
              .filter(method -> method.visibleAnnotations != null)
              .filter(
                  method ->
                      method.visibleAnnotations.stream()
                          .anyMatch(mark -> mark.desc.endsWith("/Test;")))
              .map(method -> method.name)
              .filter(name -> ONLY.stream().anyMatch(name::contains))
              .distinct()
              .toList();
      return IntStream.range(0, KAFKA_SHARDS)
          .mapToObj(
              shard ->
                  tests.stream()
                      .filter(test -> tests.indexOf(test) % KAFKA_SHARDS == shard)
                      .toList());
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("kafkaShards")
  void kafka(List<String> tests) throws Exception {
    assumeFalse(tests.isEmpty(), "suites.only leaves this shard no test");
    compare(new Suite(KAFKA, UpstreamSuitesIT::junit), tests);
  }

  @Test
  void spark() throws Exception {
    compare(new Suite(SPARK, UpstreamSuitesIT::scalaTest), ONLY);
  }

  private void compare(Suite suite, List<String> tests) throws Exception {
    Path findings = workspace.file("findings.jsonl");
    String agent = "-javaagent:" + Project.agentJar() + "=findings=" + findings;
    Map<String, String> guarded = run(suite, tests, "guarded", agent);
    assumeFalse(guarded.isEmpty() && !ONLY.contains(""), "suites.only names none of its tests");
    assertThat(guarded).containsValue("passed");
    assertThat(findings).as("signs that the agent watched").isNotEmptyFile();

    if (Boolean.getBoolean("suites.quick") && !guarded.containsValue("failed")) {
      return;
    }
    assertThat(guarded).isEqualTo(run(suite, tests, "alone"));
  }

  private Map<String, String> run(Suite suite, List<String> tests, String name, String... options)
      throws Exception {
    Path reports = Files.createDirectories(workspace.file(name + "-reports"));
    List<String> command = Jdk.JAVA_8.command("1g");
    command.addAll(List.of(options));
    command.addAll(
        List.of(
            "-Xss64m",
            "-Duser.home=" + workspace.home(),
            "-Djava.io.tmpdir=" + Files.createDirectories(workspace.file("tmp")),
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dspark.ui.enabled=false",
            "-Dspark.driver.host=127.0.0.1",
            "-cp",
            Artifacts.classPath(Artifacts.resolve(suite.jars))));
    command.addAll(suite.main.apply(tests, reports));
    Child runner = workspace.start(name, command);
    int status = runner.awaitExit(Duration.ofMinutes(30));
    Map<String, String> outcomes = outcomes(reports);
    if (status != 0 && !outcomes.containsValue("failed")) {
      throw runner.failure("The suite broke off");
    }
    outcomes.forEach((test, outcome) -> System.out.println(name + " " + outcome + " " + test));
    return outcomes;
  }

  private static List<String> junit(Collection<String> tests, Path reports) {
    List<String> main =
        new ArrayList<>(List.of("org.junit.platform.console.ConsoleLauncher", "execute"));
    main.addAll(List.of("--include-engine=junit-jupiter", "--reports-dir=" + reports));
    tests.forEach(test -> main.add("--select-method=" + KAFKA_SUITE + "#" + test));
    return main;
  }

  private static List<String> scalaTest(Collection<String> tests, Path reports) {
    List<String> main = new ArrayList<>(List.of("org.scalatest.tools.Runner", "-oW"));
    main.addAll(List.of("-u", reports.toString(), "-s", SPARK_SUITE));
    tests.stream()
        .filter(test -> !test.isEmpty())
        .forEach(test -> main.addAll(List.of("-z", test)));
    return main;
  }

  /** Both runners write JUnit's XML. */
  private static Map<String, String> outcomes(Path reports) throws Exception {
    Map<String, String> outcomes = new TreeMap<>();
    try (Stream<Path> files = Files.list(reports)) {
      for (Path file : files.toList()) {
        NodeList tests =
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(file.toFile())
                .getElementsByTagName("testcase");
        for (int i = 0; i < tests.getLength(); i++) {
          Element test = (Element) tests.item(i);
          boolean failed = has(test, "failure") || has(test, "error");
          outcomes.put(
              test.getAttribute("name"),
              failed ? "failed" : has(test, "skipped") ? "skipped" : "passed");
        }
      }
    }
    return outcomes;
  }

  private static boolean has(Element test, String child) {
    return test.getElementsByTagName(child).getLength() > 0;
  }
}
