package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kafka.common.TopicAndPartition;
import kafka.message.MessageAndMetadata;
import kafka.serializer.DefaultDecoder;
import kafka.serializer.StringDecoder;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.kafka.KafkaUtils;

/**
 * The Java form of the 0-8 direct stream, from offset 0 of {@code partitions}. It may have a second
 * such stream on {@code sibling}, and one of the job's own stream class on {@code subclassed}. With
 * {@code indexes=true} it prints which partition each index of a batch holds.
 */
@SuppressWarnings("deprecation")
public final class OldConnectorJob {
  private OldConnectorJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    SparkJobs.run(
        arguments,
        context -> {
          List<JavaDStream<String>> streams = new ArrayList<>();
          for (String name : Arrays.asList("partitions", "sibling")) {
            if (!arguments.list(name).isEmpty()) {
              streams.add(
                  KafkaUtils.createDirectStream(
                      context,
                      String.class,
                      byte[].class,
                      StringDecoder.class,
                      DefaultDecoder.class,
                      String.class,
                      arguments.kafka(),
                      fromStart(arguments, name),
                      OldConnectorJob::line));
            }
          }
          if (!arguments.list("subclassed").isEmpty()) {
            streams.add(
                OwnOldStream.create(
                    context, arguments.kafka(), fromStart(arguments, "subclassed")));
          }
          if (!arguments.list("indexes").isEmpty()) {
            streams.get(0).foreachRDD(batch -> printIndexes(batch));
          }
          SparkJobs.printAll(streams);
        });
  }

  static String line(MessageAndMetadata<String, byte[]> record) {
    return SparkJobs.line(record.key(), record.message());
  }

  private static void printIndexes(JavaRDD<String> batch) {
    List<List<String>> byIndex = batch.glom().collect();
    if (byIndex.stream().noneMatch(List::isEmpty)) {
      System.out.println(
          "Indexes "
              + byIndex.stream()
                  .map(lines -> lines.get(0).split("/", -1)[1])
                  .collect(Collectors.joining()));
    }
  }

  private static Map<TopicAndPartition, Long> fromStart(Arguments arguments, String name) {
    Map<TopicAndPartition, Long> offsets = new HashMap<>();
    for (TopicPartition partition : arguments.partitions(name)) {
      offsets.put(new TopicAndPartition(partition.topic(), partition.partition()), 0L);
    }
    return offsets;
  }
}
