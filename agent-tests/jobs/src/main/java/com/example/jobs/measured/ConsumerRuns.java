package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** A plain consumer, in the form that {@code run} names. */
public final class ConsumerRuns {
  private ConsumerRuns() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    switch (arguments.get("run", "")) {
      case "rate":
        readForAWhile(arguments);
        break;
      case "all":
        readAll(arguments);
        break;
      case "many":
        openAndClose(arguments);
        break;
      default:
        idle(arguments);
    }
    Figures.end();
  }

  /** Warms up for {@code millis}, and measures as long again. It rereads its {@code records}. */
  private static void readForAWhile(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = Inputs.consumer(arguments);
    long inTopic = Inputs.number(arguments, "records");
    long nanos = TimeUnit.MILLISECONDS.toNanos(Inputs.number(arguments, "millis"));
    long inPass = Inputs.awaitRecords(consumer);
    for (boolean warm : new boolean[] {false, true}) {
      long start = System.nanoTime();
      long records = 0;
      while (records == 0 || System.nanoTime() - start < nanos) {
        int polled = Inputs.poll(consumer);
        records += polled;
        inPass += polled;
        if (inPass >= inTopic) {
          inPass = 0;
          consumer.assignment().forEach(partition -> consumer.seek(partition, 0));
        }
      }
      if (warm) {
        Figures.printRate(records, start);
      }
    }
  }

  private static void readAll(Arguments arguments) {
    KafkaConsumer<String, byte[]> consumer = Inputs.consumer(arguments);
    long left = Inputs.number(arguments, "records");
    while (left > 0) {
      left -= Inputs.poll(consumer);
    }
    Figures.printTime("ready");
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
