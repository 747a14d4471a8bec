package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;

/**
 * Two {@code Assign} streams that store no offsets, in a job that outlives its errors.
 *
 * <ul>
 *   <li>{@code replays}: partitions that it reads from their start each time
 *   <li>{@code fixed}: partitions that it reads from offset 25 each time
 *   <li>{@code failAt}: a batch of that topic which starts at this offset fails while it is made
 * </ul>
 */
public final class StorelessJob {
  private StorelessJob() {}

  public static void main(String[] args) throws InterruptedException {
    Arguments arguments = new Arguments(args);
    long failAt = Long.parseLong(arguments.get("failAt", "-1"));
    JavaStreamingContext context =
        new JavaStreamingContext(new SparkConf(), new Duration(arguments.batchMillis()));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    arguments.partitions("fixed").forEach(partition -> offsets.put(partition, 25L));
    SparkJobs.printAll(
        Arrays.asList(
            lines(context, arguments, arguments.partitions("replays"), new HashMap<>(), -1),
            lines(context, arguments, arguments.partitions("fixed"), offsets, failAt)));
    context.start();
    Thread.sleep(Long.MAX_VALUE);
  }

  private static JavaDStream<String> lines(
      JavaStreamingContext context,
      Arguments arguments,
      List<TopicPartition> partitions,
      Map<TopicPartition, Long> offsets,
      long failAt) {
    return KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                partitions, arguments.consumerSettings(), offsets))
        .transform(batch -> linesOf(batch, failAt));
  }

  private static JavaRDD<String> linesOf(
      JavaRDD<ConsumerRecord<String, byte[]>> batch, long failAt) {
    for (OffsetRange range : ((HasOffsetRanges) batch.rdd()).offsetRanges()) {
      if (range.fromOffset() == failAt && range.count() > 0) {
        throw new IllegalStateException("The batch could not be made");
      }
    }
    return batch.map(record -> SparkJobs.line(record.key(), record.value()));
  }
}
