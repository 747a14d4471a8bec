package com.example.jobs;

import com.example.consumer.Arguments;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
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
 * An {@code Assign} stream on the rows of the table at {@code offsets}. Its first output prints the
 * records and fails on the one named {@code failOn}. Its second saves the offsets all the same.
 */
public final class TwoOutputsJob {
  private TwoOutputsJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    Class.forName("org.h2.Driver");
    Connection database = DriverManager.getConnection(arguments.get("offsets", ""));
    Map<TopicPartition, Long> offsets = OffsetTable.load(database);
    JavaStreamingContext context =
        new JavaStreamingContext(new SparkConf(), new Duration(arguments.batchMillis()));
    JavaDStream<ConsumerRecord<String, byte[]>> stream =
        KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                offsets.keySet(), arguments.consumerSettings(), offsets));
    String poison = arguments.get("failOn", "none");
    stream.foreachRDD(batch -> print(batch, poison));
    stream.foreachRDD(batch -> save(((HasOffsetRanges) batch.rdd()).offsetRanges(), database));
    context.start();
    // It outlives a failed batch, which awaitTermination() would throw.
    Thread.sleep(Long.MAX_VALUE);
  }

  private static void print(JavaRDD<ConsumerRecord<String, byte[]>> batch, String poison) {
    List<String> lines = batch.map(each -> SparkJobs.line(each.key(), each.value())).collect();
    if (lines.stream().anyMatch(line -> line.contains(" " + poison + " "))) {
      throw new IllegalStateException("The output failed on " + poison);
    }
    lines.forEach(System.out::println);
    System.out.println("Batch of " + lines.size() + " records done");
  }

  private static void save(OffsetRange[] ranges, Connection database) throws SQLException {
    try (PreparedStatement merge =
        database.prepareStatement("MERGE INTO offsets VALUES (?, ?, ?)")) {
      for (OffsetRange range : ranges) {
        merge.setString(1, range.topic());
        merge.setInt(2, range.partition());
        merge.setLong(3, range.untilOffset());
        merge.executeUpdate();
      }
    }
  }
}
