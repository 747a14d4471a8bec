package com.example.jobs;

import com.example.consumer.Arguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.spark.streaming.Time;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka010.ConsumerStrategies;
import org.apache.spark.streaming.kafka010.ConsumerStrategy;
import org.apache.spark.streaming.kafka010.DefaultPerPartitionConfig;
import org.apache.spark.streaming.kafka010.DirectKafkaInputDStream;
import org.apache.spark.streaming.kafka010.KafkaUtils;
import org.apache.spark.streaming.kafka010.LocationStrategies;
import scala.Option;
import scala.collection.JavaConversions;

/**
 * One 0-10 direct stream for each of these arguments that is given.
 *
 * <ul>
 *   <li>{@code partitions}, {@code sibling}: the Java form of {@code Assign}
 *   <li>{@code scala}: its Scala form; {@code subclassed}: the job's own stream class (Spark 2.4)
 *   <li>{@code topics}: {@code Subscribe}; {@code pattern}: {@code SubscribePattern}
 * </ul>
 *
 * <p>Assigned partitions start at offset 0, but for those in {@code noOffset}, for which the job
 * has none. Subscribers have offset 0 for those in {@code withOffset}.
 */
public final class NewConnectorJob {
  private final Arguments arguments;
  private final JavaStreamingContext context;

  private NewConnectorJob(Arguments arguments, JavaStreamingContext context) {
    this.arguments = arguments;
    this.context = context;
  }

  public static void main(String[] args) throws Exception {
    Arguments arguments = new Arguments(args);
    SparkJobs.run(
        arguments,
        context -> {
          List<JavaDStream<String>> lines = new ArrayList<>();
          for (JavaDStream<ConsumerRecord<String, byte[]>> stream :
              new NewConnectorJob(arguments, context).streams()) {
            lines.add(stream.map(record -> SparkJobs.line(record.key(), record.value())));
          }
          SparkJobs.printAll(lines);
        });
  }

  private List<JavaDStream<ConsumerRecord<String, byte[]>>> streams() {
    List<JavaDStream<ConsumerRecord<String, byte[]>>> streams = new ArrayList<>();
    for (String name : Arrays.asList("partitions", "sibling")) {
      if (given(name)) {
        streams.add(stream(assign(name)));
      }
    }
    if (given("scala")) {
      streams.add(scalaForm());
    }
    if (given("subclassed")) {
      streams.add(OwnStream.create(context, assign("subclassed")));
    }
    if (given("topics")) {
      streams.add(
          stream(
              ConsumerStrategies.Subscribe(
                  arguments.list("topics"), settings(""), offsets("withOffset"))));
    }
    if (given("pattern")) {
      Pattern pattern = Pattern.compile(arguments.get("pattern", ""));
      streams.add(
          stream(
              ConsumerStrategies.SubscribePattern(pattern, settings(""), offsets("withOffset"))));
    }
    return streams;
  }

  private JavaDStream<ConsumerRecord<String, byte[]>> stream(
      ConsumerStrategy<String, byte[]> strategy) {
    return KafkaUtils.createDirectStream(context, LocationStrategies.PreferConsistent(), strategy);
  }

  private ConsumerStrategy<String, byte[]> assign(String name) {
    // Unmodifiable, so that any change to the job's own collections would throw.
    return ConsumerStrategies.Assign(
        Collections.unmodifiableList(arguments.partitions(name)),
        settings(name.equals("partitions") ? "" : "-" + name),
        Collections.unmodifiableMap(offsets(name)));
  }

  private JavaDStream<ConsumerRecord<String, byte[]>> scalaForm() {
    ConsumerStrategy<String, byte[]> strategy =
        ConsumerStrategies.Assign(
            JavaConversions.asScalaBuffer(arguments.partitions("scala")),
            Scala.map(settings("-scala")),
            Scala.map(new HashMap<TopicPartition, Object>(offsets("scala"))));
    return new JavaDStream<>(
        KafkaUtils.createDirectStream(
            context.ssc(), LocationStrategies.PreferConsistent(), strategy),
        Scala.tag(ConsumerRecord.class));
  }

  /** Spark wants a group of its own for each stream. */
  private Map<String, Object> settings(String groupSuffix) {
    Map<String, Object> settings = arguments.consumerSettings();
    settings.put("group.id", settings.get("group.id") + groupSuffix);
    return settings;
  }

  private Map<TopicPartition, Long> offsets(String name) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    arguments.partitions(name).forEach(partition -> offsets.put(partition, 0L));
    arguments.partitions("noOffset").forEach(offsets::remove);
    return offsets;
  }

  private boolean given(String name) {
    return !arguments.list(name).isEmpty();
  }

  @SuppressWarnings({"serial", "unchecked"})
  private static final class OwnStream extends DirectKafkaInputDStream<String, byte[]> {
    private OwnStream(JavaStreamingContext context, ConsumerStrategy<String, byte[]> strategy) {
      super(
          context.ssc(),
          LocationStrategies.PreferConsistent(),
          strategy,
          new DefaultPerPartitionConfig(context.sparkContext().getConf()));
    }

    /** Raw, since Java cannot express Scala's narrower return type. */
    @Override
    @SuppressWarnings("rawtypes")
    public Option compute(Time time) {
      return super.compute(time);
    }

    static JavaDStream<ConsumerRecord<String, byte[]>> create(
        JavaStreamingContext context, ConsumerStrategy<String, byte[]> strategy) {
      return new JavaDStream<>(new OwnStream(context, strategy), Scala.tag(ConsumerRecord.class));
    }
  }
}
