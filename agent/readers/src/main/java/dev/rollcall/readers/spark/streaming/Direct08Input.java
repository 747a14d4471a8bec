package dev.rollcall.readers.spark.streaming;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.kafka.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import dev.rollcall.support.reflect.TopicPartitions;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The 0-8 connector's direct stream. */
final class Direct08Input extends DirectInput {
  /** Each partition's index in a batch, from the first time that the agent adds one. */
  private final Map<Partition, Integer> order = new HashMap<>();

  private Object[] lastRanges = {};

  Direct08Input(Object stream, SparkApp app) {
    super(stream, app, scalaSettingsOf(stream), keysOf(stream));
  }

  private static TopicPartitions keysOf(Object stream) {
    List<Object> keys = Scala.list(Reflect.call(Reflect.get(stream, "fromOffsets"), "keys"));
    ClassLoader loader = stream.getClass().getClassLoader();
    return new TopicPartitions(
        keys.isEmpty()
            ? Reflect.load(loader, "kafka.common.TopicAndPartition")
            : keys.get(0).getClass());
  }

  @Override
  void open() {
    open(ReaderType.SPARK_ASSIGN, JobClient.scala(kafka.asMap()), null);
    Map<Partition, Long> offsets = offsets();
    reader().hold(offsets.keySet(), offsets);
    if (!app.recovered && wasGivenNoOffsets()) {
      handle().tell(new ReaderEvent.StartsByReset());
    }
    if (app.readers.settings().repairs()) {
      // The run that wrote the checkpoint may have kept an order that Scala's map does not have.
      restoredBatches.stream()
          .map(Direct08Input::rangesOf)
          .max(Comparator.comparingInt(ranges -> ranges.length))
          .ifPresent(ranges -> append(TopicPartitions.readAll(ranges)));
    }
  }

  @Override
  public Map<Partition, Long> givenOffsets() {
    return offsets();
  }

  /** A recovery looks up leaders for {@code fromOffsets}, and fails on a partition not in there. */
  @Override
  void prepare(Map<Partition, AssignmentChange> moves) {
    Set<Partition> added = AssignmentChange.of(AssignmentChange.Kind.ADD, moves);
    if (!added.isEmpty()) {
      append(TopicPartitions.readAll(lastRanges));
      append(TopicPartitions.readAll(Scala.map(Reflect.get(stream, "currentOffsets")).keySet()));
      append(added);
    }
    Object from = Reflect.get(stream, "fromOffsets");
    for (Map.Entry<Partition, AssignmentChange> move : moves.entrySet()) {
      if (move.getValue().kind == AssignmentChange.Kind.ADD) {
        from = Scala.updated(from, partitions.write(move.getKey()), move.getValue().start.offset());
      }
    }
    Reflect.set(stream, "fromOffsets", from);
  }

  /**
   * Scala reorders a map that grows, and jobs take a partition's index in the RDD for its number.
   */
  void keepOrder(Object rdd) {
    lastRanges = rangesOf(rdd);
    if (!order.isEmpty()) {
      Arrays.sort(
          lastRanges,
          Comparator.comparingInt(
              range -> order.getOrDefault(TopicPartitions.read(range), order.size())));
    }
  }

  @Override
  long offsetIn(Object leaderOffset) {
    return (Long) Reflect.call(leaderOffset, "offset");
  }

  @Override
  Object lower(Object leaderOffset, long offset) {
    Object host = Reflect.call(leaderOffset, "host");
    return Reflect.call(leaderOffset, "copy", host, Reflect.call(leaderOffset, "port"), offset);
  }

  @Override
  public void setForExecutors(String name, long bytes) {
    String value = Long.toString(bytes);
    setInRestoredBatches(name, value);
    setInScalaMap(stream, name, value);
  }

  @Override
  void setInRdd(Object rdd, String name, String value) {
    setInScalaMap(rdd, name, value);
  }

  @Override
  public Fetcher fetcher() {
    return kafka.fetcher(Fetcher.Kind.SCALA_DIRECT, true, 0, app.facts.workers);
  }

  /**
   * Given only topics, {@code KafkaUtils} looks the starts up itself, and passes them on as a job
   * would. Only then is the message handler its own, with nothing of the job's in it.
   */
  private boolean wasGivenNoOffsets() {
    Class<?> handler = Reflect.get(stream, "messageHandler").getClass();
    return handler.getName().contains(".KafkaUtils$")
        && Arrays.stream(handler.getDeclaredFields())
            .allMatch(field -> Modifier.isStatic(field.getModifiers()));
  }

  private void append(Collection<Partition> more) {
    more.forEach(partition -> order.putIfAbsent(partition, order.size()));
  }

  private static Object[] rangesOf(Object rdd) {
    return (Object[]) Reflect.call(rdd, "offsetRanges");
  }
}
