package dev.rollcall.readers.spark.query;

import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.spark.Connectors;
import dev.rollcall.readers.spark.SparkFacts;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a Structured Streaming query reads, and how it connects. */
final class QueryStrategy {
  final KafkaSettings kafka;
  final TopicPartitions partitions;

  private final Object strategy;
  private final ClassLoader loader;
  private final JobClient client;
  private final SparkFacts facts;

  /** Up to Spark 2.1.0 a source is its own offset reader, and its strategy has the settings. */
  QueryStrategy(Object offsetReader) {
    strategy = Reflect.get(offsetReader, "consumerStrategy");
    loader = offsetReader.getClass().getClassLoader();
    kafka =
        Connectors.settingsWithToken(
            strategy,
            Reflect.hasField(strategy, "kafkaParams")
                ? Reflect.get(strategy, "kafkaParams")
                : Reflect.get(offsetReader, "driverKafkaParams"));
    Class<?> consumer = Connectors.consumerClassOf(Reflect.returnType(strategy, "createConsumer"));
    partitions = TopicPartitions.beside(consumer);
    client = JobClient.consumer(consumer, kafka.asMap());
    Class<?> sparkContext = Reflect.load(loader, "org.apache.spark.SparkContext");
    facts = new SparkFacts(Reflect.callStatic(sparkContext, "getOrCreate"));
  }

  boolean assigns() {
    return is("AssignStrategy");
  }

  List<Partition> assigned() {
    return assigns()
        ? TopicPartitions.readAll(Reflect.get(strategy, "partitions"))
        : Collections.emptyList();
  }

  /** Each source has its own copy of the strategy. */
  void assign(List<Object> all) {
    Reflect.set(strategy, "partitions", partitions.toArray(all));
  }

  Fetcher fetcher() {
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, facts.workers);
  }

  /** Makes the query and the topics that it subscribes to known to the core. */
  ReaderHandle open(
      Readers readers,
      ReaderType readerType,
      UnaryOperator<ReaderSpec> details,
      BooleanSupplier gone) {
    Pattern pattern =
        is("SubscribePatternStrategy")
            ? Pattern.compile((String) Reflect.get(strategy, "topicPattern"))
            : null;
    List<String> topics =
        is("SubscribeStrategy")
            ? Scala.list(Reflect.get(strategy, "topics")).stream()
                .map(Object::toString)
                .collect(Collectors.toList())
            : Collections.emptyList();
    ReaderSpec spec =
        facts.describe(
            new ReaderSpec(
                readerType, client.clusterName(), client.sharingKey(), job(readers), kafka));
    ReaderHandle handle =
        readers.open(details.apply(spec.matching(pattern)), fetcher(), client::connect, gone);
    handle.tell(new Subscribed(topics));
    return handle;
  }

  void begin(Readers readers, ReaderHandle handle) {
    handle.begin(new Origin(job(readers), readers.nextName("query"), loader));
  }

  /** As Spark names it, such as {@code Subscribe[orders]}. */
  @Override
  public String toString() {
    return strategy.toString();
  }

  private String job(Readers readers) {
    return readers.jobName(facts.appName, null);
  }

  private boolean is(String name) {
    return strategy.getClass().getName().endsWith(name);
  }
}
