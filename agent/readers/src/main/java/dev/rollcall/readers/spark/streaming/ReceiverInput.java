package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** A {@code createStream} receiver. It takes its settings along when it leaves for an executor. */
final class ReceiverInput extends KafkaInput {
  private final JobClient client;
  private final Map<Object, Object> threadsByTopic;

  ReceiverInput(Object stream, SparkApp app) {
    super(stream, app, scalaSettingsOf(stream));
    client = JobClient.scala(kafka.asMap());
    threadsByTopic = Scala.map(Reflect.get(stream, "topics"));
  }

  @Override
  void open() {
    open(spec(ReaderType.RECEIVER, client), client);
    Set<String> topics =
        threadsByTopic.keySet().stream().map(Object::toString).collect(Collectors.toSet());
    handle().tell(new Subscribed(topics));
  }

  @Override
  void setForExecutors(String name, long value) {
    setInScalaMap(stream, name, Long.toString(value));
  }

  @Override
  void submitted(Object time, List<BatchReader.Part> parts) {
    if (handle().hasPlan()) {
      // The receiver has left, so a raise is too late. Trying says so.
      kafka.forbidRaise();
      applyRaise(handle().plan());
    }
  }

  @Override
  public Fetcher fetcher() {
    int threads = threadsByTopic.values().stream().mapToInt(n -> ((Number) n).intValue()).sum();
    return kafka.fetcher(Fetcher.Kind.SCALA_RECEIVER, true, threads, app.facts.workers);
  }
}
