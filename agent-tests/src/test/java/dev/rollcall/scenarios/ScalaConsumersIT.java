package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.Stack.CLIENT_0_10;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.Cases;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job's own {@code SimpleConsumer} and high-level consumers stop at a large record. */
class ScalaConsumersIT extends LifeScenario {

  @Cases(
      always = "kafka_2.11:0.8.2.1, KAFKA_0_8",
      full = {"kafka_2.10:0.8.1.1, KAFKA_0_8", "kafka_2.11:1.1.1, KAFKA_2_8"})
  void theSizeIsCheckedAndNothingChanged(String kafka, BrokerStack brokers) {
    Broker broker = Brokers.shared(brokers);
    Topic simple = withALargeRecord(broker, "simple");
    Topic highLevel = withALargeRecord(broker, "high-level");
    Topic filtered = withALargeRecord(broker, "filtered");
    Job job =
        job(kafka, broker)
            .arg("simple", simple)
            .arg("highLevel", highLevel)
            .arg("filtered", filtered);

    Path findings = workspace.file("findings.jsonl");
    Optional<RunningJob> alone =
        job.kafka("group.id", workspace.group() + "-alone").startAsControl();
    RunningJob guarded =
        watched(job)
            .rollcall("zookeeper", broker.zooKeeper().address())
            .rollcall("fetch", "raise")
            .rollcall("findings", findings)
            .start();

    // From 0.10.1, the Scala consumers too get a record of any size.
    boolean stops = brokers == KAFKA_0_8;
    String code = stops ? "FETCH_TOO_SMALL" : "FETCH_BELOW_LIMIT";
    guarded.awaitFinding(code, simple, "fetchSize is 100,000", "fetch requests");
    for (Topic topic : List.of(highLevel, filtered)) {
      guarded.awaitFinding(code, topic, "fetch.message.max.bytes=5000000");
    }
    if (stops) {
      alone.ifPresent(control -> control.awaitLine("MessageSizeTooLargeException"));
    }
    List<String> readable = all(simple.records(), highLevel.records(), filtered.records());
    readable.removeIf(record -> stops && !record.endsWith("/0/0"));
    withControl(guarded, alone).forEach(run -> assertReadsExactly(run, readable));
    List.of(simple, highLevel, filtered).forEach(topic -> awaitState(guarded, findings, topic));
    assertThat(Rollcall.run(workspace, stops ? 1 : 0, "plan", findings, "--limit", "9m"))
        .contains(stops ? "stops" : "safe");
    // Neither each new SimpleConsumer nor those inside the high-level ones are readers.
    assertThat(guarded.findings("NOT_CHECKED")).singleElement().asString().contains("Simple");
    assertThat(guarded.findings(code)).hasSize(3);
    assertThat(guarded.codes()).doesNotContain("FETCH_RAISED", "CHECK_FAILED");
  }

  private static Topic withALargeRecord(Broker broker, String name) {
    return broker
        .createTopic(name, 1, Map.of("max.message.bytes", "5000000"))
        .produce(1)
        .produceSized(1, 2_000_000)
        .produce(1);
  }

  private Job job(String kafka, Broker broker) {
    Job job =
        workspace
            .job(CLIENT_0_10, Program.testJob("ScalaConsumersJob"), broker)
            .arg("broker", broker.bootstrapServers())
            .kafka("zookeeper.connect", broker.zooKeeper().address())
            .kafka("zookeeper.session.timeout.ms", 60_000)
            .kafka("zookeeper.connection.timeout.ms", 60_000)
            .kafka("auto.offset.reset", "smallest");
    for (Path jar : Artifacts.resolve(List.of("org.apache.kafka:" + kafka, "log4j:log4j:1.2.17"))) {
      job = jar.getFileName().toString().startsWith("slf4j") ? job : job.classPathFirst(jar);
    }
    return job;
  }
}
