package dev.rollcall.spark;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Style;
import dev.rollcall.watch.Traits;
import java.util.Collections;
import java.util.List;
import java.util.Map;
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
  Traits describe() {
    holdings.subscribe(
        threadsByTopic.keySet().stream().map(Object::toString).collect(Collectors.toList()));
    return new Traits(Style.RECEIVER, client, kafka);
  }

  @Override
  void setForExecutors(String name, String value) {
    setInScalaMap(stream, name, value);
  }

  @Override
  void submitted(Object time, List<BatchPart> parts) {
    if (watch().changes().arePending()) {
      // The receiver has left, so a raise is too late. Trying says so.
      kafka.forbidRaise();
      applyRaise();
    }
  }

  @Override
  public Map<Partition, Long> positions() {
    return Collections.emptyMap();
  }

  @Override
  public Fetcher fetcher() {
    int threads = threadsByTopic.values().stream().mapToInt(n -> ((Number) n).intValue()).sum();
    return kafka.fetcher(Fetcher.Kind.SCALA_RECEIVER, true, threads, app.facts.workers);
  }
}
