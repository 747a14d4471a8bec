package dev.rollcall.readers.consumer;

import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes one call of the job's one event, where releases differ in which overload calls which. */
final class ConsumerOverloads {
  private ConsumerOverloads() {}

  /**
   * What has the consumer's {@code originals()}, or null if an inner constructor has passed it on
   * already. Client 2.7 alone has no constructor that takes a {@code ConsumerConfig}.
   */
  static @Nullable Object configOf(Object consumer, Object configOrMap) {
    if (!(configOrMap instanceof Map)) {
      return configOrMap;
    }
    Class<?> type = consumer.getClass();
    while (!isConsumer(type.getName())) {
      type = type.getSuperclass();
    }
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (constructor.getParameterTypes()[0].getName().endsWith(".ConsumerConfig")) {
        return null;
      }
    }
    return new Config((Map<?, ?>) configOrMap);
  }

  /** In client 2.2, the {@code seek} that takes a number calls the other one. */
  static boolean isInnerSeek() {
    return Arrays.stream(new Throwable().getStackTrace())
            .filter(
                frame -> frame.getMethodName().equals("seek") && isConsumer(frame.getClassName()))
            .count()
        > 1;
  }

  private static boolean isConsumer(String className) {
    return className.endsWith(".clients.consumer.KafkaConsumer");
  }

  /** A copy, since jobs change their map for the next consumer. */
  static final class Config {
    private final Map<?, ?> originals;

    Config(Map<?, ?> settings) {
      originals = new HashMap<>(settings);
    }

    public Map<?, ?> originals() {
      return originals;
    }
  }
}
