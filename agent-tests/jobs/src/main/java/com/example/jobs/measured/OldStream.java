package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.HashMap;
import java.util.Map;
import kafka.common.TopicAndPartition;
import kafka.serializer.DefaultDecoder;
import kafka.serializer.StringDecoder;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka.KafkaUtils;

/** A 0-8 direct stream on the partitions that {@link Inputs} names, timed as {@link Rate} does. */
@SuppressWarnings("deprecation")
public final class OldStream {
  private OldStream() {}

  public static void main(String[] args) throws InterruptedException {
    Rate.measure(args, OldStream::lengths);
  }

  private static JavaDStream<Integer> lengths(Arguments arguments) {
    JavaStreamingContext context =
        new JavaStreamingContext(new SparkConf(), Durations.milliseconds(arguments.batchMillis()));
    Map<TopicAndPartition, Long> offsets = new HashMap<>();
    Inputs.partitions(arguments, arguments.get("topics", ""))
        .forEach(each -> offsets.put(new TopicAndPartition(each.topic(), each.partition()), 0L));
    return KafkaUtils.createDirectStream(
            context,
            String.class,
            byte[].class,
            StringDecoder.class,
            DefaultDecoder.class,
            Integer.class,
            arguments.kafka(),
            offsets,
            record -> record.message().length)
        .map(length -> length);
  }
}
