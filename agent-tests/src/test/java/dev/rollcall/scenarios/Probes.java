package dev.rollcall.scenarios;

import static dev.rollcall.harness.Unchecked.unchecked;

import dev.rollcall.harness.Project;
import dev.rollcall.harness.Topic;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The packaged jar's looks at logs and at what topics keep, through one version of the client. */
final class Probes implements AutoCloseable {
  private static final ClassLoader AGENT =
      unchecked(
          () ->
              (ClassLoader)
                  call(
                      Lookups.loader(List.of(Project.agentJar()))
                          .loadClass("dev.rollcall.boot.PrivateLoader"),
                      "open"));

  private final Object cluster;

  Probes(String clientVersion, Map<String, String> kafka) throws Exception {
    Class<?> clients = AGENT.loadClass("dev.rollcall.kafka.JobClient");
    Object client =
        clientVersion.equals(Lookups.SCALA)
            ? call(clients, "scala", kafka)
            : call(clients, "consumer", consumerClass(clientVersion), kafka);
    cluster = call(client, "connect", settings(Map.of()));
  }

  /** What the agent takes a stream class on this class path to do about gaps. */
  static String gapSupport(List<Path> jars, String stream, boolean asked) throws Exception {
    Class<?> connectors = AGENT.loadClass("dev.rollcall.readers.spark.Connectors");
    try (URLClassLoader job = Lookups.loader(jars)) {
      return call(connectors, "gapSupport", job.loadClass(stream), asked).toString();
    }
  }

  /** By partition, for all of the topic's from the same offset. */
  Map<Integer, Sample> sample(Topic topic, long from, boolean committedOnly) throws Exception {
    var partition =
        AGENT.loadClass("dev.rollcall.model.Partition").getConstructor(String.class, int.class);
    Map<Object, Long> offsets = new HashMap<>();
    for (int number = 0; number < topic.partitions(); number++) {
      offsets.put(partition.newInstance(topic.name(), number), from);
    }
    Map<Integer, Sample> samples = new TreeMap<>();
    for (var each : ((Map<?, ?>) call(cluster, "sample", offsets, committedOnly)).entrySet()) {
      Object sample = each.getValue();
      samples.put(
          (Integer) call(each.getKey(), "number"),
          new Sample(
              call(sample, "gaps").toString(),
              (Boolean) call(sample, "transactional"),
              number(sample, "firstRecord"),
              number(sample, "firstTimestamp"),
              number(sample, "bytes")));
    }
    return samples;
  }

  Policy policy(Topic topic, Map<String, String> settings) throws Exception {
    Map<?, ?> all = (Map<?, ?>) call(cluster, "limits", Set.of(topic.name()), settings(settings));
    Object limits = all.get(topic.name());
    Object retention = call(limits, "retention");
    return new Policy(
        call(limits, "cleanup").toString(),
        number(retention, "millis"),
        number(retention, "bytes"));
  }

  @Override
  public void close() throws Exception {
    call(cluster, "close");
  }

  private static Class<?> consumerClass(String version) throws ClassNotFoundException {
    return Lookups.clientLoader(version)
        .loadClass("org.apache.kafka.clients.consumer.KafkaConsumer");
  }

  private static Object settings(Map<String, String> given) throws Exception {
    return AGENT
        .loadClass("dev.rollcall.boot.settings.Settings")
        .getConstructor(Map.class)
        .newInstance(given);
  }

  private static long number(Object target, String method) throws Exception {
    return ((OptionalLong) call(target, method)).orElse(-1);
  }

  private static Object call(Object target, String name, Object... arguments) throws Exception {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Method method =
        Stream.of(type.getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .filter(each -> each.getParameterCount() == arguments.length)
            .findAny()
            .orElseThrow();
    method.setAccessible(true);
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause() instanceof IOException expected ? expected : failure;
    }
  }

  /** A number that is not known is -1. */
  record Sample(String gaps, boolean transactional, long first, long timestamp, long bytes) {
    /** Such as {@code FOUND from 5}, with {@code in transactions} where that applies. */
    String summary() {
      return gaps + " from " + first + (transactional ? " in transactions" : "");
    }
  }

  /** A number that is not known is -1. */
  record Policy(String cleanup, long millis, long bytes) {}
}
