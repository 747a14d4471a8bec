package com.example.jobs;

import com.example.consumer.Arguments;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;

/** Reads {@code topics} with a {@code KafkaShareConsumer}. */
public final class ShareGroupJob {
  private ShareGroupJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    Map<String, Object> settings = arguments.consumerSettings();
    settings.remove("enable.auto.commit");
    settings.remove("auto.offset.reset");
    try (KafkaShareConsumer<String, byte[]> consumer = new KafkaShareConsumer<>(settings)) {
      consumer.subscribe(arguments.list("topics"));
      while (true) {
        ConsumerRecords<String, byte[]> records =
            consumer.poll(Duration.ofMillis(arguments.batchMillis()));
        records.forEach(Output::processed);
        Output.batchDone(records.count());
      }
    }
  }
}
