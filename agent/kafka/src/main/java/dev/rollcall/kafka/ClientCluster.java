package dev.rollcall.kafka;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Answers look-ups through the client that fits the job, and starts afresh after any failure. */
final class ClientCluster implements Cluster {
  /** A late answer is still used, so a look-up gets longer than a start waits for it. */
  private static final long MIN_TIMEOUT_MILLIS = 10_000;

  /** Times are optional, and a job may be waiting for the rest of the answer. */
  private static final long PATIENCE_FOR_TIMES_MILLIS = 2_000;

  private final long timeoutMillis;
  private final boolean plaintext;
  private final Failures failures;
  private final Wire wire = new Wire();
  private final KafkaZooKeeper zooKeeper;
  private final Admin admin;
  private final Client client;
  private final PlainClient plain;
  private final BrokerConfigs configs;
  private final boolean hasAdmin;
  private final boolean consumerNamesTopics;
  private final BrokerVersions versions;
  private final LimitSources limits;
  private final LogSampler sampler;
  private final Set<String> replicated = new HashSet<>();

  /** The last answer for each topic. One that was absent has no partitions. */
  private final Map<String, TopicMetadata> described = new HashMap<>();

  ClientCluster(@Nullable KafkaClasses classes, ClientSettings connection, Settings settings) {
    timeoutMillis = Math.max(settings.timeoutMillis(), MIN_TIMEOUT_MILLIS);
    plaintext = !connection.isSecured();
    failures = new Failures(connection);
    zooKeeper = new KafkaZooKeeper(connection.zooKeeper(), settings);
    versions = new BrokerVersions(wire);
    hasAdmin = classes != null && classes.hasAdmin();
    admin = new Admin(hasAdmin ? classes : null, connection, timeoutMillis);
    plain = new PlainClient(wire, connection, zooKeeper, versions);
    consumerNamesTopics = classes != null && classes.consumerHas("beginningOffsets");
    client =
        classes == null
            ? plain
            : new ConsumerClient(classes, connection, hasAdmin ? admin : null, timeoutMillis);
    BrokerConfigs.Access access;
    if (classes == null || (plaintext && !hasAdmin)) {
      access = BrokerConfigs.Access.PLAIN;
    } else {
      access = classes.knowsApiVersions() ? BrokerConfigs.Access.ADMIN : BrokerConfigs.Access.NONE;
    }
    configs =
        new BrokerConfigs(
            access, admin, new PlainConfigs(wire, client, versions), client, versions, failures);
    limits = new LimitSources(configs, zooKeeper);
    sampler = new LogSampler(classes, connection, client, wire, versions, limits);
  }

  @Override
  public Map<String, TopicLayout> topics(Set<String> names) throws IOException {
    Map<String, TopicLayout> layouts = new HashMap<>();
    Map<String, TopicMetadata> views = ask(deadline -> describe(names, deadline));
    Map<String, String> ids = ask(deadline -> idsThatTheClientLacks(views, deadline));
    views.forEach(
        (name, view) ->
            layouts.put(name, new TopicLayout(view.count(), ids.getOrDefault(name, view.id()))));
    return layouts;
  }

  @Override
  public Set<String> topicNames() throws IOException {
    return ask(client::topicNames);
  }

  @Override
  public Map<Partition, Bounds> bounds(Set<Partition> partitions) throws IOException {
    return ask(
        deadline -> {
          Map<Partition, Bounds> bounds = new HashMap<>();
          // Where describing lists the whole cluster, the leaders are asked without a consumer.
          Client asked = plaintext && (!hasAdmin || configs.cannotDescribe()) ? plain : client;
          if (asked != plain && consumerNamesTopics) {
            // This consumer looks the topics up by name, which could create a deleted one again.
            partitions.forEach(partition -> described.remove(partition.topic()));
          }
          Map<Address, List<Partition>> led = byLeader(partitions, deadline);
          if (!led.isEmpty()) {
            // In this order no start can lie beyond its end.
            Map<Partition, Long> starts = asked.offsets(led, Client.START, deadline);
            for (Map.Entry<Partition, Long> end :
                asked.offsets(led, Client.END, deadline).entrySet()) {
              Long start = starts.get(end.getKey());
              if (start != null) {
                bounds.put(end.getKey(), new Bounds(start, end.getValue()));
              }
            }
          }
          return bounds;
        });
  }

  @Override
  public Map<Partition, Long> commits(String group, Set<Partition> partitions) throws IOException {
    return partitions.isEmpty()
        ? new HashMap<>()
        : ask(deadline -> client.commits(group, partitions, deadline));
  }

  @Override
  public Map<String, TopicLimits> limits(Set<String> topics, Settings settings) {
    return limits.read(topics, replicated, settings, new Deadline(timeoutMillis));
  }

  @Override
  public List<LargeRecord> largeRecords(Map<Partition, Long> from, long fetchSize, long scanMillis)
      throws IOException {
    if (!plaintext || from.isEmpty()) {
      return new ArrayList<>();
    }
    return ask(
        deadline -> {
          Map<Address, List<Partition>> led = byLeader(from.keySet(), deadline);
          versions.learn(client, deadline);
          if (!versions.servesOldFetches()) {
            return new ArrayList<>();
          }
          RecordScan scan = new RecordScan(new HeaderFetch(wire, versions), from, fetchSize);
          return scan.run(led, scanMillis, new Deadline(deadline.millisLeft() + scanMillis));
        });
  }

  @Override
  public Map<Partition, LogSample> sample(Map<Partition, Long> from, boolean committedOnly)
      throws IOException {
    Map<Partition, Bounds> bounds = freshBounds(from.keySet());
    return bounds.isEmpty()
        ? new HashMap<>()
        : ask(
            deadline ->
                sampler.sample(
                    from, bounds, byLeader(bounds.keySet(), deadline), committedOnly, deadline));
  }

  @Override
  public Map<Partition, LogSample> firstRecords(
      Map<Partition, Long> from, Map<Partition, Bounds> bounds) throws IOException {
    Deadline soon = new Deadline(PATIENCE_FOR_TIMES_MILLIS);
    return from.isEmpty()
        ? new HashMap<>()
        : ask(later -> sampler.firstRecords(from, bounds, byLeader(from.keySet(), soon), soon));
  }

  @Override
  public OptionalLong newestTimeBefore(Map<Partition, Long> offsets) throws IOException {
    Map<Partition, Bounds> bounds = freshBounds(offsets.keySet());
    return ask(
        deadline ->
            sampler.timestamps(bounds, deadline).before(offsets).values().stream()
                .mapToLong(time -> time)
                .max());
  }

  @Override
  public Map<Partition, Long> offsetsAt(Set<Partition> partitions, long time) throws IOException {
    Map<Partition, Bounds> bounds = freshBounds(partitions);
    return ask(deadline -> sampler.timestamps(bounds, deadline).offsetsAt(time));
  }

  @Override
  public void close() {
    disconnect();
    zooKeeper.close();
  }

  /** Whether the brokers are older than 0.10. Only for a plaintext listener. */
  boolean predatesJavaClients() throws IOException {
    return ask(
        deadline -> {
          versions.learn(client, deadline);
          return versions.predatesJavaClients();
        });
  }

  /** A consumer may come to name these topics, which could create a deleted one again. */
  private Map<Partition, Bounds> freshBounds(Set<Partition> partitions) throws IOException {
    partitions.forEach(partition -> described.remove(partition.topic()));
    return bounds(partitions);
  }

  private Map<String, TopicMetadata> describe(Set<String> names, Deadline deadline)
      throws IOException {
    Map<String, TopicMetadata> views =
        names.isEmpty() ? new HashMap<>() : client.describe(names, deadline);
    names.forEach(name -> described.put(name, views.getOrDefault(name, new TopicMetadata(null))));
    replicated.removeAll(names);
    views.forEach(
        (name, view) -> {
          if (view.isReplicated()) {
            replicated.add(name);
          }
        });
    return views;
  }

  /** By the last answer. A leader that is asked for offsets or records creates no topic. */
  private Map<Address, List<Partition>> byLeader(Set<Partition> partitions, Deadline deadline)
      throws IOException {
    Set<String> unknown = partitions.stream().map(Partition::topic).collect(Collectors.toSet());
    unknown.removeAll(described.keySet());
    describe(unknown, deadline);
    Map<Address, List<Partition>> led = new HashMap<>();
    for (Partition partition : partitions) {
      TopicMetadata view = described.get(partition.topic());
      Address leader = view == null ? null : view.leader(partition.number());
      if (leader != null) {
        led.computeIfAbsent(leader, any -> new ArrayList<>()).add(partition);
      }
    }
    return led;
  }

  private <T> T ask(LookupRequest<T> request) throws IOException {
    try {
      return request.ask(new Deadline(timeoutMillis));
    } catch (IOException | RuntimeException | LinkageError failure) {
      disconnect();
      throw new LookupException(failures.clause(failure));
    }
  }

  private void disconnect() {
    described.clear();
    client.close();
    admin.close();
    wire.close();
  }

  private interface LookupRequest<T> {
    T ask(Deadline deadline) throws IOException;
  }

  private Map<String, String> idsThatTheClientLacks(
      Map<String, TopicMetadata> views, Deadline deadline) throws IOException {
    if (!plaintext || views.values().stream().allMatch(view -> view.id() != null)) {
      return Collections.emptyMap();
    }
    versions.learn(client, deadline);
    return versions.speaks(Request.METADATA, TopicIdQuery.VERSION)
        ? wire.askAny(
            client.seeds(),
            deadline,
            (broker, share) ->
                wire.ask(broker, TopicIdQuery.request(views.keySet()), share, TopicIdQuery::read))
        : Collections.emptyMap();
  }
}
