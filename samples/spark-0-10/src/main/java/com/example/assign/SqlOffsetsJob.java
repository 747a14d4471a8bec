package com.example.assign;

import java.io.IOException;
import java.io.StringReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.streaming.Duration;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.HasOffsetRanges;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;

/**
 * A direct stream that is assigned the partitions found in its offsets table.
 *
 * <p>Arguments: {@code topics=a,b offsets=jdbc:h2:file kafka.bootstrap.servers=host:port
 * kafka.group.id=name}, and optionally {@code batch=millis}, {@code checkpoint=folder} and more
 * {@code kafka.} settings.
 */
public final class SqlOffsetsJob {
  private SqlOffsetsJob() {}

  public static void main(String[] args)
      throws IOException, InterruptedException, SQLException, ClassNotFoundException {
    Properties arguments = new Properties();
    arguments.load(new StringReader(String.join("\n", args)));
    String checkpoint = arguments.getProperty("checkpoint");
    JavaStreamingContext context =
        checkpoint == null
            ? create(arguments)
            : JavaStreamingContext.getOrCreate(checkpoint, () -> create(arguments));
    context.start();
    context.awaitTermination();
  }

  private static JavaStreamingContext create(Properties arguments)
      throws SQLException, ClassNotFoundException {
    Duration batch = new Duration(Long.parseLong(arguments.getProperty("batch", "1000")));
    JavaStreamingContext context = new JavaStreamingContext(new SparkConf(), batch);
    context.checkpoint(arguments.getProperty("checkpoint"));

    List<String> topics = Arrays.asList(arguments.getProperty("topics").split(",", -1));
    Map<String, Object> kafka = kafkaSettings(arguments);
    SqlOffsets store = new SqlOffsets(arguments.getProperty("offsets"));
    Map<TopicPartition, Long> offsets = store.load(topics);
    List<TopicPartition> partitions =
        offsets.isEmpty() ? allPartitions(topics, kafka) : new ArrayList<>(offsets.keySet());

    KafkaUtils.createDirectStream(
            context,
            LocationStrategies.PreferConsistent(),
            ConsumerStrategies.<String, byte[]>Assign(partitions, kafka, offsets))
        .foreachRDD(records -> process(records, store));
    return context;
  }

  private static void process(JavaRDD<ConsumerRecord<String, byte[]>> batch, SqlOffsets store)
      throws SQLException, ClassNotFoundException {
    List<String> lines =
        batch.map(r -> "Processed " + r.key() + " (" + r.value().length + " bytes)").collect();
    lines.forEach(System.out::println);
    store.save(((HasOffsetRanges) batch.rdd()).offsetRanges());
    System.out.println("Batch of " + lines.size() + " records done");
  }

  /** For the very first start, when the table is empty. */
  private static List<TopicPartition> allPartitions(
      List<String> topics, Map<String, Object> kafka) {
    List<TopicPartition> partitions = new ArrayList<>();
    try (KafkaConsumer<String, byte[]> consumer = new KafkaConsumer<>(kafka)) {
      for (String topic : topics) {
        for (PartitionInfo info : consumer.partitionsFor(topic)) {
          partitions.add(new TopicPartition(topic, info.partition()));
        }
      }
    }
    return partitions;
  }

  private static Map<String, Object> kafkaSettings(Properties arguments) {
    Map<String, Object> kafka = new HashMap<>();
    kafka.put("key.deserializer", StringDeserializer.class);
    kafka.put("value.deserializer", ByteArrayDeserializer.class);
    kafka.put("enable.auto.commit", false);
    kafka.put("auto.offset.reset", "earliest");
    arguments.stringPropertyNames().stream()
        .filter(name -> name.startsWith("kafka."))
        .forEach(name -> kafka.put(name.substring("kafka.".length()), arguments.get(name)));
    return kafka;
  }
}
