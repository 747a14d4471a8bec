package com.example.jobs.scheduled;

import com.example.consumer.Arguments;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import scala.Tuple2;

/** {@link Calls} with the 0-10 connector. */
public final class NewRangesJob {
  private NewRangesJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    Calls.<OffsetRange>run(
        arguments,
        OffsetRange::create,
        (context, ranges) ->
            KafkaUtils.<String, byte[]>createRDD(
                    context,
                    arguments.consumerSettings(),
                    ranges.toArray(new OffsetRange[0]),
                    LocationStrategies.PreferConsistent())
                .map(record -> new Tuple2<>(record.key(), record.value()))
                .collect());
  }
}
