package dev.rollcall.scenarios;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Artifacts;
import dev.rollcall.harness.Project;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The packaged jar's look-ups, through one version of Kafka's client in a loader of its own. */
final class Lookups implements AutoCloseable {
  static final String SCALA = "scala";

  private final ClassLoader job;
  private final ClassLoader agent;
  private final Object cluster;

  Lookups(String clientVersion, Map<String, String> kafka) throws Exception {
    Method open =
        loader(List.of(Project.agentJar()))
            .loadClass("dev.rollcall.boot.PrivateLoader")
            .getDeclaredMethod("open");
    open.setAccessible(true);
    agent = (ClassLoader) open.invoke(null);
    Class<?> clients = agent.loadClass("dev.rollcall.kafka.JobClient");
    Object client;
    if (clientVersion.equals(SCALA)) {
      job = agent;
      client = call(clients, "scala", kafka);
    } else {
      job = clientLoader(clientVersion);
      client =
          call(
              clients,
              "consumer",
              job.loadClass("org.apache.kafka.clients.consumer.KafkaConsumer"),
              kafka);
    }
    cluster = call(client, "connect", settings(Map.of()));
  }

  /** Each existing topic's partition count. */
  Map<Object, Object> counts(String... topics) throws Exception {
    Map<Object, Object> counts = new HashMap<>();
    ((Map<?, ?>) call(cluster, "topics", Set.of(topics)))
        .forEach((name, layout) -> counts.put(name, get(layout, "count")));
    return counts;
  }

  List<String> topicNames() throws Exception {
    return ((Set<?>) call(cluster, "topicNames")).stream().map(String::valueOf).toList();
  }

  /** As {@code start..end}, by partition. */
  Map<Object, Object> bounds(String topic, int partitions) throws Exception {
    Map<Object, Object> bounds = new HashMap<>();
    ((Map<?, ?>) call(cluster, "bounds", partitions(topic, partitions)))
        .forEach(
            (each, ends) ->
                bounds.put(get(each, "number"), get(ends, "start") + ".." + get(ends, "end")));
    return bounds;
  }

  /** For how many of the topics' first partitions one look-up gives bounds. */
  int countBounds(String... topics) throws Exception {
    Set<Object> firsts = new HashSet<>();
    for (String topic : topics) {
      firsts.addAll(partitions(topic, 1));
    }
    return ((Map<?, ?>) call(cluster, "bounds", firsts)).size();
  }

  Map<Object, Object> commits(String group, String topic, int partitions) throws Exception {
    Map<Object, Object> commits = new HashMap<>();
    ((Map<?, ?>) call(cluster, "commits", group, partitions(topic, partitions)))
        .forEach((each, offset) -> commits.put(get(each, "number"), offset));
    return commits;
  }

  Limits limits(String topic, Map<String, String> settings) throws Exception {
    Object limits =
        ((Map<?, ?>) call(cluster, "limits", Set.of(topic), settings(settings))).get(topic);
    Object broker = get(limits, "broker");
    return new Limits(
        (Long) get(limits, "limit"),
        (Boolean) get(limits, "compacted"),
        (String) get(limits, "doubt"),
        (Boolean) get(broker, "isOld"),
        (Long) get(broker, "requestSize"));
  }

  /** In partition 0, for the stock fetch size. */
  List<Large> largeRecords(String topic, long from, long scanMillis) throws Exception {
    Map<Object, Long> offsets = Map.of(partitions(topic, 1).iterator().next(), from);
    return ((List<?>) call(cluster, "largeRecords", offsets, 1_048_576L, scanMillis))
        .stream()
            .map(each -> new Large((Long) get(each, "offset"), (Long) get(each, "sizeNeeded")))
            .toList();
  }

  /** The threads that the agent or the client have started and that still run. */
  List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(
            thread ->
                thread.getContextClassLoader() == job || thread.getContextClassLoader() == agent)
        .map(Thread::getName)
        .toList();
  }

  @Override
  public void close() throws Exception {
    call(cluster, "close");
  }

  private Object settings(Map<String, String> given) throws Exception {
    return agent
        .loadClass("dev.rollcall.boot.settings.Settings")
        .getConstructor(Map.class)
        .newInstance(given);
  }

  private Set<Object> partitions(String topic, int count) throws Exception {
    var create =
        agent.loadClass("dev.rollcall.model.Partition").getConstructor(String.class, int.class);
    return IntStream.range(0, count)
        .mapToObj(number -> unchecked(() -> (Object) create.newInstance(topic, number)))
        .collect(Collectors.toSet());
  }

  static ClassLoader clientLoader(String version) {
    return loader(
        Artifacts.resolve(
            List.of(
                "org.apache.kafka:kafka-clients:" + version,
                "org.slf4j:slf4j-api:1.7.36",
                "org.slf4j:slf4j-simple:1.7.36")));
  }

  static URLClassLoader loader(List<Path> jars) {
    URL[] urls = jars.stream().map(jar -> unchecked(() -> jar.toUri().toURL())).toArray(URL[]::new);
    return new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
  }

  private static Object get(Object target, String method) {
    return unchecked(() -> call(target, method));
  }

  private static Object call(Object target, String name, Object... arguments) throws Exception {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Method method =
        Arrays.stream(type.getMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause() instanceof IOException expected ? expected : failure;
    }
  }

  record Limits(long limit, boolean compacted, String doubt, boolean oldBroker, long requestSize) {}

  record Large(long offset, long sizeNeeded) {}
}
