package dev.rollcall.spark;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.core.Move;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.Scala;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Style;
import java.util.List;
import java.util.Map;

/** The 0-8 connector's direct stream. */
final class Direct08Input extends DirectInput {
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
    open(Style.SPARK_ASSIGN, JobClient.scala(kafka.asMap()), null);
    Map<Partition, Long> offsets = offsets();
    reader().hold(offsets.keySet(), offsets);
  }

  @Override
  public Map<Partition, Long> givenOffsets() {
    return offsets();
  }

  /** A recovery looks up leaders for {@code fromOffsets}, and fails on a partition not in there. */
  @Override
  void prepare(Map<Partition, Move> moves) {
    Object from = Reflect.get(stream, "fromOffsets");
    for (Map.Entry<Partition, Move> move : moves.entrySet()) {
      if (move.getValue().kind == Move.Kind.ADD) {
        from = Scala.updated(from, partitions.write(move.getKey()), move.getValue().start.offset());
      }
    }
    Reflect.set(stream, "fromOffsets", from);
  }

  @Override
  long offsetIn(Object leaderOffset) {
    return (Long) Reflect.call(leaderOffset, "offset");
  }

  @Override
  Object lower(Object key, Object leaderOffset, long offset) {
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
}
