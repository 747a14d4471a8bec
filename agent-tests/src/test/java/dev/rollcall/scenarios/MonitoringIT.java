package dev.rollcall.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Browser;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Ports;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Tier;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Findings where people look: Prometheus, the report page and the Spark UI. */
class MonitoringIT extends Scenario {
  private static final String EXPORTER = "io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1";

  private final Broker broker = Brokers.shared(BrokerStack.KAFKA_2_8);

  @Test
  void jmxExporterScrapesTheGaugesWithTheDocumentedRule() throws IOException {
    Topic orders = grownTopic(broker, "orders");
    String manual = Files.readString(Project.ROOT.resolve("docs/monitoring.md"));
    int port = Ports.free();
    RunningJob job =
        consumer("billing", orders)
            .rollcall("mode", "report")
            .jvmOption(exporterOn(port, workspace))
            .start()
            .awaitRecords(50);
    String metrics = "http://127.0.0.1:" + port + "/metrics";
    job.await("the gauges", () -> fetch(metrics).contains("rollcall_backlog"));

    Map<String, Double> gauges = new HashMap<>();
    Pattern.compile("rollcall_(\\w+)\\{application=\"billing\",stream=\"[\\w-]+\"} (\\S+)")
        .matcher(fetch(metrics))
        .results()
        .forEach(gauge -> gauges.put(gauge.group(1), Double.valueOf(gauge.group(2))));
    assertThat(gauges)
        .containsEntry("partitions_known", 4.0)
        .containsEntry("partitions_read", 2.0)
        .containsEntry("partitions_added", 0.0)
        .containsEntry("partitions_unread", 2.0)
        .containsEntry("backlog", 50.0)
        .containsEntry("expired", 0.0)
        .containsEntry("skipped", 0.0)
        .containsEntry("repeated", 0.0)
        .containsEntry("fetch_size", 1_048_576.0)
        .containsEntry("fetch_limit", 1_048_588.0)
        .containsEntry("error_findings", 1.0)
        .containsKey("last_good_check_age_seconds");
    assertThat(Pattern.compile("rollcall_(\\w+)").matcher(manual).results().map(m -> m.group(1)))
        .as("the metrics that the manual names")
        .isSubsetOf(gauges.keySet());
  }

  @Test
  void twoJvmsShareAFindingsFileAndTheReportFollowsARepair() throws IOException {
    Path findings = Files.writeString(workspace.file("findings.jsonl"), "{\"version\":1,\"eve");
    Topic orders = grownTopic(broker, "orders");
    Topic clicks = broker.createTopic("clicks", 2).produce(25);
    Job billing = consumer("billing", orders).rollcall("findings", findings);
    List<RunningJob> both =
        List.of(
            consumer("<b>audit</b>", clicks).rollcall("findings", findings).start(),
            billing.rollcall("mode", "report").start());
    both.get(0).awaitFinding("STREAM_OK");
    both.get(1).awaitFinding("PARTITIONS_UNREAD");
    // A consumer's finding gets its partitions' rows a check later.
    both.get(1)
        .await(
            "the rows", () -> Files.readString(findings).contains("\"partitions\":{\"" + orders));
    both.get(0)
        .await("the verdict in the file", () -> Files.readString(findings).contains("STREAM_OK"));
    both.forEach(job -> job.awaitRecords(50).awaitIdle().stop());

    assertThat(report(findings, 1))
        .containsSubsequence("ERROR  billing  PARTITIONS_UNREAD", "OK  <b>audit</b>", "line 1 of");
    String page = workspace.file("rollcall-report.html").toUri().toString();
    assertThat(shown(page, "report.png"))
        .containsSubsequence("<h2>billing", "class=\"fix\"", "not read", "<h2>&lt;b&gt;audit");

    RunningJob repaired = billing.start().awaitRecords(50);
    repaired.await(
        "the repair's end in the file",
        () -> Files.readString(findings).matches("(?s).*CAUGHT_UP.*STREAM_OK.*"));
    repaired.stop();
    assertThat(report(findings, 0))
        .contains("REPAIRED  billing")
        .doesNotContain("PARTITIONS_UNREAD");
    assertThat(shown(page, "repaired.png").replaceFirst("(?s)No longer current.*", ""))
        .contains("badge REPAIRED")
        .doesNotContain("oldest unread record");
  }

  @FullTier
  @ParameterizedTest
  @CsvSource({"SPARK_1_6, KAFKA_0_8", "SPARK_3_5, KAFKA_2_8"})
  void batchPageOfTheSparkUiNamesTheFinding(Stack spark, BrokerStack kafka) throws IOException {
    Broker cluster = Brokers.shared(kafka);
    Topic orders = grownTopic(cluster, "orders");
    workspace.store(spark, cluster).seed(orders, 0, 1);
    int port = Ports.free();
    RunningJob job =
        workspace
            .directStream(spark, cluster)
            .topics(orders)
            .withAgent("mode=report")
            .conf("spark.ui.enabled", true)
            .conf("spark.ui.port", port)
            .start();
    job.awaitFinding("PARTITIONS_UNREAD");
    job.awaitRecords(50).awaitIdle();

    String streaming = "http://127.0.0.1:" + port + "/streaming/";
    String batch = first("batch/?\\?id=(\\d+)", fetch(streaming));

    assertThat(shown(streaming + "batch/?id=" + batch, "batch.png"))
        .containsPattern("Rollcall:.*PARTITIONS_UNREAD");
  }

  /** The JVM option that serves the gauges by the manual's rule. */
  static String exporterOn(int port, Workspace workspace) throws IOException {
    String manual = Files.readString(Project.ROOT.resolve("docs/monitoring.md"));
    Path rule =
        Files.writeString(workspace.file("exporter.yaml"), first("```yaml\n(.*?)```", manual));
    return "-javaagent:%s=127.0.0.1:%d:%s"
        .formatted(Artifacts.resolve(List.of(EXPORTER)).get(0), port, rule);
  }

  private Job consumer(String name, Topic topic) {
    return workspace
        .job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker)
        .assign(topic, 0, 1)
        .withAgent()
        .rollcall("discovery.interval", "500ms")
        .rollcall("job", name)
        .rollcall("topics", topic);
  }

  private String report(Path findings, int status) {
    return Rollcall.run(workspace, status, "report", findings);
  }

  /** The page as a browser has it, or in the short tier as it is served. */
  private String shown(String url, String picture) throws IOException {
    return Tier.isFull() ? Browser.open(workspace, url, picture) : fetch(url);
  }

  static String fetch(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  static String first(String regex, String text) {
    Matcher matcher = Pattern.compile(regex, Pattern.DOTALL).matcher(text);
    assertThat(matcher.find()).as("%s in %s", regex, text).isTrue();
    return matcher.group(1);
  }
}
