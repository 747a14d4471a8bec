package dev.rollcall.readers.spark.streaming;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderEvent.Unlisted;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.readers.spark.Connectors;
import dev.rollcall.readers.spark.ExecutorSettings;
import dev.rollcall.support.reflect.RebalanceListener;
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

/** The 0-10 connector's direct stream, which keeps a consumer on the driver. */
final class Direct010Input extends DirectInput implements RebalanceListener.Steps {
  private final Strategy strategy;
  private final JobClient client;
  private final boolean subscribes;
  private boolean listens;

  Direct010Input(Object stream, SparkApp app) {
    this(
        stream,
        app,
        new Strategy(stream),
        Connectors.consumerClassOf(Reflect.returnType(stream, "consumer")));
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

  @Override
  void open() {
    ReaderType assigning = strategy.isSparks() ? ReaderType.SPARK_ASSIGN : ReaderType.FIXED;
    open(subscribes ? ReaderType.SPARK_SUBSCRIBE : assigning, client, strategy.pattern());

    List<String> topics = strategy.topics();
    handle().tell(new Subscribed(topics));
    Map<Partition, Long> running = offsets();
    if (!running.isEmpty()) {
      reader().hold(running.keySet(), running);
    } else if (strategy.is("Assign")) {
      holdAssigned();
    }
  }

  /**
   * A job with a fixed list may store what was added to it, and load all that it has stored. Spark
   * seeks to each offset at its start, and fails unless the partition is assigned.
   */
  private void holdAssigned() {
    Settings settings = app.readers.settings();
    Set<Partition> unlisted = strategy.unlisted();
    unlisted.removeIf(partition -> settings.excludes(partition.topic()));
    if (!unlisted.isEmpty() && settings.repairs()) {
      List<Object> all = partitions.append(strategy.assigned(), unlisted);
      strategy.replaceWith(strategy.copyAssigning(all, Collections.emptyList()));
    }
    reader().hold(TopicPartitions.readAll(strategy.assigned()), givenOffsets());
    if (!unlisted.isEmpty()) {
      handle().tell(new Unlisted(unlisted));
    }
  }

  @Override
  public Map<Partition, Long> givenOffsets() {
    return strategy.offsets();
  }

  /**
   * Under {@code auto.offset.reset=none}, the first poll throws if a partition has no offset. It
   * would also give a position to one outside the share, which auto-commit stores.
   */
  void beforeFirstPoll() {
    Settings settings = app.readers.settings();
    boolean mayNarrow = settings.hasShares() && strategy.is("Assign");
    if (!(mayNarrow || resetFails()) || !settings.repairs()) {
      return;
    }
    if (subscribes) {
      listen();
      hold(TopicPartitions.readAll(Reflect.call(consumer(), "assignment")));
    }
    reader().decide();
  }

  /** Spark's own poll would throw next, at each of these partitions that has no commit. */
  @Override
  public void assigning(Collection<Partition> assigned) {
    if (!app.readers.settings().repairs()) {
      return;
    }
    Map<Partition, Long> running = offsets();
    running.keySet().retainAll(new HashSet<>(assigned));
    running.forEach(
        (partition, offset) ->
            Reflect.run(consumer(), "seek", partitions.write(partition), offset));
    hold(assigned);
    reader().decide();
  }

  @Override
  public void failed(Throwable failure) {
    app.readers.failedIn("a rebalance", failure);
  }

  @Override
  void beforeFirstBatch() {
    if (app.recovered) {
      beforeFirstPoll();
    } else if (subscribes && resetFails() && app.readers.settings().repairs()) {
      listen();
    }
  }

  @Override
  void prepare(Map<Partition, AssignmentChange> moves) {
    Object consumer = consumer();
    Set<Partition> added = AssignmentChange.of(AssignmentChange.Kind.ADD, moves);
    List<Object> outside =
        partitions.append(
            Collections.emptyList(), AssignmentChange.of(AssignmentChange.Kind.WITHHOLD, moves));
    if (added.isEmpty() && outside.isEmpty()) {
      seek(consumer, moves);
      return;
    }
    Object changed = strategy.copyAssigning(partitions.append(strategy.assigned(), added), outside);
    List<Object> before = new ArrayList<>((Collection<?>) Reflect.call(consumer, "assignment"));
    List<Object> after = partitions.append(before, added);
    after.removeAll(new HashSet<>(outside));
    try {
      Reflect.run(consumer, "assign", after);
      seek(consumer, moves);
      // The driver's consumer only asks for offsets, and must not fetch.
      Reflect.run(consumer, "pause", partitions.append(Collections.emptyList(), added));
      strategy.replaceWith(changed);
    } catch (RuntimeException failure) {
      Reflect.run(consumer, "assign", before);
      throw failure;
    }
  }

  @Override
  long offsetIn(Object end) {
    return (Long) end;
  }

  @Override
  Object lower(Object end, long offset) {
    return offset;
  }

  /** The driver's consumer stands at the log's end, and auto-commit would store that. */
  @Override
  void stopsAt(Object key, long offset) {
    Reflect.run(consumer(), "seek", key, offset);
  }

  @Override
  public void setForExecutors(String name, long bytes) {
    String value = Long.toString(bytes);
    setInRestoredBatches(name, value);
    ExecutorSettings.set(stream, name, value);
  }

  @Override
  void setInRdd(Object rdd, String name, String value) {
    setInCopy(rdd, "kafkaParams", name, value);
  }

  @Override
  public Fetcher fetcher() {
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, app.facts.workers);
  }

  private boolean resetFails() {
    return "none".equalsIgnoreCase(kafka.text("auto.offset.reset"));
  }

  /** A strategy of the job's own may have a listener, which this would replace. */
  private void listen() {
    if (!listens && strategy.isSparks()) {
      listens = true;
      Object listener =
          RebalanceListener.around(
              null, Connectors.consumerClassOf(Reflect.returnType(stream, "consumer")), this);
      Pattern pattern = strategy.pattern();
      Reflect.run(consumer(), "subscribe", pattern == null ? strategy.topics() : pattern, listener);
    }
  }

  private void hold(Collection<Partition> assigned) {
    Set<Partition> all = new HashSet<>(assigned);
    all.addAll(offsets().keySet());
    if (!all.isEmpty()) {
      reader().hold(all, givenOffsets());
    }
  }

  private void seek(Object consumer, Map<Partition, AssignmentChange> moves) {
    moves.forEach(
        (partition, move) -> {
          if (move.kind != AssignmentChange.Kind.WITHHOLD) {
            Reflect.run(consumer, "seek", partitions.write(partition), move.start.offset());
          }
        });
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
