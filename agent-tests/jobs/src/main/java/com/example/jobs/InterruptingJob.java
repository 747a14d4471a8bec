package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Reads {@code partitions}. At the cue {@code interruptAt} it interrupts the threads whose names
 * start with {@code threads}, as a framework does that cancels a task's whole thread group.
 */
public final class InterruptingJob {
  private InterruptingJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    AnyClient.assign(consumer, arguments.partitions("partitions"));
    while (!Cues.isGiven(arguments, "interruptAt")) {
      PlainConsumer.processBatch(consumer, arguments.batchMillis());
    }
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().startsWith(arguments.get("threads", ""))) {
        thread.interrupt();
        System.out.println("Interrupted " + thread.getName());
      }
    }
    System.out.println("The interrupts are sent");
    while (true) {
      PlainConsumer.processBatch(consumer, arguments.batchMillis());
    }
  }
}
