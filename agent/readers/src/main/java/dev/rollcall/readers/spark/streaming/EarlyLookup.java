package dev.rollcall.readers.spark.streaming;

import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.spark.Connectors;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;

/** Connects as soon as a direct stream is made, so that the first batch need not wait for that. */
final class EarlyLookup {
  private EarlyLookup() {}

  static void begin(Readers readers, Object stream) {
    if (!Reflect.hasField(stream, "consumerStrategy") && Reflect.hasField(stream, "fromOffsets")) {
      JobClient client = JobClient.scala(KafkaInput.scalaSettingsOf(stream).asMap());
      Set<?> keys = Scala.map(Reflect.get(stream, "fromOffsets")).keySet();
      readers.warmUp(client.sharingKey(), client::connect, topicsOf(keys));
      return;
    }
    // A strategy of the job's own is not called before Spark calls it.
    if (Reflect.hasField(stream, "consumerStrategy") && !InputKinds.showsItselfLate(stream)) {
      Strategy strategy = new Strategy(stream);
      Class<?> consumer = Connectors.consumerClassOf(Reflect.returnType(stream, "consumer"));
      JobClient client = JobClient.consumer(consumer, strategy.kafkaSettings().asMap());
      readers.warmUp(
          client.sharingKey(),
          client::connect,
          strategy.is("Assign") ? topicsOf(strategy.assigned()) : strategy.topics());
    }
  }

  private static Collection<String> topicsOf(Object partitions) {
    return TopicPartitions.readAll(partitions).stream()
        .map(Partition::topic)
        .collect(Collectors.toSet());
  }
}
