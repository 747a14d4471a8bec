package com.example.jobs.libraries;

import com.example.consumer.Arguments;
import com.example.jobs.LookTimer;
import com.example.jobs.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.storm.kafka.spout.KafkaSpoutConfig;
import org.apache.storm.kafka.spout.subscription.NamedTopicFilter;
import org.apache.storm.kafka.spout.subscription.RoundRobinManualPartitioner;

/**
 * One Storm worker. It runs the only {@code KafkaSpout} task of each of {@code topics}, and the
 * first of two tasks of each of {@code shared}.
 */
public final class StormWorkerJob {
  private StormWorkerJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    List<SpoutTask> tasks = new ArrayList<>();
    arguments
        .list("topics")
        .forEach(topic -> tasks.add(new SpoutTask(config(arguments, topic), 1)));
    arguments
        .list("shared")
        .forEach(topic -> tasks.add(new SpoutTask(config(arguments, topic), 2)));
    while (true) {
      Output.batchDone(tasks.stream().mapToInt(SpoutTask::drain).sum());
    }
  }

  private static KafkaSpoutConfig<String, byte[]> config(Arguments arguments, String topic) {
    return new KafkaSpoutConfig.Builder<String, byte[]>(
            arguments.get("kafka.bootstrap.servers", ""),
            new TimedFilter(topic, new LookTimer(arguments)),
            new RoundRobinManualPartitioner())
        .setProp("group.id", arguments.get("kafka.group.id", ""))
        .setProp("key.deserializer", "org.apache.kafka.common.serialization.StringDeserializer")
        .setProp(
            "value.deserializer", "org.apache.kafka.common.serialization.ByteArrayDeserializer")
        .setProp("metadata.max.age.ms", arguments.get("kafka.metadata.max.age.ms", "300000"))
        .setPollTimeoutMs(arguments.batchMillis())
        .setOffsetCommitPeriodMs(arguments.batchMillis())
        .setPartitionRefreshPeriodMs(arguments.batchMillis())
        .build();
  }

  /** Storm's own filter, which looks again only when the timer is due. */
  private static final class TimedFilter extends NamedTopicFilter {
    private static final long serialVersionUID = 1;

    private final LookTimer timer;
    private HashSet<TopicPartition> known = new HashSet<>();

    TimedFilter(String topic, LookTimer timer) {
      super(Collections.singleton(topic));
      this.timer = timer;
    }

    @Override
    public Set<TopicPartition> getAllSubscribedPartitions(Consumer<?, ?> consumer) {
      if (known.isEmpty() || timer.isDue()) {
        known = new HashSet<>(super.getAllSubscribedPartitions(consumer));
      }
      return known;
    }
  }
}
