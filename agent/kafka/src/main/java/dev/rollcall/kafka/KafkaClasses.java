package dev.rollcall.kafka;

import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import lombok.EqualsAndHashCode;
import lombok.Getter;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.jspecify.annotations.Nullable;

/** One copy of kafka-clients: any version, in any class loader, under any package prefix. */
@EqualsAndHashCode
final class KafkaClasses {
  private static final String CONSUMER = "clients.consumer.KafkaConsumer";

  @Getter private final Class<?> consumer;
  private final String prefix;

  private KafkaClasses(Class<?> consumer) {
    this.consumer = consumer;
    String name = consumer.getName();
    prefix = name.substring(0, name.length() - CONSUMER.length());
  }

  static KafkaClasses around(Class<?> consumerOrSubclass) {
    Class<?> type = Reflect.ancestor(consumerOrSubclass, CONSUMER);
    if (type == null) {
      throw new IllegalArgumentException(consumerOrSubclass.getName() + " is no KafkaConsumer");
    }
    return new KafkaClasses(type);
  }

  static KafkaClasses bundled() {
    return around(KafkaConsumer.class);
  }

  /** A class by its name below {@code org.apache.kafka}. */
  Class<?> type(String name) {
    return Reflect.load(consumer.getClassLoader(), prefix + name);
  }

  Object constant(String type, String name) {
    return Reflect.callStatic(type(type), "valueOf", name);
  }

  boolean consumerHas(String method) {
    return Arrays.stream(consumer.getMethods()).anyMatch(each -> each.getName().equals(method));
  }

  /** From 0.11. */
  boolean hasAdmin() {
    return has("clients.admin.KafkaAdminClient");
  }

  /** From 0.10, and such a client works only with a broker that knows the request too. */
  boolean knowsApiVersions() {
    return has("common.requests.ApiVersionsRequest");
  }

  /** Sets a property only if this version has it, since it would warn of any other. */
  void putIfKnown(Map<String, Object> settings, String configType, String name, Object value) {
    String constant = name.toUpperCase(Locale.ROOT).replace('.', '_') + "_CONFIG";
    if (Arrays.stream(type(configType).getFields()).anyMatch(f -> f.getName().equals(constant))) {
      settings.put(name, value);
    }
  }

  /** Kafka finds plug-ins and login modules through the context class loader. */
  <T> T within(Call<T> call) throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(sees(before) ? before : consumer.getClassLoader());
    try {
      return call.run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  /** Closes a consumer or an admin client without waiting for its open requests. */
  static void closeAtOnce(Object client) {
    // An interrupted client gives up closing half way.
    boolean interrupted = Thread.interrupted();
    Quietly.run(
        () -> {
          if (Reflect.canCall(client, "close", Duration.ZERO)) {
            Reflect.run(client, "close", Duration.ZERO);
          } else if (Reflect.canCall(client, "close", 0L, TimeUnit.SECONDS)) {
            Reflect.run(client, "close", 0L, TimeUnit.SECONDS);
          } else {
            Reflect.run(client, "close");
          }
        });
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** A loader that has this same client may have the job's login plug-ins as well. */
  private boolean sees(@Nullable ClassLoader loader) {
    try {
      return Reflect.load(loader, consumer.getName()) == consumer;
    } catch (ReflectionFailure missing) {
      return false;
    }
  }

  private boolean has(String name) {
    try {
      type(name);
      return true;
    } catch (ReflectionFailure missing) {
      return false;
    }
  }

  @Override
  public String toString() {
    return consumer.getName();
  }

  interface Call<T> {
    T run() throws IOException;
  }
}
