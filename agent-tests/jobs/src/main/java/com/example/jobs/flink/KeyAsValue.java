package com.example.jobs.flink;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Gives Flink each record's identity as its value. Its ways to read a key differ by version. */
public final class KeyAsValue implements ConsumerInterceptor<byte[], byte[]> {
  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> changed = new HashMap<>();
    for (ConsumerRecord<byte[], byte[]> r : records) {
      changed
          .computeIfAbsent(new TopicPartition(r.topic(), r.partition()), any -> new ArrayList<>())
          .add(new ConsumerRecord<>(r.topic(), r.partition(), r.offset(), r.key(), r.key()));
    }
    return new ConsumerRecords<>(changed);
  }

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}

  @Override
  public void configure(Map<String, ?> settings) {}
}
