package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.concurrent.CountDownLatch;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;

/**
 * Runs {@code readers} streaming contexts in turn on one Spark context. Each is assigned {@code
 * partitions}, and is stopped once a batch has more. Then the job prints its {@link Leftovers}.
 */
public final class ShortLivedStreamsJob {
  private ShortLivedStreamsJob() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    JavaSparkContext spark = new JavaSparkContext(new SparkConf());
    Leftovers leftovers = new Leftovers();
    for (int left = Integer.parseInt(arguments.get("readers", "1")); left > 0; left--) {
      runOne(spark, arguments, leftovers);
    }
    leftovers.printForever();
  }

  private static void runOne(JavaSparkContext spark, Arguments arguments, Leftovers leftovers)
      throws InterruptedException {
    JavaStreamingContext context =
        new JavaStreamingContext(spark, new Duration(arguments.batchMillis()));
    JavaInputDStream<ConsumerRecord<String, byte[]>> stream =
        KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                arguments.partitions("partitions"), arguments.consumerSettings()));
    leftovers.watch(stream.dstream());
    CountDownLatch widened = new CountDownLatch(1);
    stream.foreachRDD(
        batch -> {
          if (batch.getNumPartitions() > arguments.partitions("partitions").size()) {
            widened.countDown();
          }
        });
    context.start();
    widened.await();
    context.stop(false);
  }
}
