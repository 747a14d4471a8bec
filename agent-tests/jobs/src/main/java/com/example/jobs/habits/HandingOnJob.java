package com.example.jobs.habits;

import com.example.consumer.Arguments;
import com.example.jobs.LookTimer;
import com.example.jobs.Output;
import java.time.Duration;
import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Reads {@code partitions} on the main thread. At the cue {@code look} it hands that consumer on to
 * a thread that makes long polls, and reads {@code sibling} with a second one. Its one commit is a
 * transaction for the second.
 */
public final class HandingOnJob {
  private HandingOnJob() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    Duration usual = Duration.ofMillis(arguments.batchMillis());
    KafkaConsumer<String, byte[]> first = assigned(arguments, "partitions");
    LookTimer timer = new LookTimer(arguments);
    while (!timer.isDue()) {
      poll(first, usual);
    }
    Thread worker =
        new Thread(
            () -> {
              while (true) {
                poll(first, Duration.ofMinutes(1));
              }
            });
    worker.start();
    // A consumer takes only one thread at a time, so the worker must be inside its poll.
    while (Arrays.stream(worker.getStackTrace())
        .noneMatch(frame -> frame.getMethodName().equals("select"))) {
      Thread.sleep(10);
    }
    KafkaConsumer<String, byte[]> second = assigned(arguments, "sibling");
    poll(second, usual);
    Transactions.commit(arguments, second);
    System.out.println("The second consumer reads");
    while (true) {
      poll(second, usual);
    }
  }

  private static KafkaConsumer<String, byte[]> assigned(Arguments arguments, String name) {
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    consumer.assign(arguments.partitions(name));
    return consumer;
  }

  private static void poll(KafkaConsumer<String, byte[]> consumer, Duration timeout) {
    ConsumerRecords<String, byte[]> records = consumer.poll(timeout);
    records.forEach(Output::processed);
    Output.batchDone(records.count());
  }
}
