package com.example.jobs.libraries;

import com.example.jobs.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.kafka.spout.KafkaSpout;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.metrics2.StormMetricRegistry;
import org.apache.storm.spout.ISpoutOutputCollector;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;

/** Drives the first task of a {@code KafkaSpout} as Storm's executor does, with no cluster. */
final class SpoutTask {
  private static final String COMPONENT = "spout";
  // A tuple is (topic, partition, offset, key, value).
  private static final int KEY = 3;
  private static final int VALUE = 4;

  private final KafkaSpout<String, byte[]> spout;
  private final List<Object> unacknowledged = new ArrayList<>();

  SpoutTask(KafkaSpoutConfig<String, byte[]> config, int tasks) {
    spout = new KafkaSpout<>(config);
    spout.open(new HashMap<>(), context(tasks), new SpoutOutputCollector(new Collector()));
    spout.activate();
  }

  /** Takes and acknowledges tuples until none comes. Returns their number. */
  int drain() {
    int tuples = 0;
    for (spout.nextTuple(); !unacknowledged.isEmpty(); spout.nextTuple()) {
      tuples += unacknowledged.size();
      unacknowledged.forEach(spout::ack);
      unacknowledged.clear();
    }
    return tuples;
  }

  private static TopologyContext context(int tasks) {
    List<Integer> ids = IntStream.range(0, tasks).boxed().collect(Collectors.toList());
    Map<Integer, String> components =
        ids.stream().collect(Collectors.toMap(id -> id, id -> COMPONENT));
    return new TopologyContext(
        new StormTopology(),
        new HashMap<>(),
        components,
        Collections.singletonMap(COMPONENT, ids),
        new HashMap<>(),
        new HashMap<>(),
        "topology",
        "",
        "",
        0,
        0,
        Collections.singletonList(0),
        new HashMap<>(),
        new HashMap<>(),
        new HashMap<>(),
        new HashMap<>(),
        new AtomicBoolean(),
        new StormMetricRegistry());
  }

  private final class Collector implements ISpoutOutputCollector {
    @Override
    public List<Integer> emit(String stream, List<Object> tuple, Object messageId) {
      Output.processed((String) tuple.get(KEY), (byte[]) tuple.get(VALUE));
      unacknowledged.add(messageId);
      return Collections.emptyList();
    }

    @Override
    public void emitDirect(int task, String stream, List<Object> tuple, Object messageId) {
      emit(stream, tuple, messageId);
    }

    @Override
    public long getPendingCount() {
      return unacknowledged.size();
    }

    @Override
    public void flush() {}

    @Override
    public void reportError(Throwable error) {
      throw new IllegalStateException(error);
    }
  }
}
