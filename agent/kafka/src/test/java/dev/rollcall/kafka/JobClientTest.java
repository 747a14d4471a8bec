package dev.rollcall.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.boot.settings.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.config.types.Password;
import org.junit.jupiter.api.Test;

class JobClientTest {
  @Test
  void aClusterHasOneNameHoweverItIsWritten() {
    for (Object list :
        List.of(
            "b:1,a:2", " A:2 , b:1,", List.of("PLAINTEXT://a:2", "b:1", "b:1"), "a:2,A:2,b:1")) {
      assertThat(client(Map.of("bootstrap.servers", list)).clusterName()).isEqualTo("a:2,b:1");
    }
    assertThat(JobClient.scala(Map.of("zookeeper.connect", "Z2:1, z1:1/Kafka/")).clusterName())
        .isEqualTo("z1:1,z2:1/Kafka");
  }

  @Test
  void eachClientUsesTheBrokerListThatItHonours() {
    Map<String, String> both =
        Map.of("metadata.broker.list", "old:1", "bootstrap.servers", "new:1");
    assertThat(JobClient.scala(both).clusterName()).isEqualTo("old:1");
    assertThat(client(both).clusterName()).isEqualTo("new:1");
  }

  @Test
  void sharesAcrossGroupsButNotAcrossLogins() {
    Object key = secured("ssl.key.password", "hunter2", "one").sharingKey();
    assertThat(secured("ssl.key.password", new Password("hunter2"), "two").sharingKey())
        .isEqualTo(key)
        .hasSameHashCodeAs(key);
    assertThat(secured("ssl.key.password", "other", "one").sharingKey()).isNotEqualTo(key);
    assertThat(key.toString()).doesNotContain("hunter2");
  }

  @Test
  void aLoginThatCannotBeParsedIsNotQuoted() {
    String jaas =
        "org.apache.kafka.common.security.plain.PlainLoginModule required username=u password=correct horse;";
    try (Cluster cluster = secured("sasl.jaas.config", jaas, "one").connect(Settings.defaults())) {
      assertThatThrownBy(() -> cluster.topics(Set.of("orders")))
          .isInstanceOf(IOException.class)
          .hasNoCause()
          .hasMessageContaining("JAAS login cannot be parsed")
          .hasMessageNotContaining("horse");
      assertThat(cluster.limits(Set.of("orders"), Settings.defaults()).get("orders").doubt())
          .contains("JAAS login cannot be parsed")
          .doesNotContain("horse");
    }
  }

  @Test
  void settingsThatNameNoUsableBrokerSaySo() {
    Map.of(
            Map.of(),
            "neither a broker nor a ZooKeeper",
            Map.of("metadata.broker.list", "no-port"),
            "is not host:port")
        .forEach(
            (given, clause) -> {
              Map<String, Object> settings = new HashMap<>();
              given.forEach((name, value) -> settings.put(name.toString(), value));
              assertThatThrownBy(
                      () ->
                          JobClient.scala(settings)
                              .connect(Settings.defaults())
                              .topics(Set.of("orders")))
                  .hasMessageContaining(clause);
            });
  }

  private static JobClient secured(String secretName, Object secret, String group) {
    return client(
        Map.of(
            "bootstrap.servers",
            "127.0.0.1:0",
            "security.protocol",
            "SASL_PLAINTEXT",
            "sasl.mechanism",
            "PLAIN",
            "group.id",
            group,
            "client.id",
            group,
            "max.partition.fetch.bytes",
            group.hashCode(),
            secretName,
            secret));
  }

  private static JobClient client(Map<String, ?> settings) {
    return JobClient.consumer(KafkaConsumer.class, settings);
  }
}
