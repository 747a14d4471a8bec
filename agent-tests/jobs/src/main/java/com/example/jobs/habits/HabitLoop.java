package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Runs a consumer on a thread of its own for each {@link Habit} that is given as an argument, such
 * as {@code BUFFERS=orders}. It assigns partition 0 of that topic, in a group of the topic's name.
 */
public final class HabitLoop {
  final String topic;
  final List<TopicPartition> list;
  final long millis;
  final List<ConsumerRecord<String, byte[]>> buffer = new ArrayList<>();
  final KafkaConsumer<String, byte[]> consumer;
  long counter;
  private final Arguments arguments;

  private HabitLoop(Arguments arguments, String topic) {
    this.arguments = arguments;
    this.topic = topic;
    this.list = Collections.singletonList(new TopicPartition(topic, 0));
    this.millis = arguments.batchMillis();
    this.consumer = create(false);
  }

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    for (Habit habit : Habit.values()) {
      for (String topic : arguments.list(habit.name())) {
        new Thread(() -> new HabitLoop(arguments, topic).run(habit), habit.name()).start();
      }
    }
  }

  static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
    return new TopicPartition(record.topic(), record.partition());
  }

  KafkaConsumer<String, byte[]> create(boolean autoCommit) {
    Map<String, Object> settings = arguments.consumerSettings();
    settings.put("group.id", topic);
    settings.put("enable.auto.commit", autoCommit);
    return new KafkaConsumer<>(settings);
  }

  ConsumerRecords<String, byte[]> poll() {
    return consumer.poll(Duration.ofMillis(millis));
  }

  void process(ConsumerRecord<String, byte[]> record) {
    Output.processed(record);
  }

  void commitPast(ConsumerRecord<?, ?> record) {
    consumer.commitSync(
        Collections.singletonMap(partitionOf(record), new OffsetAndMetadata(record.offset() + 1)));
  }

  private void run(Habit habit) {
    try {
      if (habit != Habit.POLLS_ONCE) {
        consumer.assign(list);
      }
      while (true) {
        habit.turn.take(this);
      }
    } catch (InterruptedException | RuntimeException failure) {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }
}
