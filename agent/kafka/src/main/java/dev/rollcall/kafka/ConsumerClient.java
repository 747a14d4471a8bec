package dev.rollcall.kafka;

import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks through a second consumer of the job's own class, and its admin client if it has one. */
final class ConsumerClient implements Client {
  private final KafkaClasses classes;
  private final ClientSettings connection;
  private final @Nullable Admin admin;
  private final JavaClients clients;
  private final OldOffsets oldOffsets;

  /** The ids of the topics that the consumer may remember. Empty text where there is no id. */
  private final Map<String, String> seen = new HashMap<>();

  private @Nullable Object consumer;
  private @Nullable String group;
  private boolean forbidsCreation = true;

  ConsumerClient(
      KafkaClasses classes, ClientSettings connection, @Nullable Admin admin, long timeoutMillis) {
    this.classes = classes;
    this.connection = connection;
    this.admin = admin;
    this.clients = new JavaClients(classes, connection, timeoutMillis);
    this.oldOffsets = new OldOffsets(classes);
  }

  @Override
  public Map<String, TopicMetadata> describe(Set<String> topics, Deadline deadline)
      throws IOException {
    Map<String, TopicMetadata> views =
        admin == null ? fromListing(topics, deadline) : admin.describe(topics, deadline);
    for (String topic : topics) {
      TopicMetadata view = views.get(topic);
      String id = view == null ? null : Objects.toString(view.id(), "");
      String before = id == null ? seen.remove(topic) : seen.put(topic, id);
      if (before != null && !before.equals(id)) {
        // It would go on naming the deleted topic, or hold on to its leaders.
        close();
      }
    }
    return views;
  }

  @Override
  public Set<String> topicNames(Deadline deadline) throws IOException {
    return listing(deadline).keySet().stream().map(String::valueOf).collect(Collectors.toSet());
  }

  @Override
  public Map<Partition, Long> offsets(
      Map<Address, List<Partition>> byLeader, long end, Deadline deadline) throws IOException {
    if (!classes.consumerHas("beginningOffsets")) {
      return call(deadline, open -> oldOffsets.list(open, byLeader, end));
    }
    List<Partition> unanswered = new ArrayList<>();
    byLeader.values().forEach(unanswered::addAll);
    String method = end == START ? "beginningOffsets" : "endOffsets";
    Map<Partition, Long> offsets = new HashMap<>();
    // Client 2.0 answers only for the partitions already in its metadata, if there are any.
    do {
      List<Object> asked = ClientValues.topicPartitions(classes, unanswered);
      offsets.putAll(
          call(deadline, open -> byPartition(Reflect.call(open, method, asked), Long.class::cast)));
    } while (unanswered.removeIf(offsets::containsKey) && !unanswered.isEmpty());
    return offsets;
  }

  @Override
  public Map<Partition, Long> commits(String groupId, Set<Partition> partitions, Deadline deadline)
      throws IOException {
    if (!groupId.equals(group)) {
      close();
      group = groupId;
    }
    Set<Object> asked = new HashSet<>(ClientValues.topicPartitions(classes, partitions));
    long millis = deadline.millisLeft();
    Object commits = call(deadline, open -> committed(open, asked, millis));
    return byPartition(commits, commit -> (Long) Reflect.call(commit, "offset"));
  }

  @Override
  public List<Address> seeds() throws IOException {
    return Address.parseAll(connection.brokers());
  }

  @Override
  public void close() {
    if (consumer != null) {
      KafkaClasses.closeAtOnce(consumer);
      consumer = null;
    }
  }

  /** Before 2.4 the public call takes one partition, so ask the coordinator behind it. */
  private static Object committed(Object consumer, Set<Object> partitions, long millis)
      throws IOException {
    if (Reflect.canCall(consumer, "committed", partitions)) {
      return Reflect.call(consumer, "committed", partitions);
    }
    Object coordinator = Reflect.get(consumer, "coordinator");
    String fetch = "fetchCommittedOffsets";
    if (Reflect.canCall(coordinator, fetch, partitions)) {
      return Reflect.call(coordinator, fetch, partitions);
    }
    Object time = Reflect.get(consumer, "time");
    Object timeout =
        Reflect.canCall(time, "timer", millis) ? Reflect.call(time, "timer", millis) : millis;
    Object commits = Reflect.callOrNull(coordinator, fetch, partitions, timeout);
    if (commits == null) {
      throw new SocketTimeoutException("out of time");
    }
    return commits;
  }

  /** Without an admin client, the only call that cannot create a topic lists them all. */
  private Map<String, TopicMetadata> fromListing(Set<String> topics, Deadline deadline)
      throws IOException {
    Map<?, ?> listing = listing(deadline);
    Map<String, TopicMetadata> views = new HashMap<>();
    for (String topic : topics) {
      Object partitions = listing.get(topic);
      if (partitions != null) {
        views.put(topic, ClientValues.view(null, partitions));
        oldOffsets.noteLeaders((Collection<?>) partitions);
      }
    }
    return views;
  }

  private Map<?, ?> listing(Deadline deadline) throws IOException {
    return (Map<?, ?>) call(deadline, open -> Reflect.call(open, "listTopics"));
  }

  private <T> T call(Deadline deadline, Use<T> use) throws IOException {
    try {
      return callOnce(deadline, use);
    } catch (RuntimeException failure) {
      if (!forbidsCreation || !Failures.is(failure, "UnsupportedVersionException")) {
        throw failure;
      }
      // A broker before 0.11 cannot be told not to create. It is asked only about topics just seen.
      forbidsCreation = false;
      close();
      return callOnce(deadline, use);
    }
  }

  private <T> T callOnce(Deadline deadline, Use<T> use) throws IOException {
    if (consumer == null) {
      consumer = clients.consumer(group, forbidsCreation);
    }
    Object open = consumer;
    Watchdog watchdog = new Watchdog(deadline.millisLeft(), () -> Reflect.run(open, "wakeup"));
    try {
      return classes.within(() -> use.of(open));
    } finally {
      watchdog.cancel();
      if (deadline.hasPassed()) {
        // A wake-up that came too late for this call would break the next.
        close();
      }
    }
  }

  private static Map<Partition, Long> byPartition(Object answer, Function<Object, Long> offset) {
    Map<Partition, Long> offsets = new HashMap<>();
    for (Map.Entry<?, ?> each : ((Map<?, ?>) answer).entrySet()) {
      if (each.getValue() != null) {
        offsets.put(TopicPartitions.read(each.getKey()), offset.apply(each.getValue()));
      }
    }
    offsets.values().removeIf(value -> value < 0);
    return offsets;
  }

  private interface Use<T> {
    T of(Object consumer) throws IOException;
  }
}
