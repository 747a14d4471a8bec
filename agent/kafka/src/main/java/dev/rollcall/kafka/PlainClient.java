package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import lombok.RequiredArgsConstructor;

/** Asks as the Scala consumers of Kafka 0.8 do. Brokers from 0.8 to 3.9 understand that. */
@RequiredArgsConstructor
final class PlainClient implements Client {
  private static final int UNKNOWN_PARTITION = 3;
  private static final int NO_LEADER = 5;
  private static final int NOT_LEADER = 6;
  private static final int UNSUPPORTED_VERSION = 35;
  private static final Set<String> COMMITS_TOPIC = Collections.singleton("__consumer_offsets");

  private final Wire wire;
  private final ClientSettings settings;
  private final KafkaZooKeeper zooKeeper;
  private final BrokerVersions versions;
  private List<Address> seeds = Collections.emptyList();

  @Override
  public Map<String, TopicMetadata> describe(Set<String> topics, Deadline deadline)
      throws IOException {
    if (versions.speaks(Request.METADATA, MetadataQuery.NEVER_CREATES)) {
      return metadata(
          new MetadataQuery(MetadataQuery.NEVER_CREATES, topics), topics::contains, deadline);
    }
    if (!settings.brokers().isEmpty() || zooKeeper.isDeleting(topics)) {
      // An older broker creates a missing topic that is named, so ask for all.
      return metadata(new MetadataQuery(0, Collections.emptySet()), topics::contains, deadline);
    }
    Set<String> existing = zooKeeper.existing(topics);
    return existing.isEmpty()
        ? new HashMap<>()
        : metadata(new MetadataQuery(0, existing), existing::contains, deadline);
  }

  @Override
  public Set<String> topicNames(Deadline deadline) throws IOException {
    return metadata(new MetadataQuery(0, Collections.emptySet()), any -> true, deadline).keySet();
  }

  @Override
  public Map<Partition, Long> offsets(
      Map<Address, List<Partition>> byLeader, long end, Deadline deadline) throws IOException {
    versions.learn(new ArrayList<>(byLeader.keySet()), deadline);
    // Version 0 sees only local segments, so what is in tiered storage would look expired.
    int version = versions.speaks(Request.LIST_OFFSETS, 1) ? 1 : 0;
    Map<Partition, Long> offsets = new HashMap<>();
    for (Map.Entry<Address, List<Partition>> led : byLeader.entrySet()) {
      Request request = new Request(Request.LIST_OFFSETS, version).int32(Request.CONSUMER);
      request.partitions(
          led.getValue(),
          version == 0 ? any -> request.int64(end).int32(1) : any -> request.int64(end));
      offsets.putAll(
          wire.ask(led.getKey(), request, deadline, response -> readOffsets(response, version)));
    }
    return offsets;
  }

  @Override
  public Map<Partition, Long> commits(String group, Set<Partition> partitions, Deadline deadline)
      throws IOException {
    // To ask for a coordinator would create the topic of commits, if no group has used it yet.
    if (settings.commitsToKafka() && !describe(COMMITS_TOPIC, deadline).isEmpty()) {
      Map<Partition, Long> inKafka = commits(1, group, partitions, deadline);
      if (!inKafka.isEmpty()) {
        return inKafka;
      }
    }
    return commits(0, group, partitions, deadline);
  }

  /** Version 0 reads what the group keeps in ZooKeeper, version 1 what it keeps in Kafka. */
  private Map<Partition, Long> commits(
      int version, String group, Set<Partition> partitions, Deadline deadline) throws IOException {
    Request request = new Request(Request.OFFSET_FETCH, version).string(group);
    request.partitions(partitions, partition -> {});
    return wire.askAny(
        seeds(),
        deadline,
        (seed, share) -> {
          Address broker = version == 0 ? seed : coordinator(seed, group, share);
          return wire.ask(broker, request, share, PlainClient::readCommits);
        });
  }

  @Override
  public List<Address> seeds() throws IOException {
    if (seeds.isEmpty()) {
      seeds =
          settings.brokers().isEmpty() ? zooKeeper.brokers() : Address.parseAll(settings.brokers());
    }
    return seeds;
  }

  @Override
  public void close() {
    seeds = Collections.emptyList();
  }

  /** Whether a partition's error only means that its leader has moved or is not ready. */
  static boolean isBetweenLeaders(int error) {
    return error == UNKNOWN_PARTITION || error == NO_LEADER || error == NOT_LEADER;
  }

  static LookupException refusal(int error, Object about) {
    return new LookupException("the broker answered error " + error + " for " + about);
  }

  private Map<String, TopicMetadata> metadata(
      MetadataQuery query, Predicate<String> wanted, Deadline deadline) throws IOException {
    return wire.askAny(
        seeds(),
        deadline,
        (broker, share) ->
            wire.ask(broker, query.request(), share, response -> query.read(response, wanted)));
  }

  private Address coordinator(Address seed, String group, Deadline deadline) throws IOException {
    return wire.ask(
        seed,
        new Request(Request.FIND_COORDINATOR, 0).string(group),
        deadline,
        response -> {
          int error = response.int16();
          if (error != 0) {
            throw refusal(error, "the coordinator of group " + group);
          }
          response.int32(); // its id
          return new Address(response.string(), response.int32());
        });
  }

  private static Map<Partition, Long> readOffsets(Response response, int version)
      throws IOException {
    Map<Partition, Long> offsets = new HashMap<>();
    response.partitions(
        partition -> {
          int error = response.int16();
          if (error != 0 && !isBetweenLeaders(error)) {
            throw refusal(error, partition);
          }
          response.skip(version == 0 ? 0 : Long.BYTES); // the record's time
          for (int count = version == 0 ? response.int32() : 1; count > 0; count--) {
            offsets.putIfAbsent(partition, response.int64());
          }
        });
    offsets.values().removeIf(offset -> offset < 0);
    return offsets;
  }

  private static Map<Partition, Long> readCommits(Response response) throws IOException {
    Map<Partition, Long> commits = new HashMap<>();
    response.partitions(
        partition -> {
          long offset = response.int64();
          response.string(); // the committer's note
          int error = response.int16();
          // Old brokers say "unknown partition" where there is no commit. A cluster without
          // ZooKeeper refuses version 0, and has no commits there.
          if (error != 0 && error != UNKNOWN_PARTITION && error != UNSUPPORTED_VERSION) {
            throw refusal(error, "the commit of " + partition);
          }
          if (error == 0 && offset >= 0) {
            commits.put(partition, offset);
          }
        });
    return commits;
  }
}
