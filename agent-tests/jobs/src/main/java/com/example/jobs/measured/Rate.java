package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.api.java.JavaDStream;

/** Times a stream's first record. Unless {@code times} is 0, it then measures so many batches. */
final class Rate {
  private static final int QUICK_BATCHES = 1_000;
  private static final int BATCHES_TO_WARM_UP = 4;

  /** The agent's threads, its admin client's, and those that run a hook for each batch. */
  private static final String[] THREADS_WITH_AGENT = {
    "rollcall-", "kafka-admin-client-thread", "JobGenerator", "streaming-job-executor"
  };

  private final long measured;
  private int batches;
  private long records;
  private long allBefore;
  private long withAgentBefore;

  private Rate(long measured) {
    this.measured = measured;
  }

  /** The stream must be a mapped one, since a Kafka RDD counts by its offsets, without reading. */
  static void measure(String[] args, Function<Arguments, JavaDStream<Integer>> open)
      throws InterruptedException {
    Arguments arguments = new Arguments(args);
    Rate rate = new Rate(Inputs.number(arguments, "times"));
    if (rate.measured > 0) {
      Stream<String> quick = Stream.of("batch=5", "kafka.group.id=warm-up");
      warmUp(
          open.apply(new Arguments(Stream.concat(Stream.of(args), quick).toArray(String[]::new))));
    }
    JavaDStream<Integer> lengths = open.apply(arguments);
    lengths.foreachRDD(batch -> rate.take(batch));
    lengths.context().start();
    lengths.context().awaitTermination();
  }

  /** What runs once a batch is interpreted at first. A real job is past that within minutes. */
  private static void warmUp(JavaDStream<Integer> stream) throws InterruptedException {
    CountDownLatch left = new CountDownLatch(QUICK_BATCHES);
    stream.foreachRDD(batch -> left.countDown());
    stream.context().start();
    left.await();
    stream.context().stop(true);
  }

  private void take(JavaRDD<Integer> lengths) {
    if (batches++ == 0) {
      lengths.first();
      Figures.printTime("ready");
      if (measured == 0) {
        Figures.end();
      }
      return;
    }
    long read = lengths.count();
    if (read == 0) {
      System.out.println("The topic ran out before the measurement ended");
      Runtime.getRuntime().halt(1);
    }
    records += read;
    if (batches == 1 + BATCHES_TO_WARM_UP) {
      records = 0;
      allBefore = Figures.cpuNanosOf("");
      withAgentBefore = nanosWithAgent();
    } else if (batches == 1 + BATCHES_TO_WARM_UP + measured) {
      Figures.print("hooked", (nanosWithAgent() - withAgentBefore) * 1_000 / records);
      Figures.print("picos", (Figures.cpuNanosOf("") - allBefore) * 1_000 / records);
      Figures.end();
    }
  }

  private static long nanosWithAgent() {
    return Stream.of(THREADS_WITH_AGENT).mapToLong(Figures::cpuNanosOf).sum();
  }
}
