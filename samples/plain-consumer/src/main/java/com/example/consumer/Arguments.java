package com.example.consumer;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** The command line: {@code name=value} pairs. Names that start with "kafka." are settings. */
public final class Arguments {
  private static final String KAFKA = "kafka.";

  private final Map<String, String> values = new HashMap<>();

  public Arguments(String[] args) {
    for (String arg : args) {
      String[] pair = arg.split("=", 2);
      values.put(pair[0], pair[1]);
    }
  }

  public String get(String name, String otherwise) {
    return values.getOrDefault(name, otherwise);
  }

  /** A comma list, empty if the argument is missing. */
  public List<String> list(String name) {
    String value = get(name, "");
    return value.isEmpty() ? new ArrayList<>() : Arrays.asList(value.split(",", -1));
  }

  /** A list such as {@code orders:0,orders:1}. */
  public List<TopicPartition> partitions(String name) {
    List<TopicPartition> partitions = new ArrayList<>();
    for (String entry : list(name)) {
      String[] fields = entry.split(":", -1);
      partitions.add(new TopicPartition(fields[0], Integer.parseInt(fields[1])));
    }
    return partitions;
  }

  public long batchMillis() {
    return Long.parseLong(get("batch", "1000"));
  }

  /** Settings for a {@code KafkaConsumer<String, byte[]>}. */
  public Map<String, Object> consumerSettings() {
    Map<String, Object> settings = new HashMap<>();
    settings.put("key.deserializer", "org.apache.kafka.common.serialization.StringDeserializer");
    settings.put(
        "value.deserializer", "org.apache.kafka.common.serialization.ByteArrayDeserializer");
    settings.put("enable.auto.commit", "false");
    settings.put("auto.offset.reset", "earliest");
    settings.putAll(kafka());
    return settings;
  }

  /** The Kafka settings that were given. */
  public Map<String, String> kafka() {
    Map<String, String> settings = new HashMap<>();
    values.forEach(
        (name, value) -> {
          if (name.startsWith(KAFKA)) {
            settings.put(name.substring(KAFKA.length()), value);
          }
        });
    return settings;
  }
}
