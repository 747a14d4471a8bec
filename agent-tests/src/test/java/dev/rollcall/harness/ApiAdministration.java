package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupListing;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;

/** Administration through Kafka's admin client. */
record ApiAdministration(String bootstrapServers) implements Administration {
  @Override
  public void createTopic(
      String topic, SortedMap<Integer, List<Integer>> replicas, Map<String, String> config) {
    ask(admin -> admin.createTopics(List.of(new NewTopic(topic, replicas).configs(config))).all());
  }

  @Override
  public void addPartitions(String topic, SortedMap<Integer, List<Integer>> replicas) {
    NewPartitions added =
        NewPartitions.increaseTo(replicas.lastKey() + 1, List.copyOf(replicas.values()));
    ask(admin -> admin.createPartitions(Map.of(topic, added)).all());
  }

  @Override
  public void configure(String topic, Map<String, String> config) {
    ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    List<AlterConfigOp> changes = new ArrayList<>();
    config.forEach(
        (name, value) ->
            changes.add(new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET)));
    ask(admin -> admin.incrementalAlterConfigs(Map.of(resource, changes)).all());
    Await.until(
        "the new settings of " + topic,
        () -> {
          Config now =
              ask(admin -> admin.describeConfigs(List.of(resource)).values().get(resource));
          return config.keySet().stream()
              .allMatch(name -> config.get(name).equals(now.get(name).value()));
        });
  }

  @Override
  public void deleteTopic(String topic) {
    ask(admin -> admin.deleteTopics(List.of(topic)).all());
  }

  @Override
  public void deleteRecords(String topic, int partition, long before, long end) {
    ask(
        admin ->
            admin
                .deleteRecords(
                    Map.of(
                        new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
                .all());
  }

  @Override
  public Set<String> topics() {
    return ask(admin -> admin.listTopics().names());
  }

  @Override
  public Set<String> groups() {
    return ask(admin -> admin.listConsumerGroups().all()).stream()
        .map(ConsumerGroupListing::groupId)
        .collect(Collectors.toSet());
  }

  @Override
  public Map<Integer, Long> committed(String group, String topic) {
    Map<Integer, Long> offsets = new TreeMap<>();
    ask(admin -> admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata())
        .forEach(
            (partition, commit) -> {
              if (partition.topic().equals(topic) && commit != null) {
                offsets.put(partition.partition(), commit.offset());
              }
            });
    return offsets;
  }

  private <T> T ask(Function<Admin, Future<T>> request) {
    try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrapServers))) {
      return unchecked(request.apply(admin)::get);
    }
  }
}
