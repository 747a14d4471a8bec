package dev.rollcall.kafka;

import dev.rollcall.support.reflect.Reflect;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** An admin client: the job's own, or the bundled one where the job's version has none. */
@RequiredArgsConstructor
final class Admin implements ConfigSource {
  private static final String NO_TOPIC_ID = "AAAAAAAAAAAAAAAAAAAAAA";

  private final @Nullable KafkaClasses jobClasses;
  private final ClientSettings connection;
  private final long timeoutMillis;
  private @Nullable Object client;

  Map<String, TopicMetadata> describe(Set<String> topics, Deadline deadline) throws IOException {
    Object result = Reflect.call(client(), "describeTopics", topics);
    String byName = Reflect.canCall(result, "topicNameValues") ? "topicNameValues" : "values";
    Map<String, TopicMetadata> views = new HashMap<>();
    for (Map.Entry<?, ?> topic : ((Map<?, ?>) Reflect.call(result, byName)).entrySet()) {
      try {
        Object description = await(topic.getValue(), deadline);
        views.put(
            topic.getKey().toString(),
            ClientValues.view(id(description), Reflect.call(description, "partitions")));
      } catch (IOException failure) {
        if (!isMissingTopic(failure)) {
          throw failure;
        }
      }
    }
    return views;
  }

  /** The cluster's id came with 0.10.1, but some brokers that are not Kafka's own have none. */
  boolean brokersAreOld(Deadline deadline) throws IOException {
    Object id = Reflect.call(Reflect.call(client(), "describeCluster"), "clusterId");
    if (awaitOrNull(id, deadline) != null) {
      return false;
    }
    // Record format 2 came with 0.11. Clients that cannot talk to older brokers lack the method.
    Object versions = Reflect.get(Reflect.get(client(), "client"), "apiVersions");
    return Reflect.canCall(versions, "maxUsableProduceMagic")
        && (Byte) Reflect.call(versions, "maxUsableProduceMagic") < 2;
  }

  @Override
  public Answer topicConfigs(Set<String> topics, Deadline deadline) throws IOException {
    Answer answer = new Answer();
    for (Map.Entry<String, Object> topic : requestConfigs("TOPIC", topics).entrySet()) {
      try {
        answer.configs.put(topic.getKey(), config(topic.getValue(), deadline));
      } catch (IOException failure) {
        if (Failures.is(failure, "AuthorizationException")) {
          answer.denied.add(topic.getKey());
        } else if (!isMissingTopic(failure)) {
          throw failure;
        }
      }
    }
    return answer;
  }

  @Override
  public Map<String, String> brokerConfig(Deadline deadline) throws IOException {
    Object nodes =
        await(Reflect.call(Reflect.call(client(), "describeCluster"), "nodes"), deadline);
    Iterator<?> brokers = ((Collection<?>) nodes).iterator();
    if (!brokers.hasNext()) {
      throw new LookupException("the cluster lists no broker");
    }
    String id = Reflect.call(brokers.next(), "id").toString();
    return config(
        requestConfigs("BROKER", Collections.singleton(id)).values().iterator().next(), deadline);
  }

  /** The client reconnects by itself, so only its metrics tell. Client 0.11 has no such ones. */
  @Override
  public Object connections() throws IOException {
    Object open = client();
    double changes = 0;
    Map<?, ?> metrics = (Map<?, ?>) Reflect.call(Reflect.get(open, "metrics"), "metrics");
    for (Map.Entry<?, ?> metric : metrics.entrySet()) {
      Object name = Reflect.call(metric.getKey(), "name");
      if (name.equals("connection-creation-total") || name.equals("connection-close-total")) {
        changes += (Double) Reflect.call(metric.getValue(), "metricValue");
      }
    }
    return changes == 0 ? new Object() : Arrays.asList(open, changes);
  }

  /** Sends one request. Each name's answer is then read with {@link #config}. */
  private Map<String, Object> requestConfigs(String resourceType, Set<String> names)
      throws IOException {
    KafkaClasses classes = classes();
    Object type = classes.constant("common.config.ConfigResource$Type", resourceType);
    Class<?> resource = classes.type("common.config.ConfigResource");
    List<Object> resources = new ArrayList<>();
    names.forEach(name -> resources.add(Reflect.create(resource, type, name)));
    Map<String, Object> answers = new HashMap<>();
    ((Map<?, ?>) Reflect.call(Reflect.call(client(), "describeConfigs", resources), "values"))
        .forEach((key, answer) -> answers.put(Reflect.call(key, "name").toString(), answer));
    return answers;
  }

  private static Map<String, String> config(Object answer, Deadline deadline) throws IOException {
    Map<String, String> config = new HashMap<>();
    for (Object entry : (Collection<?>) Reflect.call(await(answer, deadline), "entries")) {
      String name = Reflect.call(entry, "name").toString();
      Object value = Reflect.callOrNull(entry, "value");
      if (value != null && Configs.isOfInterest(name)) {
        config.put(name, value.toString());
      }
    }
    return config;
  }

  private static boolean isMissingTopic(Throwable failure) {
    return Failures.is(failure, "UnknownTopicOrPartitionException")
        || Failures.is(failure, "InvalidTopicException");
  }

  void close() {
    if (client != null) {
      KafkaClasses.closeAtOnce(client);
      client = null;
    }
  }

  private KafkaClasses classes() {
    return jobClasses == null ? KafkaClasses.bundled() : jobClasses;
  }

  private Object client() throws IOException {
    if (client == null) {
      client = new JavaClients(classes(), connection, timeoutMillis).admin();
    }
    return client;
  }

  private static @Nullable String id(Object description) {
    Object id =
        Reflect.canCall(description, "topicId") ? Reflect.callOrNull(description, "topicId") : null;
    return id == null || id.toString().equals(NO_TOPIC_ID) ? null : id.toString();
  }

  private static Object await(Object future, Deadline deadline) throws IOException {
    return Objects.requireNonNull(awaitOrNull(future, deadline), "the broker's answer is empty");
  }

  private static @Nullable Object awaitOrNull(Object future, Deadline deadline) throws IOException {
    try {
      return ((Future<?>) future).get(deadline.millisLeft(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      throw new IOException(failure);
    } catch (TimeoutException late) {
      throw new SocketTimeoutException("out of time");
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("stopped");
    }
  }
}
