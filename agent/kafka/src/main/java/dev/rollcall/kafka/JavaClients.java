package dev.rollcall.kafka;

import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Makes look-up clients that have the job's login and nothing else of the job's. */
final class JavaClients {
  private static final String CONSUMER_CONFIG = "clients.consumer.ConsumerConfig";
  private static final String ADMIN_CONFIG = "clients.admin.AdminClientConfig";

  private final KafkaClasses classes;
  private final ClientSettings connection;
  private final int timeoutMillis;

  JavaClients(KafkaClasses classes, ClientSettings connection, long timeoutMillis) {
    this.classes = classes;
    this.connection = connection;
    this.timeoutMillis = (int) Math.min(timeoutMillis, Integer.MAX_VALUE);
  }

  /** It never subscribes or polls, so the group only says whose commits it reads. */
  Object consumer(@Nullable String group, boolean forbidsCreation) throws IOException {
    Map<String, Object> settings = common(CONSUMER_CONFIG);
    Class<?> bytes = classes.type("common.serialization.ByteArrayDeserializer");
    settings.put("key.deserializer", bytes);
    settings.put("value.deserializer", bytes);
    settings.put("enable.auto.commit", "false");
    // Old clients insist that this is below the request time-out.
    settings.put("session.timeout.ms", 6_000);
    if (group != null) {
      settings.put("group.id", group);
    }
    if (forbidsCreation) {
      classes.putIfKnown(settings, CONSUMER_CONFIG, "allow.auto.create.topics", "false");
    }
    return classes.within(
        () -> {
          Object quiet = unlogged(CONSUMER_CONFIG, settings);
          Object[] quietly = {quiet, Reflect.create(bytes), Reflect.create(bytes)};
          // Client 2.7 has no constructor that takes a configuration.
          return quiet != null && Reflect.canCreate(classes.consumer(), quietly)
              ? Reflect.create(classes.consumer(), quietly)
              : Reflect.create(classes.consumer(), settings);
        });
  }

  Object admin() throws IOException {
    Map<String, Object> settings = common(ADMIN_CONFIG);
    return classes.within(
        () -> {
          Object quiet = unlogged(ADMIN_CONFIG, settings);
          Method factory = quiet == null ? null : adminFactory();
          if (factory == null) {
            return Reflect.callStatic(
                classes.type("clients.admin.AdminClient"), "create", settings);
          }
          try {
            factory.setAccessible(true);
            return factory.invoke(null, quiet, null);
          } catch (ReflectiveOperationException failure) {
            throw new IOException(failure);
          }
        });
  }

  private @Nullable Method adminFactory() {
    for (Method method : classes.type("clients.admin.KafkaAdminClient").getDeclaredMethods()) {
      if (method.getName().equals("createInternal")
          && method.getParameterCount() == 2
          && method.getParameterTypes()[1].getSimpleName().equals("TimeoutProcessorFactory")) {
        return method;
      }
    }
    return null;
  }

  /** A configuration that does not write its hundred lines to the job's log, where there is one. */
  private @Nullable Object unlogged(String configType, Map<String, Object> settings) {
    try {
      return Reflect.create(classes.type(configType), settings, false);
    } catch (ReflectionFailure tooOld) {
      return null;
    }
  }

  private Map<String, Object> common(String configType) {
    Map<String, Object> settings = connection.forJavaClient();
    // An old client fails to start if its id is already in this JVM's metrics.
    settings.put(
        "client.id", "rollcall-" + Integer.toHexString(ThreadLocalRandom.current().nextInt()));
    settings.put("request.timeout.ms", timeoutMillis);
    // Each try at a broker that is down is a warning in the job's log.
    settings.put("reconnect.backoff.ms", 1_000);
    classes.putIfKnown(settings, configType, "reconnect.backoff.max.ms", 1_000);
    classes.putIfKnown(settings, configType, "default.api.timeout.ms", timeoutMillis);
    classes.putIfKnown(settings, configType, "enable.metrics.push", "false");
    return settings;
  }
}
