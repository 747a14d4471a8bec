package dev.rollcall.spark;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Style;
import dev.rollcall.watch.Plan;
import dev.rollcall.watch.Traits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The 0-10 connector's direct stream, which keeps a consumer on the driver. */
final class Direct010Input extends DirectInput {
  private final Strategy strategy;
  private final JobClient client;
  private final boolean subscribes;

  Direct010Input(Object stream, SparkApp app) {
    this(
        stream,
        app,
        new Strategy(stream),
        implementationOf(Reflect.returnType(stream, "consumer")));
  }

  private Direct010Input(Object stream, SparkApp app, Strategy strategy, Class<?> consumerClass) {
    super(stream, app, strategy.kafkaSettings(), TopicPartitions.beside(consumerClass));
    this.strategy = strategy;
    this.client = JobClient.consumer(consumerClass, kafka.asMap());
    this.subscribes =
        strategy.isSparks()
            ? !strategy.is("Assign")
            : !((Collection<?>) Reflect.call(consumer(), "subscription")).isEmpty();
  }

  /** The {@code KafkaConsumer} beside a {@code Consumer}, wherever the client was relocated to. */
  static Class<?> implementationOf(Class<?> face) {
    return Reflect.load(
        face.getClassLoader(), face.getName().replaceAll("Consumer$", "KafkaConsumer"));
  }

  @Override
  Traits describe() {
    holdings.subscribe(strategy.topics());
    Map<Partition, Long> running = positions();
    if (subscribes && !running.isEmpty()) {
      holdings.gain(running.keySet());
      running.forEach(holdings::startAt);
    } else if (!running.isEmpty()) {
      holdAt(running);
    } else if (strategy.is("Assign")) {
      holdings.assign(TopicPartitions.readAll(strategy.assigned()));
      strategy.offsets().forEach(holdings::startAt);
    }
    Style assigning = strategy.isSparks() ? Style.SPARK_ASSIGN : Style.FIXED;
    return new Traits(subscribes ? Style.SPARK_SUBSCRIBE : assigning, client, kafka)
        .batches(app.batchMillis, app.facts.allowsGaps, app.recovered)
        .matching(strategy.pattern());
  }

  /** Under {@code auto.offset.reset=none}, the first poll throws if a partition has no offset. */
  void beforeFirstPoll() {
    String reset = kafka.text("auto.offset.reset");
    if (!"none".equalsIgnoreCase(reset) || !app.settings().repairs()) {
      return;
    }
    watch().await();
    if (subscribes && gain(TopicPartitions.readAll(Reflect.call(consumer(), "assignment")))) {
      watch().holdingsChanged();
    }
    applyChanges();
  }

  @Override
  void beforeFirstBatch() {
    if (app.recovered) {
      beforeFirstPoll();
    }
  }

  @Override
  void adopt(Map<Partition, Long> offsets) {
    if (subscribes) {
      Set<Partition> revoked = holdings.held();
      revoked.removeAll(offsets.keySet());
      holdings.lose(revoked);
      gain(offsets.keySet());
    } else {
      holdAt(offsets);
    }
  }

  @Override
  void prepare(Plan plan, Map<Partition, Long> starts) {
    Object consumer = consumer();
    Set<Partition> added = plan.additions().keySet();
    if (added.isEmpty()) {
      seek(consumer, starts);
      return;
    }
    Object widened = strategy.copyAssigning(partitions.append(strategy.assigned(), added));
    List<Object> before = new ArrayList<>((Collection<?>) Reflect.call(consumer, "assignment"));
    try {
      Reflect.run(consumer, "assign", partitions.append(before, added));
      seek(consumer, starts);
      // The driver's consumer only asks for offsets, and must not fetch.
      Reflect.run(consumer, "pause", partitions.append(Collections.emptyList(), added));
      strategy.replaceWith(widened);
    } catch (RuntimeException failure) {
      Reflect.run(consumer, "assign", before);
      throw failure;
    }
  }

  @Override
  boolean subscribes() {
    return subscribes;
  }

  @Override
  long offsetIn(Object end) {
    return (Long) end;
  }

  /** The driver's consumer stands at the log's end, and auto-commit would store that. */
  @Override
  Object lower(Object key, Object end, long offset) {
    Reflect.run(consumer(), "seek", key, offset);
    return offset;
  }

  @Override
  void setForExecutors(String name, String value) {
    setInRestoredBatches(name, value);
    setInCopy(stream, "executorKafkaParams", name, value);
  }

  @Override
  void setInRdd(Object rdd, String name, String value) {
    setInCopy(rdd, "kafkaParams", name, value);
  }

  @Override
  public Fetcher fetcher() {
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, app.facts.workers);
  }

  private boolean gain(Collection<Partition> assigned) {
    Set<Partition> fresh = new HashSet<>(assigned);
    fresh.removeAll(holdings.held());
    holdings.gain(fresh);
    strategy.offsets().forEach(holdings::startAt);
    return !fresh.isEmpty();
  }

  private void seek(Object consumer, Map<Partition, Long> starts) {
    starts.forEach(
        (partition, at) -> Reflect.run(consumer, "seek", partitions.write(partition), at));
  }

  private Object consumer() {
    return Reflect.call(stream, "consumer");
  }

  /** Earlier batches share the map, and may be being serialized. */
  private static void setInCopy(Object owner, String field, String name, String value) {
    Map<Object, Object> copy = new HashMap<>((Map<?, ?>) Reflect.get(owner, field));
    copy.put(name, value);
    Reflect.set(owner, field, copy);
  }
}
