package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.SPARK_2_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Scenario;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs whose Kafka classes have other names or loaders than usual, or a second agent's advice. */
class ClassLoadingIT extends Scenario {
  private static final String OPEN_TELEMETRY =
      "io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0";
  private static final int TWO_MB = 2_000_000;

  private final Broker broker = Brokers.shared(KAFKA_2_8);
  private final Topic orders =
      grownTopic(broker, "orders")
          .configure("max.message.bytes", 5_000_000)
          .produceSized(1, TWO_MB, 3);

  @Cases(
      always = "CLIENT_0_10",
      full = {"SPARK_2_4_KAFKA_0_8", "SPARK_2_4"})
  void fatJarWithARelocatedClient(Stack stack) throws IOException {
    Job job = staleJob(stack).relocating("org.apache.kafka", "kafka");

    try (JarFile jar = new JarFile(job.jars().get(0).toFile())) {
      assertThat(
              jar.stream()
                  .map(JarEntry::getName)
                  .filter(name -> name.matches(".*/(Kafka|Simple)Consumer.class")))
          .isNotEmpty()
          .allMatch(name -> name.startsWith("kafkashaded/"));
    }

    assertRepaired(job.withAgent());
  }

  @FullTier
  @Test
  void userClassPathFirstOverThePlatformsOlderClient() {
    Path olderClient = Artifacts.jar("org.apache.kafka:kafka-clients:0.9.0.1");

    assertRepaired(
        staleJob(SPARK_2_4)
            .classPathFirst(olderClient)
            .conf("spark.driver.userClassPathFirst", true)
            .conf("spark.executor.userClassPathFirst", true)
            .withAgent());
  }

  @FullTier
  @ParameterizedTest(name = "{0}, {1} first")
  @CsvSource({"CLIENT_3_9, Rollcall", "CLIENT_3_9, OpenTelemetry", "SPARK_3_5, OpenTelemetry"})
  void besideOpenTelemetry(Stack stack, String first) throws IOException {
    Path loaded = workspace.file("loaded-classes.txt");
    Job job = staleJob(stack).jvmOption("-Xlog:class+load:file=" + loaded + "::filecount=0");
    for (String signal : List.of("traces", "metrics", "logs")) {
      job = job.jvmOption("-Dotel." + signal + ".exporter=none");
    }
    String other = "-javaagent:" + Artifacts.jar(OPEN_TELEMETRY);

    RunningJob guarded =
        assertRepaired(
            first.equals("Rollcall")
                ? job.withAgent().jvmOption(other)
                : job.jvmOption(other).withAgent());

    assertThat(Files.readAllLines(loaded).stream().filter(line -> line.contains("kafka")))
        .as("OpenTelemetry's advice on poll() ran too")
        .anyMatch(
            line ->
                line.matches(
                    ".* io\\.opentelemetry\\.\\S*\\.kafka\\S*\\.Tracing(List|Iterable|Iterator) .*"));
    assertThat(guarded.lines())
        .noneMatch(line -> line.matches("\\[otel.javaagent.* (WARN|ERROR) .*"));
  }

  private Job staleJob(Stack stack) {
    return StaleJob.on(workspace, stack, broker, orders);
  }

  private RunningJob assertRepaired(Job job) {
    RunningJob guarded = job.rollcall("fetch", "raise").startAndAwaitVerdict(101);
    Outcome.of(guarded, orders).readAll().added();
    assertThat(guarded.codes())
        .doesNotContain("CHECK_FAILED", "LIMIT_UNKNOWN", "FETCH_TOO_SMALL", "FETCH_BELOW_LIMIT");
    return guarded;
  }
}
