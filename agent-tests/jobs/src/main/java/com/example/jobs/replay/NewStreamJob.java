package com.example.jobs.replay;

import com.example.consumer.Arguments;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.CanCommitOffsets;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;

/**
 * A 0-10 stream with a {@link FlakyOutput}. It assigns {@code partitions}, or subscribes to {@code
 * topics}. With {@code commits=true} it commits too, and prints that. With {@code dies=true} a
 * failed batch ends it.
 */
public final class NewStreamJob {
  private NewStreamJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    FlakyOutput output = new FlakyOutput(arguments);
    JavaStreamingContext context =
        new JavaStreamingContext(new SparkConf(), new Duration(arguments.batchMillis()));
    JavaInputDStream<ConsumerRecord<String, byte[]>> stream =
        KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            arguments.list("topics").isEmpty()
                ? ConsumerStrategies.<String, byte[]>Assign(
                    arguments.partitions("partitions"),
                    arguments.consumerSettings(),
                    output.store.offsets)
                : ConsumerStrategies.<String, byte[]>Subscribe(
                    arguments.list("topics"), arguments.consumerSettings(), output.store.offsets));
    stream.foreachRDD(
        batch -> {
          List<String> keys = batch.map(ConsumerRecord::key).collect();
          output.write(keys);
          OffsetRange[] ranges = ((HasOffsetRanges) batch.rdd()).offsetRanges();
          for (OffsetRange range : ranges) {
            output.store.put(
                range.topic(), range.partition(), range.fromOffset(), range.untilOffset());
          }
          if (!arguments.list("commits").isEmpty()) {
            ((CanCommitOffsets) stream.inputDStream())
                .commitAsync(
                    ranges,
                    (offsets, failure) ->
                        offsets.forEach(
                            (partition, commit) ->
                                System.out.println(
                                    "Committed " + partition + " " + commit.offset())));
          }
          output.finish(keys);
        });
    context.start();
    if (arguments.list("dies").isEmpty()) {
      Thread.sleep(Long.MAX_VALUE);
    }
    context.awaitTermination();
  }
}
