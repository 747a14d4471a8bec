package dev.rollcall.spark;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Style;
import dev.rollcall.watch.Plan;
import dev.rollcall.watch.Traits;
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
  Traits describe() {
    holdAt(positions());
    return new Traits(Style.SPARK_ASSIGN, JobClient.scala(kafka.asMap()), kafka)
        .batches(app.batchMillis, false, app.recovered);
  }

  @Override
  void adopt(Map<Partition, Long> offsets) {
    holdAt(offsets);
  }

  /** A recovery looks up leaders for {@code fromOffsets}, and fails on a partition not in there. */
  @Override
  void prepare(Plan plan, Map<Partition, Long> starts) {
    Object from = Reflect.get(stream, "fromOffsets");
    for (Map.Entry<Partition, Start> added : plan.additions().entrySet()) {
      from = Scala.updated(from, partitions.write(added.getKey()), added.getValue().offset());
    }
    Reflect.set(stream, "fromOffsets", from);
  }

  @Override
  boolean subscribes() {
    return false;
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
  void setForExecutors(String name, String value) {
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
