package com.example.jobs.scheduled;

import com.example.consumer.Arguments;
import kafka.serializer.DefaultDecoder;
import kafka.serializer.StringDecoder;
import org.apache.spark.streaming.kafka.KafkaUtils;

/** {@link Calls} with the 0-8 connector. */
@SuppressWarnings("deprecation")
public final class OldRangesJob {
  private OldRangesJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    Calls.<org.apache.spark.streaming.kafka.OffsetRange>run(
        arguments,
        org.apache.spark.streaming.kafka.OffsetRange::create,
        (context, ranges) ->
            KafkaUtils.createRDD(
                    context,
                    String.class,
                    byte[].class,
                    StringDecoder.class,
                    DefaultDecoder.class,
                    arguments.kafka(),
                    ranges.toArray(new org.apache.spark.streaming.kafka.OffsetRange[0]))
                .collect());
  }
}
