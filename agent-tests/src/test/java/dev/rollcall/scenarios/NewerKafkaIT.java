package dev.rollcall.scenarios;

import static dev.rollcall.harness.BrokerStack.KAFKA_2_8;
import static dev.rollcall.harness.BrokerStack.KAFKA_4_4;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.Broker;
import dev.rollcall.harness.BrokerStack;
import dev.rollcall.harness.Brokers;
import dev.rollcall.harness.FindingEvents;
import dev.rollcall.harness.FullTier;
import dev.rollcall.harness.Job;
import dev.rollcall.harness.LocalBroker;
import dev.rollcall.harness.Program;
import dev.rollcall.harness.Rollcall;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Stack;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only newer brokers have: zstd, share groups, and sizes that they tell. */
@FullTier
class NewerKafkaIT extends LifeScenario {
  @ParameterizedTest
  @EnumSource(names = {"KAFKA_2_8", "KAFKA_4_4"})
  void theAgentAndCheckReadTheTimesOfAZstdTopic(BrokerStack stack) throws IOException {
    Broker broker = Brokers.shared(stack);
    long before = System.currentTimeMillis();
    Topic orders = broker.createTopic("orders", 2, Map.of("compression.type", "zstd")).produce(5);
    long after = System.currentTimeMillis();
    FindingEvents findings = new FindingEvents(workspace.file("findings.jsonl"));

    RunningJob job =
        watched(workspace.job(Stack.CLIENT_3_9, Program.PLAIN_CONSUMER, broker).assign(orders, 0))
            .rollcall("mode", "report")
            .rollcall("topics", orders)
            .rollcall("findings", findings.file())
            .start();

    job.await(
        "the oldest record's time",
        () ->
            findings.standing("PARTITIONS_UNREAD").stream()
                .anyMatch(line -> line.number("oldestUnreadAt") >= 0));
    long oldest = findings.standing("PARTITIONS_UNREAD").get(0).number("oldestUnreadAt");
    assertThat(oldest).isBetween(before, after);
    assertReadsExactly(job, orders.records(0));
    Path offsets = Files.writeString(workspace.file("offsets.csv"), orders + ",0,5\n");
    assertThat(Rollcall.check(workspace, 1, broker, "--offsets", offsets, "--json"))
        .contains("\"oldestUnreadAt\":" + oldest);
  }

  @Test
  void aShareConsumerIsSaidNotToBeChecked() {
    Broker broker =
        workspace.privateBroker(
            KAFKA_4_4,
            Map.of(
                "share.coordinator.state.topic.replication.factor", "1",
                "share.coordinator.state.topic.min.isr", "1",
                "share.coordinator.state.topic.num.partitions", "1"));
    Topic orders = broker.createTopic("orders", 1);
    Job job =
        workspace.job(Stack.CLIENT_4_4, Program.testJob("ShareGroupJob"), broker).topics(orders);
    RunningJob alone = job.kafka("group.id", "alone").start();
    RunningJob guarded = job.withAgent().start();

    // A share group starts at the log's end, wherever that is when it is ready.
    var traffic = traffic(orders, 0);
    alone.awaitRecords(1);
    guarded.awaitRecords(1);
    traffic.close();
    orders.produce(5);

    for (RunningJob each : List.of(alone, guarded)) {
      assertReadsExactly(
          each, orders.recordsFrom(0, orders.records().indexOf(each.records().get(0))));
    }
    guarded.awaitFinding("NOT_CHECKED", "KafkaShareConsumer");
    assertThat(guarded.codes()).containsExactly("NOT_CHECKED");
  }

  /** No look-up fails in between, so only the client's own reconnect shows the restart. */
  @Test
  void aRestartedBrokersSizesAreReadAgain() throws Exception {
    LocalBroker broker = workspace.privateBroker(KAFKA_2_8, Map.of());
    String orders = broker.createTopic("orders", 1).name();
    List<Lookups> all = new ArrayList<>();
    for (String client : List.of("0.11.0.3", "2.0.0", "4.4.0")) {
      all.add(
          workspace.own(
              new Lookups(client, Map.of("bootstrap.servers", broker.bootstrapServers()))));
    }
    for (Lookups lookups : all) {
      assertThat(lookups.limits(orders, Map.of()).requestSize()).isEqualTo(104_857_600);
    }

    broker.stop();
    Files.writeString(
        broker.settingsFile(), "socket.request.max.bytes=500000\n", StandardOpenOption.APPEND);
    broker.start();

    for (Lookups lookups : all) {
      Await.until("the new size", () -> lookups.limits(orders, Map.of()).requestSize() == 500_000);
    }
  }
}
