package com.example.jobs;

import com.example.consumer.Arguments;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.Time;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import org.apache.spark.util.ManualClock;
import scala.Tuple2;

/**
 * An {@code Assign} stream on the rows of the table at {@code offsets}. It collects each batch.
 *
 * <ul>
 *   <li>{@code store}: {@code update} misses a new row in silence, {@code strict} throws on one,
 *       {@code merge} keeps it
 *   <li>{@code failOn}: the output fails on this record, and the job goes on with the next batch
 *   <li>{@code summary=true}: prints a line for each partition of a batch, not for each record
 *   <li>{@code work}: milliseconds between the output of a batch and the saving of its offsets
 *   <li>{@code secondBatchAt}: a cue. Spark gets a manual clock, which stands still after the first
 *       batch until then
 * </ul>
 */
public final class SqlStoreJob {
  private final Arguments arguments;
  private final Connection database;
  private boolean lastBatchFailed;

  private SqlStoreJob(Arguments arguments) throws Exception {
    this.arguments = arguments;
    Class.forName("org.h2.Driver");
    database = DriverManager.getConnection(arguments.get("offsets", ""));
    database.setAutoCommit(false);
  }

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    SqlStoreJob job = new SqlStoreJob(arguments);
    Map<TopicPartition, Long> offsets = OffsetTable.load(job.database);
    SparkConf conf = new SparkConf();
    boolean cued = !arguments.list("secondBatchAt").isEmpty();
    if (cued) {
      conf.set("spark.streaming.clock", ManualClock.class.getName());
    }
    JavaStreamingContext context =
        new JavaStreamingContext(conf, new Duration(arguments.batchMillis()));
    KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                offsets.keySet(), arguments.consumerSettings(), offsets))
        .foreachRDD(job::process);
    context.start();
    if (cued) {
      job.driveClock(context);
    }
    if (job.goesOnAfterFailure()) {
      Thread.sleep(Long.MAX_VALUE);
    }
    context.awaitTermination();
  }

  /** After the cue, a batch is due every half second. It returns once the context has stopped. */
  private void driveClock(JavaStreamingContext context) throws InterruptedException {
    ManualClock clock = (ManualClock) context.ssc().scheduler().clock();
    clock.advance(arguments.batchMillis());
    while (!context.awaitTerminationOrTimeout(500)) {
      if (Cues.isGiven(arguments, "secondBatchAt")) {
        clock.advance(arguments.batchMillis());
      }
    }
  }

  private boolean goesOnAfterFailure() {
    return !arguments.list("failOn").isEmpty();
  }

  private void process(JavaRDD<ConsumerRecord<String, byte[]>> batch, Time time)
      throws SQLException, InterruptedException {
    // Spark runs further batches while the job ends. Saving one would skip the one that failed.
    if (lastBatchFailed && !goesOnAfterFailure()) {
      throw new IllegalStateException("An earlier batch failed");
    }
    lastBatchFailed = true;
    List<Tuple2<String, byte[]>> records =
        batch.map(record -> new Tuple2<>(record.key(), record.value())).collect();
    String poison = arguments.get("failOn", "");
    if (records.stream().anyMatch(record -> record._1().equals(poison))) {
      throw new IllegalStateException("The output failed on " + poison);
    }
    print(records);
    Thread.sleep(Long.parseLong(arguments.get("work", "0")));
    save(((HasOffsetRanges) batch.rdd()).offsetRanges());
    System.out.println("Batch of " + records.size() + " records done at " + time.milliseconds());
    lastBatchFailed = false;
  }

  private void print(List<Tuple2<String, byte[]>> records) {
    if (!Boolean.parseBoolean(arguments.get("summary", ""))) {
      records.forEach(record -> System.out.println(SparkJobs.line(record._1(), record._2())));
      return;
    }
    records.stream()
        .map(Tuple2::_1)
        .collect(Collectors.groupingBy(key -> key.substring(0, key.lastIndexOf('/'))))
        .values()
        .forEach(keys -> System.out.println("Collected " + keys.size() + " from " + keys.get(0)));
  }

  private void save(OffsetRange[] ranges) throws SQLException {
    String store = arguments.get("store", "update");
    String sql =
        store.equals("merge")
            ? "MERGE INTO offsets (next_offset, topic, part) VALUES (?, ?, ?)"
            : "UPDATE offsets SET next_offset = ? WHERE topic = ? AND part = ?";
    try (PreparedStatement write = database.prepareStatement(sql)) {
      for (OffsetRange range : ranges) {
        write.setLong(1, range.untilOffset());
        write.setString(2, range.topic());
        write.setInt(3, range.partition());
        if (write.executeUpdate() != 1 && store.equals("strict")) {
          database.rollback();
          throw new SQLException("No row for " + range.topicPartition());
        }
      }
    }
    database.commit();
  }
}
