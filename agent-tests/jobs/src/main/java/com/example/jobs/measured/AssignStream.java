package com.example.jobs.measured;

import com.example.consumer.Arguments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.SparkConf;
import org.apache.spark.streaming.Durations;
import org.apache.spark.streaming.api.java.JavaInputDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import org.apache.spark.util.ManualClock;

/** A 0-10 direct stream on the partitions that {@link Inputs} names. */
final class AssignStream {
  final JavaStreamingContext context;
  final JavaInputDStream<ConsumerRecord<String, byte[]>> records;

  private final long batchMillis;
  private final Semaphore finished = new Semaphore(0);

  AssignStream(Arguments arguments, SparkConf conf) {
    batchMillis = arguments.batchMillis();
    context = new JavaStreamingContext(conf, Durations.milliseconds(batchMillis));
    List<TopicPartition> partitions = Inputs.partitions(arguments, arguments.get("topics", ""));
    Map<TopicPartition, Long> offsets = new HashMap<>();
    partitions.forEach(partition -> offsets.put(partition, 0L));
    records =
        KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(
                partitions, arguments.consumerSettings(), offsets));
  }

  /** A started stream that makes a batch on each {@link #step}, and runs no task for it. */
  static AssignStream stepped(Arguments arguments, SparkConf conf) {
    AssignStream stream =
        new AssignStream(arguments, conf.set("spark.streaming.clock", ManualClock.class.getName()));
    Semaphore finished = stream.finished;
    stream.records.foreachRDD(batch -> finished.release());
    stream.context.start();
    return stream;
  }

  void step() throws InterruptedException {
    ((ManualClock) context.ssc().scheduler().clock()).advance(batchMillis);
    finished.acquire();
  }
}
