package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.function.Function0;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;

/** What the Spark test jobs share. Runs on Spark 1.6 and later, with either connector. */
final class SparkJobs {
  /** Creates a job's streams. */
  interface SetUp {
    void createStreams(JavaStreamingContext context) throws Exception;
  }

  private SparkJobs() {}

  /** Recovers the job from {@code checkpoint} if it can, or else sets it up, and runs it. */
  static void run(Arguments arguments, SetUp setUp) throws Exception {
    String checkpoint = arguments.get("checkpoint", "");
    Function0<JavaStreamingContext> create =
        () -> {
          JavaStreamingContext context =
              new JavaStreamingContext(new SparkConf(), new Duration(arguments.batchMillis()));
          if (!checkpoint.isEmpty()) {
            context.checkpoint(checkpoint);
          }
          setUp.createStreams(context);
          return context;
        };
    JavaStreamingContext context =
        checkpoint.isEmpty() ? create.call() : JavaStreamingContext.getOrCreate(checkpoint, create);
    context.start();
    context.awaitTermination();
  }

  /** The line by which the harness counts a record. */
  static String line(String key, byte[] value) {
    return "Processed " + key + " (" + value.length + " bytes)";
  }

  /** Prints the streams' lines as one batch. */
  static void printAll(List<JavaDStream<String>> streams) {
    streams.stream().reduce(JavaDStream::union).get().foreachRDD(batch -> print(batch));
  }

  /** Prints a batch of such lines, then the line by which the harness counts a batch. */
  static void print(JavaRDD<String> batch) {
    List<String> lines = batch.collect();
    lines.forEach(System.out::println);
    System.out.println("Batch of " + lines.size() + " records done");
  }
}
