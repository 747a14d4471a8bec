package dev.rollcall.readers.spark.rdd;

import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where and how a call to {@code createRDD} reads, with either connector. */
final class RangeSource {
  final Object sparkContext;
  final Class<?> rangeClass;
  final KafkaSettings kafka;
  final JobClient client;
  private final Fetcher.Kind kind;

  /** The 0-8 connector takes its settings as a Scala map, and the 0-10 one as a Java map. */
  RangeSource(Object sparkContext, Object settings, Object anyRange) {
    this.sparkContext = sparkContext;
    this.rangeClass = anyRange.getClass();
    if (settings instanceof Map) {
      String partition = Reflect.returnType(anyRange, "topicPartition").getName();
      String consumer =
          partition.replace("common.TopicPartition", "clients.consumer.KafkaConsumer");
      kind = Fetcher.Kind.KAFKA_CONSUMER;
      kafka = new KafkaSettings((Map<?, ?>) settings);
      client =
          JobClient.consumer(Reflect.load(rangeClass.getClassLoader(), consumer), kafka.asMap());
    } else {
      kind = Fetcher.Kind.SCALA_DIRECT;
      kafka = new KafkaSettings(Scala.map(settings));
      client = JobClient.scala(kafka.asMap());
    }
  }

  /** Equal for the calls of one reader. Some jobs make up a new group for each. */
  Object key() {
    return Arrays.asList(sparkContext, client.sharingKey(), fetcher(null).fetchSize());
  }

  Fetcher fetcher(@Nullable FetchingJvms workers) {
    return kafka.fetcher(kind, client.isOld(), 0, workers);
  }

  /** The field is a {@code boolean} in Spark 1.3, and an {@code AtomicBoolean} later. */
  boolean hasStopped() {
    return Boolean.parseBoolean(Reflect.get(sparkContext, "stopped").toString());
  }
}
