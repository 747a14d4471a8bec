package dev.rollcall.readers.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.reader.Caller;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CallersTest {
  @ParameterizedTest
  @CsvSource({
    "com.acme.Loader, JOB",
    "com.acme.kafka.connect.Loader, JOB",
    "com.acme.org.apache.Loader, JOB",
    "com.acme.notapache.storm.Loader, JOB",
    "org.springframework.kafka.listener.KafkaMessageListenerContainer, JOB",
    "org.apache.spark.streaming.kafka010.InternalKafkaConsumer, FRAMEWORK",
    "org.apache.spark.sql.kafka010.KafkaOffsetReader, FRAMEWORK",
    "org.apache.flink.connector.kafka.source.reader.KafkaPartitionSplitReader, FRAMEWORK",
    "org.apache.flink.streaming.connectors.kafka.internals.KafkaConsumerThread, FRAMEWORK",
    "org.apache.kafka.streams.processor.internals.StreamThread, FRAMEWORK",
    "org.apache.kafka.connect.runtime.WorkerSinkTask, FRAMEWORK",
    "shaded.org.apache.beam.sdk.io.kafka.KafkaUnboundedReader, FRAMEWORK",
    "org.apache.storm.kafka.spout.KafkaSpout, SELF_DISCOVERING",
    "shaded.org.apache.samza.system.kafka.KafkaSystemConsumer, SELF_DISCOVERING",
    "org.apache.druid.indexing.kafka.KafkaRecordSupplier, SELF_DISCOVERING",
    "org.apache.pinot.plugin.stream.Handler, SELF_DISCOVERING",
    "io.druid.indexing.kafka.KafkaIndexTask, SELF_DISCOVERING",
    "io.trino.plugin.kafka.KafkaRecordSet, SELF_DISCOVERING",
    "io.prestosql.plugin.kafka.KafkaRecordSet, SELF_DISCOVERING",
    "com.facebook.presto.kafka.KafkaRecordSet, SELF_DISCOVERING",
    "akka.kafka.internal.KafkaConsumerActor, FIXED_LIST_LIBRARY",
    "org.apache.pekko.kafka.internal.KafkaConsumerActor, FIXED_LIST_LIBRARY",
    "org.apache.nifi.processors.kafka.pubsub.ConsumerPool, UNKNOWN_LIBRARY"
  })
  void aCallerIsKnownByItsPackage(String name, Caller expected) {
    assertThat(Callers.of(List.of(name, "java.lang.Thread"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "dev.rollcall.boot.Bridge",
        "org.apache.kafka.clients.consumer.KafkaConsumer",
        "shaded.kafka.clients.consumer.KafkaConsumer",
        "java.lang.reflect.Method",
        "jdk.proxy1.$Proxy7",
        "sun.reflect.NativeMethodAccessorImpl",
        "com.sun.proxy.$Proxy7",
        "scala.Option",
        "brave.kafka.clients.TracingConsumer",
        "io.opentelemetry.instrumentation.kafkaclients.KafkaTelemetry",
        "io.opentracing.contrib.kafka.TracingKafkaConsumer"
      })
  void whatStandsBetweenIsLookedThrough(String name) {
    assertThat(Callers.of(List.of(name, "org.apache.storm.kafka.spout.KafkaSpout")))
        .isEqualTo(Caller.SELF_DISCOVERING);
  }

  @Test
  void aLibraryCountsOnlyAsTheNearestCallerAndAFrameworkAnywhere() {
    assertThat(Callers.of(List.of("com.acme.Bolt", "org.apache.storm.executor.Executor")))
        .isEqualTo(Caller.JOB);
    assertThat(Callers.of(List.of("com.acme.Supplier", "org.apache.kafka.connect.runtime.Worker")))
        .isEqualTo(Caller.FRAMEWORK);
  }

  @Test
  void aStackWithoutACallerIsTheJobs() {
    assertThat(Callers.of(List.of("java.lang.Thread"))).isEqualTo(Caller.JOB);
  }
}
