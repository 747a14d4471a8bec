package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;

/** A Spark job, in the form that {@code run} names. */
public final class SparkRuns {
  private SparkRuns() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    if (arguments.get("run", "").equals("many")) {
      runBatches(arguments);
    }
    AssignStream stream = new AssignStream(arguments, new SparkConf());
    if (arguments.get("run", "").equals("rate")) {
      Rate rate = new Rate(arguments);
      stream.records.foreachRDD(batch -> rate.take(batch));
    } else {
      AtomicLong left = new AtomicLong(Inputs.number(arguments, "records"));
      stream.records.foreachRDD(
          batch -> {
            if (left.addAndGet(-read(batch)) <= 0) {
              Figures.printTime("ready");
              Figures.end();
            }
          });
    }
    stream.context.start();
    stream.context.awaitTermination();
  }

  private static void runBatches(Arguments arguments) throws InterruptedException {
    AssignStream stream = AssignStream.stepped(arguments, new SparkConf());
    for (long done = 1; done <= Inputs.number(arguments, "times"); done++) {
      stream.step();
      if (done == Inputs.number(arguments, "warm")) {
        Figures.printMemory("warm");
      }
    }
    Figures.printMemory("end");
    Figures.end();
  }

  /** A Kafka RDD would count by its offsets, without reading. */
  private static long read(JavaRDD<ConsumerRecord<String, byte[]>> batch) {
    return batch.map(record -> record.value().length).count();
  }

  /** Times the first record, warms up for {@code millis}, and measures as long again. */
  private static final class Rate {
    private final long nanos;
    private boolean started;
    private boolean warm;
    private long since;
    private long records;

    Rate(Arguments arguments) {
      nanos = TimeUnit.MILLISECONDS.toNanos(Inputs.number(arguments, "millis"));
    }

    void take(JavaRDD<ConsumerRecord<String, byte[]>> batch) {
      if (!started) {
        batch.map(record -> record.value().length).first();
        Figures.printTime("ready");
        started = true;
        since = System.nanoTime();
        return;
      }
      long read = read(batch);
      if (read == 0) {
        System.out.println("The topic ran out before the measurement ended");
        Runtime.getRuntime().halt(1);
      }
      records += read;
      if (System.nanoTime() - since >= nanos) {
        if (warm) {
          Figures.printRate(records, since);
          Figures.end();
        }
        warm = true;
        records = 0;
        since = System.nanoTime();
      }
    }
  }
}
