package com.example.jobs;

import com.example.consumer.AnyClient;
import com.example.consumer.Arguments;
import com.example.consumer.PlainConsumer;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * Reads {@code partitions}. At the cue {@code fillAt} it keeps its heap full for two seconds,
 * {@code times} times, and reads on. Like Spark, it ends if any thread dies of an error.
 */
public final class FullHeapJob {
  private static Object[] ballast = {};
  private static volatile boolean aThreadDied;

  private FullHeapJob() {}

  public static void main(String[] args) {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> aThreadDied = true);
    Arguments arguments = new Arguments(args);
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    AnyClient.assign(consumer, arguments.partitions("partitions"));
    while (!Cues.isGiven(arguments, "fillAt")) {
      PlainConsumer.processBatch(consumer, arguments.batchMillis());
    }
    for (int left = Integer.parseInt(arguments.get("times", "1")); left > 0; left--) {
      fillHeap();
      for (int poll = 0; poll < 8; poll++) {
        PlainConsumer.processBatch(consumer, arguments.batchMillis());
      }
    }
    System.out.println("The heap is free again");
    while (!aThreadDied) {
      PlainConsumer.processBatch(consumer, arguments.batchMillis());
    }
    System.exit(1);
  }

  /** It also takes what other threads let go of meanwhile. */
  private static void fillHeap() {
    Object[] none = {};
    long twoSeconds = TimeUnit.SECONDS.toNanos(2);
    for (int size = 1 << 18; size > 0; size /= 8) {
      takeAll(size);
    }
    long fullAt = System.nanoTime();
    while (System.nanoTime() - fullAt < twoSeconds) {
      takeAll(1);
    }
    ballast = none;
  }

  private static void takeAll(int size) {
    try {
      while (true) {
        Object[] link = new Object[size];
        link[0] = ballast;
        ballast = link;
      }
    } catch (OutOfMemoryError full) {
      // As planned.
    }
  }
}
