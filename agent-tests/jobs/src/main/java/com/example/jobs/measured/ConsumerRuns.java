package com.example.jobs.measured;

import com.example.consumer.Arguments;
import com.example.jobs.LookUpLoopJob;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A plain consumer, in the form that {@code run} names. */
public final class ConsumerRuns {
  private ConsumerRuns() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    switch (arguments.get("run", "")) {
      case "fleet":
        idleApart(arguments);
        break;
      case "all":
        readAll(arguments);
        break;
      case "lookups":
        lookUp(arguments);
        break;
      case "siblings":
        readAsSiblings(arguments);
        break;
      case "brief":
        openInTurn(arguments);
        break;
      case "many":
        openAndClose(arguments);
        break;
      default:
        idle(arguments);
    }
    Figures.end();
  }

  /** Consumers that share no look-up, as if each had a JVM of its own, until the job is stopped. */
  private static void idleApart(Arguments arguments) throws InterruptedException {
    List<KafkaConsumer<String, byte[]>> consumers = new ArrayList<>();
    for (long number = 0; number < Inputs.number(arguments, "times"); number++) {
      Map<String, Object> settings = new HashMap<>(arguments.consumerSettings());
      settings.put("connections.max.idle.ms", 600_000 + number);
      KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(settings);
      consumer.assign(Inputs.partitions(arguments, arguments.get("topics", "")));
      consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
      consumers.add(consumer);
    }
    consumers.forEach(consumer -> consumer.poll(Duration.ZERO));
    System.out.println("All have polled");
    while (true) {
      TimeUnit.SECONDS.sleep(10);
      consumers.forEach(consumer -> consumer.poll(Duration.ZERO));
    }
  }

  /**
   * One consumer for each partition, each reading before the next is made, and all closed in turn.
   * Prints the CPU time of the agent's core, whose thread ends with the last of them.
   */
  private static void readAsSiblings(Arguments arguments) {
    List<KafkaConsumer<String, byte[]>> consumers = new ArrayList<>();
    for (TopicPartition partition : Inputs.partitions(arguments, arguments.get("topics", ""))) {
      KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
      consumer.assign(Collections.singleton(partition));
      consumer.seek(partition, 0);
      Inputs.awaitRecords(consumer);
      consumers.add(consumer);
    }
    consumers.forEach(consumer -> consumer.poll(Duration.ZERO));
    Thread core =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> thread.getName().equals("rollcall-core"))
            .findAny()
            .orElseThrow(IllegalStateException::new);
    consumers.forEach(KafkaConsumer::close);
    Figures.print("core", ManagementFactory.getThreadMXBean().getThreadCpuTime(core.getId()));
  }

  private static void readAll(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = Inputs.consumer(arguments);
    long left = Inputs.number(arguments, "records");
    while (left > 0) {
      left -= Inputs.poll(consumer);
    }
    Figures.printTime("ready");
  }

  /**
   * Runs the loop twice, the second time on later offsets, and prints the microseconds of each
   * pass.
   */
  private static void lookUp(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(arguments.consumerSettings());
    List<TopicPartition> partitions = arguments.partitions("partitions");
    long turns = Inputs.number(arguments, "times");
    int turn = 0;
    for (String pass : new String[] {"cold", "warm"}) {
      long start = System.nanoTime();
      for (long left = turns; left > 0; left--) {
        LookUpLoopJob.lookUp(consumer, partitions, turn++);
      }
      Figures.print(pass, TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start));
    }
  }

  /** Prints the microseconds of each consumer's life, once as many again have warmed the JVM up. */
  private static void openInTurn(Arguments arguments) {
    long times = Inputs.number(arguments, "times");
    for (long number = -times; number < times; number++) {
      long start = System.nanoTime();
      try (KafkaConsumer<String, byte[]> consumer = Inputs.consumer(arguments)) {
        Inputs.awaitRecords(consumer);
      }
      if (number >= 0) {
        Figures.print("life", TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - start));
      }
    }
  }

  private static void openAndClose(Arguments arguments) throws InterruptedException {
    long warm = Inputs.number(arguments, "warm");
    useUp(arguments, warm);
    Figures.printMemory("warm");
    useUp(arguments, Inputs.number(arguments, "times") - warm);
    Figures.printMemory("end");
  }

  /** Each consumer is assigned, polls until it has records, and is closed. Several run at once. */
  private static void useUp(Arguments arguments, long consumers) {
    LongStream.range(0, consumers)
        .parallel()
        .forEach(
            each -> {
              try (KafkaConsumer<String, byte[]> consumer = Inputs.consumer(arguments)) {
                Inputs.awaitRecords(consumer);
              }
            });
  }

  /** One consumer for each of the {@code topics}, until the job is stopped. */
  private static void idle(Arguments arguments) {
    List<KafkaConsumer<String, byte[]>> consumers = new ArrayList<>();
    arguments.list("topics").forEach(topic -> consumers.add(Inputs.consumer(arguments, topic)));
    while (true) {
      consumers.forEach(Inputs::poll);
    }
  }
}
