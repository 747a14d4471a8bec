package com.example.jobs;

import com.example.consumer.Arguments;
import java.io.File;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.Time;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.streaming.kafka010.OffsetRange;
import org.apache.spark.util.ManualClock;

/**
 * An {@code Assign} stream on the rows of the table at {@code offsets}, which it only updates. It
 * notes the offsets of each batch, and its output saves the newest that were noted.
 *
 * <ul>
 *   <li>{@code batches}: a file. A batch is due for each of its bytes, on a manual clock
 *   <li>{@code outputs}: a file. If it is given, each output waits for a byte of it
 *   <li>{@code note}: {@code transform} notes a batch when it is made. {@code output} does that in
 *       an output of its own, and {@code reading} also reads the records there
 *   <li>{@code window}: the output takes this many batches at a time
 * </ul>
 */
public final class SteppedJob {
  private static final long BATCH_MILLIS = 1000;

  private final NavigableMap<Long, OffsetRange[]> noted = new ConcurrentSkipListMap<>();
  private final Arguments arguments;
  private final Connection database;
  private int outputs;

  private SteppedJob(Arguments arguments) throws Exception {
    this.arguments = arguments;
    Class.forName("org.h2.Driver");
    database = DriverManager.getConnection(arguments.get("offsets", ""));
  }

  public static void main(String[] args) throws Exception {
    SteppedJob job = new SteppedJob(new Arguments(args));
    SparkConf conf = new SparkConf().set("spark.streaming.clock", ManualClock.class.getName());
    JavaStreamingContext context = new JavaStreamingContext(conf, new Duration(BATCH_MILLIS));
    job.createStreams(context);
    context.start();
    ManualClock clock = (ManualClock) context.ssc().scheduler().clock();
    while (!context.awaitTerminationOrTimeout(50)) {
      clock.setTime(Math.max(clock.getTimeMillis(), BATCH_MILLIS * job.allowed("batches")));
    }
  }

  private void createStreams(JavaStreamingContext context) throws SQLException {
    Map<TopicPartition, Long> offsets = OffsetTable.load(database);
    JavaDStream<ConsumerRecord<String, byte[]>> stream =
        KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                offsets.keySet(), arguments.consumerSettings(), offsets));
    if (arguments.get("note", "transform").equals("transform")) {
      stream = stream.transform((batch, time) -> note(batch, time));
    } else {
      stream.foreachRDD(this::note);
    }
    Duration window = new Duration(BATCH_MILLIS * Long.parseLong(arguments.get("window", "1")));
    linesOf(stream).window(window, window).foreachRDD(this::output);
  }

  private static JavaDStream<String> linesOf(JavaDStream<ConsumerRecord<String, byte[]>> stream) {
    return stream.map(record -> SparkJobs.line(record.key(), record.value()));
  }

  private static List<String> keysOf(JavaRDD<ConsumerRecord<String, byte[]>> batch) {
    return batch.map(ConsumerRecord::key).collect();
  }

  private JavaRDD<ConsumerRecord<String, byte[]>> note(
      JavaRDD<ConsumerRecord<String, byte[]>> batch, Time time) {
    if (arguments.get("note", "").equals("reading")) {
      keysOf(batch).forEach(key -> System.out.println("Also read " + key));
    }
    noted.put(time.milliseconds(), ((HasOffsetRanges) batch.rdd()).offsetRanges());
    System.out.println("Noted batch " + time.milliseconds() / BATCH_MILLIS + ".");
    return batch;
  }

  private void output(JavaRDD<String> batch) throws SQLException, InterruptedException {
    outputs++;
    while (!arguments.list("outputs").isEmpty() && allowed("outputs") < outputs) {
      Thread.sleep(50);
    }
    List<String> lines = batch.collect();
    lines.forEach(System.out::println);
    OffsetTable.update(database, noted.lastEntry().getValue());
    Output.batchDone(lines.size());
  }

  private long allowed(String steps) {
    return new File(arguments.get(steps, "")).length();
  }
}
