package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.provider.FileConfigProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Brokers and settings that the scenarios' own Kafka does not show. */
class OtherBrokersTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBrokerWithoutAClusterIdNeedNotBeOld(boolean describesConfigs) throws IOException {
    try (LookalikeBroker broker = new LookalikeBroker(describesConfigs)) {
      TopicLimits limits = limits(Map.of("bootstrap.servers", broker.address()));

      assertThat(limits.broker().isOld()).isFalse();
      assertThat(limits.limit()).isEqualTo(describesConfigs ? LookalikeBroker.LIMIT : 0);
    }
  }

  @ParameterizedTest
  @ValueSource(shorts = {0, 1})
  void aJobWithoutAnAdminClientLearnsEachLimitOrWhyNot(short oldestVersion) throws IOException {
    String denied = "TOPIC_AUTHORIZATION_FAILED";
    String missing = "UNKNOWN_TOPIC_OR_PARTITION";
    try (LookalikeBroker broker = new LookalikeBroker(true, oldestVersion);
        Cluster cluster =
            JobClient.scala(Map.of("metadata.broker.list", broker.address()))
                .connect(Settings.defaults())) {
      Map<String, TopicLimits> limits =
          cluster.limits(Set.of("orders", denied, missing), Settings.defaults());

      assertThat(limits.get("orders").limit()).isEqualTo(LookalikeBroker.LIMIT);
      assertThat(limits.get(denied).doubt()).contains("lacks the DESCRIBE_CONFIGS right");
      assertThat(limits.get(missing).doubt()).isEqualTo("the topic does not exist");
    }
  }

  @Test
  void aClusterWithoutZooKeeperHasNoCommitsThere() throws IOException {
    try (LookalikeBroker broker = new LookalikeBroker(true);
        Cluster cluster =
            JobClient.scala(Map.of("metadata.broker.list", broker.address()))
                .connect(Settings.defaults())) {
      assertThat(cluster.commits("billing", Set.of(new Partition("orders", 0)))).isEmpty();
    }
  }

  @Test
  void aVariableInTheBrokerListKeepsItsCase(@TempDir Path folder) throws IOException {
    try (LookalikeBroker broker = new LookalikeBroker(true)) {
      Path file = Files.writeString(folder.resolve("Kafka"), "BROKERS=" + broker.address());

      TopicLimits limits =
          limits(
              Map.of(
                  "bootstrap.servers",
                  "${file:" + file + ":BROKERS}",
                  "config.providers",
                  "file",
                  "config.providers.file.class",
                  FileConfigProvider.class.getName()));

      assertThat(limits.limit()).isEqualTo(LookalikeBroker.LIMIT);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"PLAINTEXT", "SASL_SSL"})
  void lookUpsDropIdleConnectionsAsTheJobDoes(String protocol) {
    Map<String, String> job =
        Map.of("security.protocol", protocol, "connections.max.idle.ms", "180000");

    assertThat(new ClientSettings(job, false).forJavaClient())
        .containsEntry("connections.max.idle.ms", "180000");
  }

  private static TopicLimits limits(Map<String, String> job) {
    try (Cluster cluster =
        JobClient.consumer(KafkaConsumer.class, job).connect(Settings.defaults())) {
      return cluster.limits(Set.of("orders"), Settings.defaults()).get("orders");
    }
  }
}
