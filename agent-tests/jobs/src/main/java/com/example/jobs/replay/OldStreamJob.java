package com.example.jobs.replay;

import com.example.consumer.Arguments;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import kafka.common.TopicAndPartition;
import kafka.message.MessageAndMetadata;
import kafka.serializer.DefaultDecoder;
import kafka.serializer.StringDecoder;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka.KafkaUtils;
import scala.Tuple2;

/**
 * A 0-8 stream with a {@link FlakyOutput}. Without stored offsets, it leaves its start to Spark.
 */
@SuppressWarnings("deprecation")
public final class OldStreamJob {
  private OldStreamJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    FlakyOutput output = new FlakyOutput(arguments);
    JavaStreamingContext context =
        new JavaStreamingContext(new SparkConf(), new Duration(arguments.batchMillis()));
    Map<TopicAndPartition, Long> offsets = new HashMap<>();
    output.store.offsets.forEach(
        (key, offset) -> offsets.put(new TopicAndPartition(key.topic(), key.partition()), offset));
    if (offsets.isEmpty()) {
      HashSet<String> topics = new HashSet<>();
      arguments.partitions("partitions").forEach(partition -> topics.add(partition.topic()));
      KafkaUtils.createDirectStream(
              context,
              String.class,
              byte[].class,
              StringDecoder.class,
              DefaultDecoder.class,
              arguments.kafka(),
              topics)
          .foreachRDD(
              batch -> {
                process(batch.map(Tuple2::_1).collect(), batch.rdd(), output);
              });
    } else {
      KafkaUtils.createDirectStream(
              context,
              String.class,
              byte[].class,
              StringDecoder.class,
              DefaultDecoder.class,
              String.class,
              arguments.kafka(),
              offsets,
              MessageAndMetadata<String, byte[]>::key)
          .foreachRDD(
              batch -> {
                process(batch.collect(), batch.rdd(), output);
              });
    }
    context.start();
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void process(List<String> keys, Object rdd, FlakyOutput output) throws Exception {
    output.write(keys);
    // Java 8 warns of a deprecated import, whatever is suppressed.
    for (org.apache.spark.streaming.kafka.OffsetRange range :
        ((org.apache.spark.streaming.kafka.HasOffsetRanges) rdd).offsetRanges()) {
      output.store.put(range.topic(), range.partition(), range.fromOffset(), range.untilOffset());
    }
    output.finish(keys);
  }
}
