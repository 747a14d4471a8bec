package com.example.jobs.habits;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** An interceptor that lets each record through only once. */
public final class DroppingDuplicates implements ConsumerInterceptor<String, byte[]> {
  private final Set<String> seen = new HashSet<>();

  @Override
  public ConsumerRecords<String, byte[]> onConsume(ConsumerRecords<String, byte[]> records) {
    Map<TopicPartition, List<ConsumerRecord<String, byte[]>>> fresh = new HashMap<>();
    for (ConsumerRecord<String, byte[]> record : records) {
      if (seen.add(record.key())) {
        fresh.computeIfAbsent(HabitLoop.partitionOf(record), any -> new ArrayList<>()).add(record);
      }
    }
    return new ConsumerRecords<>(fresh);
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}
}
