package com.example.jobs.flink;

import com.example.consumer.Arguments;
import com.example.jobs.Output;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.util.Properties;
import org.apache.flink.api.common.functions.FilterFunction;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/**
 * A source of two subtasks for each topic in {@code consumer} and {@code source}, with discovery
 * off, and in {@code consumer.discovering} and {@code source.discovering}. Runs on Flink 1.7 to 2.
 */
public final class FlinkJob {
  private FlinkJob() {}

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    StreamExecutionEnvironment flink =
        StreamExecutionEnvironment.createLocalEnvironment(2, onLoopback());
    for (String topic : arguments.list("consumer")) {
      print(Consumers.of(flink, topic, settings(arguments)));
    }
    for (String topic : arguments.list("consumer.discovering")) {
      Properties settings = settings(arguments);
      settings.put("flink.partition-discovery.interval-millis", "500");
      print(Consumers.of(flink, topic, settings));
    }
    for (String topic : arguments.list("source")) {
      Properties settings = settings(arguments);
      // Some versions have it on unless they are told otherwise.
      settings.put("partition.discovery.interval.ms", "-1");
      print(Sources.of(flink, topic, settings));
    }
    for (String topic : arguments.list("source.discovering")) {
      Properties settings = settings(arguments);
      settings.put("partition.discovery.interval.ms", "500");
      print(Sources.of(flink, topic, settings));
    }
    flink.execute("flink");
  }

  private static Properties settings(Arguments arguments) {
    Properties settings = new Properties();
    settings.putAll(arguments.kafka());
    settings.put("auto.offset.reset", "earliest");
    settings.put("metadata.max.age.ms", "500");
    settings.put("interceptor.classes", KeyAsValue.class.getName());
    return settings;
  }

  private static void print(DataStream<String> identities) {
    identities.filter(new Printer()).print();
  }

  private static Configuration onLoopback() throws ReflectiveOperationException {
    Configuration configuration = new Configuration();
    for (String name :
        new String[] {
          "rest.address", "rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host"
        }) {
      configuration.setString(name, "127.0.0.1");
    }
    if (System.getProperty("java.version").startsWith("1.")) {
      // An old Flink has servers that no setting keeps off the JVM's wildcard address.
      Object addresses = open(InetAddress.class, "impl").get(null);
      open(addresses.getClass(), "anyLocalAddress")
          .set(addresses, InetAddress.getLoopbackAddress());
    }
    return configuration;
  }

  private static Field open(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static final class Printer implements FilterFunction<String> {
    private static final long serialVersionUID = 1;

    @Override
    public boolean filter(String identity) {
      Output.processed(identity, new byte[0]);
      return false;
    }
  }

  /** A class of its own, since Flink 2 lacks what it uses. */
  private static final class Consumers {
    @SuppressWarnings("deprecation")
    static DataStream<String> of(StreamExecutionEnvironment flink, String topic, Properties kafka) {
      return flink.addSource(
          new org.apache.flink.streaming.connectors.kafka.FlinkKafkaConsumer<>(
              topic, new SimpleStringSchema(), kafka));
    }
  }
}
