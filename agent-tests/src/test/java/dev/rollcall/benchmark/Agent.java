package dev.rollcall.benchmark;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Ports;
import dev.rollcall.harness.Project;
import dev.rollcall.harness.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a measured JVM is started with. */
enum Agent {
  NONE("no agent"),
  ROLLCALL("Rollcall"),
  EMPTY("an empty agent"),
  JMX_EXPORTER("jmx_exporter"),
  OPEN_TELEMETRY("OpenTelemetry");

  final String title;

  Agent(String title) {
    this.title = title;
  }

  Path jar() {
    return switch (this) {
      case NONE, EMPTY -> throw new IllegalStateException(title + " has no jar to measure");
      case ROLLCALL -> Project.agentJar();
      case JMX_EXPORTER -> Artifacts.jar("io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1");
      case OPEN_TELEMETRY ->
          Artifacts.jar("io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0");
    };
  }

  Job attachTo(Job job, Workspace workspace) {
    return switch (this) {
      case NONE -> job;
      case EMPTY -> job.withTestAgent("measured.EmptyAgent");
      // A ledger of its own, or it would resume where the run before it ended.
      case ROLLCALL ->
          job.jvmOption("-javaagent:" + jar())
              .rollcall("ledger", workspace.nextLog("ledger") + ".d");
      case JMX_EXPORTER -> {
        Path rules =
            unchecked(
                () ->
                    Files.writeString(
                        workspace.file("exporter.yaml"), "rules:\n- pattern: \".*\"\n"));
        yield job.jvmOption("-javaagent:" + jar() + "=127.0.0.1:" + Ports.free() + ":" + rules);
      }
      case OPEN_TELEMETRY ->
          job.jvmOption("-javaagent:" + jar())
              .jvmOption("-Dotel.traces.exporter=none")
              .jvmOption("-Dotel.metrics.exporter=none")
              .jvmOption("-Dotel.logs.exporter=none");
    };
  }
}
