package com.example.consumer;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** The calls whose signatures changed between clients 0.9 and 4, so that one jar runs on all. */
public final class AnyClient {
  private AnyClient() {}

  public static void assign(KafkaConsumer<?, ?> consumer, List<TopicPartition> partitions) {
    call(consumer, method("assign", Collection.class, List.class), partitions);
  }

  @SuppressWarnings("unchecked")
  public static <K, V> ConsumerRecords<K, V> poll(KafkaConsumer<K, V> consumer, long millis) {
    Method poll = method("poll", Duration.class, long.class);
    Object timeout = poll.getParameterTypes()[0] == long.class ? millis : Duration.ofMillis(millis);
    return (ConsumerRecords<K, V>) call(consumer, poll, timeout);
  }

  private static Method method(String name, Class<?> parameter, Class<?> olderParameter) {
    try {
      try {
        return KafkaConsumer.class.getMethod(name, parameter);
      } catch (NoSuchMethodException older) {
        return KafkaConsumer.class.getMethod(name, olderParameter);
      }
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException("Unknown Kafka client", e);
    }
  }

  private static Object call(KafkaConsumer<?, ?> consumer, Method method, Object argument) {
    try {
      return method.invoke(consumer, argument);
    } catch (IllegalAccessException | InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException) {
        throw (RuntimeException) e.getCause();
      }
      throw new IllegalStateException(e);
    }
  }
}
