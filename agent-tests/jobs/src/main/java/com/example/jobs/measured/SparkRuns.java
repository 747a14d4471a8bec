package com.example.jobs.measured;

import com.example.consumer.Arguments;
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
    if (arguments.get("run", "").equals("rate")) {
      Rate.measure(
          args,
          each ->
              new AssignStream(each, new SparkConf()).records.map(record -> record.value().length));
    }
    AssignStream stream = new AssignStream(arguments, new SparkConf());
    AtomicLong left = new AtomicLong(Inputs.number(arguments, "records"));
    stream.records.foreachRDD(
        batch -> {
          if (left.addAndGet(-read(batch)) <= 0) {
            Figures.printTime("ready");
            Figures.end();
          }
        });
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
}
