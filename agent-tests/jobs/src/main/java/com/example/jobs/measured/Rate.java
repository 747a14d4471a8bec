package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.java.JavaRDD;

/** Times a stream's first record, warms up for {@code millis}, and measures as long again. */
final class Rate {
  private final long nanos;
  private boolean started;
  private boolean warm;
  private long since;
  private long cpuBefore;
  private long records;

  Rate(Arguments arguments) {
    nanos = TimeUnit.MILLISECONDS.toNanos(Inputs.number(arguments, "millis"));
  }

  /** It takes a mapped RDD, since a Kafka RDD would count by its offsets, without reading. */
  void take(JavaRDD<Integer> lengths) {
    if (!started) {
      lengths.first();
      Figures.printTime("ready");
      started = true;
      since = System.nanoTime();
      return;
    }
    long read = lengths.count();
    if (read == 0) {
      System.out.println("The topic ran out before the measurement ended");
      Runtime.getRuntime().halt(1);
    }
    records += read;
    if (System.nanoTime() - since >= nanos) {
      if (warm) {
        Figures.print("picos", (Figures.cpuNanosOf("") - cpuBefore) * 1_000 / records);
        Figures.end();
      }
      warm = true;
      records = 0;
      cpuBefore = Figures.cpuNanosOf("");
      since = System.nanoTime();
    }
  }
}
