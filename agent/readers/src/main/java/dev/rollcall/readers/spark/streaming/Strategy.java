package dev.rollcall.readers.spark.streaming;

import dev.rollcall.model.Partition;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.readers.spark.Connectors;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The 0-10 connector's {@code ConsumerStrategy}: how the job said what to read. */
final class Strategy {
  private static final String FIELD = "consumerStrategy";

  private final Object stream;

  Strategy(Object stream) {
    this.stream = stream;
  }

  /** Whether it is one of Spark's three. What a job's own holds shows only in its consumer. */
  boolean isSparks() {
    return is("Assign") || is("Subscribe") || is("SubscribePattern");
  }

  boolean is(String name) {
    return value().getClass().getName().endsWith(".kafka010." + name);
  }

  /** The job's Kafka settings, with the delegation token that Spark 3 adds to them. */
  KafkaSettings kafkaSettings() {
    return Connectors.settingsWithToken(value(), Reflect.call(value(), "executorKafkaParams"));
  }

  Map<Partition, Long> offsets() {
    return isSparks()
        ? TopicPartitions.readOffsets((Map<?, ?>) Reflect.get(value(), "offsets"))
        : Collections.emptyMap();
  }

  Collection<?> assigned() {
    return (Collection<?>) Reflect.get(value(), "topicPartitions");
  }

  /** What an {@code Assign} has offsets for and does not list, in the topics that it lists. */
  Set<Partition> unlisted() {
    Set<Partition> listed = new HashSet<>(TopicPartitions.readAll(assigned()));
    Set<String> topics = listed.stream().map(Partition::topic).collect(Collectors.toSet());
    return offsets().keySet().stream()
        .filter(each -> topics.contains(each.topic()) && !listed.contains(each))
        .collect(Collectors.toSet());
  }

  List<String> topics() {
    Collection<?> topics =
        is("Subscribe") ? (Collection<?>) Reflect.get(value(), "topics") : Collections.emptyList();
    return topics.stream().map(Object::toString).collect(Collectors.toList());
  }

  @Nullable Pattern pattern() {
    return is("SubscribePattern") ? (Pattern) Reflect.get(value(), "pattern") : null;
  }

  /**
   * An {@code Assign} like the job's, but for these partitions less some. A recovery assigns from
   * it. It is a copy, since the job may have given the original to another stream too.
   */
  Object copyAssigning(List<Object> topicPartitions, List<Object> less) {
    Object settings = Reflect.get(value(), "kafkaParams");
    Map<?, ?> offsets = new HashMap<>((Map<?, ?>) Reflect.get(value(), "offsets"));
    less.forEach(offsets::remove);
    List<Object> kept = new ArrayList<>(topicPartitions);
    kept.removeAll(new HashSet<>(less));
    return Reflect.create(value().getClass(), kept, settings, offsets);
  }

  void replaceWith(Object strategy) {
    Reflect.set(stream, FIELD, strategy);
  }

  private Object value() {
    return Reflect.get(stream, FIELD);
  }
}
