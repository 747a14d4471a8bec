package com.example.jobs.scheduled;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Tuple2;

/**
 * Runs the list {@code calls}. A call is ranges such as {@code orders:0:10:25}, joined by "+". One
 * that fails does not keep the others from running, and gives exit status 1.
 */
final class Calls {
  /** Makes a connector's {@code OffsetRange}. */
  interface RangeMaker<R> {
    R create(String topic, int partition, long from, long until);
  }

  /** Reads the ranges as one RDD, and returns its keys and values. */
  interface Reader<R> {
    List<Tuple2<String, byte[]>> read(JavaSparkContext context, List<R> ranges);
  }

  private Calls() {}

  static <R> void run(Arguments arguments, RangeMaker<R> maker, Reader<R> reader) {
    JavaSparkContext context = new JavaSparkContext(new SparkConf());
    int status = 0;
    for (String call : arguments.list("calls")) {
      List<R> ranges = new ArrayList<>();
      for (String range : call.split("\\+", -1)) {
        String[] part = range.split(":", -1);
        ranges.add(
            maker.create(
                part[0],
                Integer.parseInt(part[1]),
                Long.parseLong(part[2]),
                Long.parseLong(part[3])));
      }
      try {
        reader.read(context, ranges).forEach(record -> Output.processed(record._1(), record._2()));
      } catch (Exception failure) {
        System.out.println("Call failed: " + call + " " + failure);
        status = 1;
      }
    }
    context.stop();
    System.exit(status);
  }
}
