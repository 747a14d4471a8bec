package com.example.jobs.measured;

import com.example.consumer.Arguments;
import org.apache.spark.api.java.JavaRDD;

/** Times a stream's first record. Unless {@code times} is 0, it then measures so many batches. */
final class Rate {
  private static final int BATCHES_TO_WARM_UP = 4;

  private final long measured;
  private int batches;
  private long records;
  private long allBefore;
  private long tasksBefore;

  Rate(Arguments arguments) {
    measured = Inputs.number(arguments, "times");
  }

  /** It takes a mapped RDD, since a Kafka RDD would count by its offsets, without reading. */
  void take(JavaRDD<Integer> lengths) {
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
    long all = Figures.cpuNanosOf("");
    long tasks = Figures.cpuNanosOf("Executor task");
    if (batches == 1 + BATCHES_TO_WARM_UP) {
      records = 0;
      allBefore = all;
      tasksBefore = tasks;
    } else if (batches == 1 + BATCHES_TO_WARM_UP + measured) {
      Figures.print("picos", (all - allBefore) * 1_000 / records);
      Figures.print("driver", (all - allBefore - (tasks - tasksBefore)) * 1_000 / records);
      Figures.end();
    }
  }
}
