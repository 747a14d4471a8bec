package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_0_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.Stack.CLIENT_3_9;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Broker;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvent;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

/** Ages, expiry and lost windows, against the timestamps that the producer gave its records. */
class TimeIT extends LifeScenario {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  @Test
  void theAgentCheckAndThePageTellWhenUnreadRecordsWillGoAndWhatWent() throws IOException {
    Broker broker = Brokers.shared(KAFKA_2_8);
    Topic orders = broker.createTopic("orders", 2, Map.of("retention.ms", "" + 10 * HOUR));
    long oldest = System.currentTimeMillis() - 6 * HOUR;
    try (var producer =
        new KafkaProducer<>(
            Map.of("bootstrap.servers", broker.bootstrapServers()),
            new StringSerializer(),
            new StringSerializer())) {
      for (int hour = 0; hour < 6; hour++) {
        producer.send(new ProducerRecord<>(orders.name(), 1, oldest + hour * HOUR, "key", "value"));
        if (hour == 1) {
          producer.flush();
        }
      }
    }
    FindingEvents findings = new FindingEvents(workspace.file("findings.jsonl"));

    RunningJob job =
        watched(workspace.job(CLIENT_3_9, Program.PLAIN_CONSUMER, broker).assign(orders, 0))
            .rollcall("mode", "report")
            .rollcall("topics", orders)
            .rollcall("findings", findings.file())
            .start();

    job.awaitFinding("EXPIRY_NEAR", orders);
    job.await("its line", () -> findings.codes(orders).contains("EXPIRY_NEAR"));
    // The ERROR does not wait for the topic's retention, so its first line may lack the expiry.
    job.await(
        "the expiry",
        () ->
            findings.standing("PARTITIONS_UNREAD").stream()
                .anyMatch(line -> line.number("expiresAt") >= 0));
    FindingEvent unread = findings.standing("PARTITIONS_UNREAD").get(0);
    assertThat(unread.number("oldestUnreadAt")).isEqualTo(oldest);
    assertThat(unread.number("expiresAt")).isEqualTo(oldest + 10 * HOUR);
    assertThat(check(broker, orders))
        .contains("6 hours old", "delete it in 3 hours", "WARN EXPIRY_NEAR");

    orders.deleteRecordsBefore(1, 2);
    job.await(
        "the lost window",
        () ->
            Files.readString(findings.file())
                .contains("\"lostFrom\":" + oldest + ",\"lostUntil\":" + (oldest + 2 * HOUR)));
    job.await(
        "the new age",
        () ->
            Files.readString(findings.file())
                .contains("\"oldestUnreadAt\":" + (oldest + 2 * HOUR)));
    Rollcall.run(workspace, 1, "report", findings.file());
    assertThat(workspace.file("rollcall-report.html"))
        .content()
        .contains("4 unread, 2 expired", "4 hours old", "What expired was written between");
  }

  @Test
  void recordsWithoutTimestampsAreSaidToHaveNone() throws IOException {
    Broker broker = Brokers.shared(KAFKA_0_8);
    assertThat(check(broker, broker.createTopic("orders", 2).produce(5, 1)))
        .contains("no timestamps")
        .doesNotContain(" old");
  }

  private String check(Broker broker, Topic topic) throws IOException {
    Path offsets = Files.writeString(workspace.file("offsets.csv"), topic + ",0,0\n");
    return Rollcall.check(workspace, 1, broker, "--offsets", offsets);
  }
}
