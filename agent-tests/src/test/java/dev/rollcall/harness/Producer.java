package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** The producer of a broker's own version, by reflection: no one client talks to all of them. */
final class Producer implements AutoCloseable {
  private static final String PACKAGE = "org.apache.kafka.clients.producer.";
  private static final int MOST_IN_FLIGHT = 50_000;
  private static final Map<BrokerStack, ClassLoader> LOADERS = new ConcurrentHashMap<>();

  private final AutoCloseable producer;
  private final Constructor<?> newRecord;
  private final Method send;
  private final List<Future<?>> inFlight = new ArrayList<>();

  Producer(Broker broker, Map<String, String> overrides) throws ReflectiveOperationException {
    ClassLoader loader = LOADERS.computeIfAbsent(broker.stack(), Producer::load);
    Class<?> serializer =
        loader.loadClass("org.apache.kafka.common.serialization.ByteArraySerializer");
    Map<String, Object> settings =
        new HashMap<>(
            Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "key.serializer",
                serializer,
                "value.serializer",
                serializer,
                "max.request.size",
                256 << 20,
                "buffer.memory",
                256L << 20,
                "batch.size",
                64 << 10,
                "acks",
                "all",
                "retries",
                600,
                "max.in.flight.requests.per.connection",
                1,
                // Its first use takes a broker seconds.
                "enable.idempotence",
                "false"));
    // Each class loader numbers its producers from 1, and equal ids collide in the JVM's metrics.
    settings.put("client.id", "harness-" + UUID.randomUUID());
    settings.putAll(overrides);
    Class<?> record = loader.loadClass(PACKAGE + "ProducerRecord");
    Class<?> type = loader.loadClass(PACKAGE + "KafkaProducer");
    newRecord = record.getConstructor(String.class, Integer.class, Object.class, Object.class);
    send = type.getMethod("send", record);
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      producer = (AutoCloseable) type.getConstructor(Map.class).newInstance(settings);
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  void send(String topic, int partition, String key, byte[] value) throws Exception {
    inFlight.add(
        (Future<?>)
            send.invoke(
                producer, newRecord.newInstance(topic, partition, key.getBytes(UTF_8), value)));
    if (inFlight.size() == MOST_IN_FLIGHT) {
      awaitAcknowledgements();
    }
  }

  /** How many of the topic's partitions have a leader. */
  int partitionsLed(String topic) throws ReflectiveOperationException {
    int led = 0;
    for (Object info :
        (List<?>)
            producer.getClass().getMethod("partitionsFor", String.class).invoke(producer, topic)) {
      led += info.getClass().getMethod("leader").invoke(info) == null ? 0 : 1;
    }
    return led;
  }

  @Override
  public void close() throws Exception {
    try (producer) {
      awaitAcknowledgements();
    }
  }

  private void awaitAcknowledgements() throws Exception {
    for (Future<?> acknowledgement : inFlight) {
      acknowledgement.get(Await.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }
    inFlight.clear();
  }

  private static ClassLoader load(BrokerStack stack) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    URL[] jars =
        stack.jars().stream()
            .filter(jar -> !jar.getFileName().toString().contains("log4j"))
            .map(jar -> unchecked(jar.toUri()::toURL))
            .toArray(URL[]::new);
    return new URLClassLoader(jars, ClassLoader.getPlatformClassLoader());
  }
}
