package com.example.jobs.flink;

import java.util.Properties;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.KafkaSourceBuilder;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.common.serialization.StringDeserializer;

/** {@code KafkaSource}, which Flink has from 1.12. */
final class Sources {
  private Sources() {}

  static DataStream<String> of(StreamExecutionEnvironment flink, String topic, Properties kafka)
      throws ReflectiveOperationException {
    KafkaSourceBuilder<String> source =
        KafkaSource.<String>builder().setTopics(topic).setProperties(kafka);
    try {
      source.setValueOnlyDeserializer(new SimpleStringSchema());
    } catch (NoSuchMethodError inFlink112) {
      Class<?> type =
          Class.forName(
              "org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializer");
      Object values =
          type.getMethod("valueOnly", Class.class).invoke(null, StringDeserializer.class);
      KafkaSourceBuilder.class.getMethod("setDeserializer", type).invoke(source, values);
    }
    return flink.fromSource(source.build(), WatermarkStrategy.noWatermarks(), topic, Types.STRING);
  }
}
