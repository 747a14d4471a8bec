package com.example.jobs;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import kafka.common.TopicAndPartition;
import kafka.message.MessageAndMetadata;
import kafka.serializer.DefaultDecoder;
import kafka.serializer.StringDecoder;
import org.apache.spark.streaming.Time;
import org.apache.spark.streaming.api.java.JavaDStream;
import org.apache.spark.streaming.api.java.JavaStreamingContext;
import org.apache.spark.streaming.kafka.DirectKafkaInputDStream;
import scala.Option;
import scala.runtime.AbstractFunction1;

/** A job's own subclass of the 0-8 stream, made with no call to {@code createDirectStream}. */
@SuppressWarnings({"deprecation", "serial", "unchecked"})
final class OwnOldStream
    extends DirectKafkaInputDStream<String, byte[], StringDecoder, DefaultDecoder, String> {
  private OwnOldStream(
      JavaStreamingContext context,
      Map<String, String> kafka,
      Map<TopicAndPartition, Object> offsets) {
    super(
        context.ssc(),
        Scala.map(kafka),
        Scala.map(offsets),
        new ToLine(),
        Scala.tag(String.class),
        Scala.tag(byte[].class),
        Scala.tag(StringDecoder.class),
        Scala.tag(DefaultDecoder.class),
        Scala.tag(String.class));
  }

  static JavaDStream<String> create(
      JavaStreamingContext context,
      Map<String, String> kafka,
      Map<TopicAndPartition, Long> offsets) {
    return new JavaDStream<>(
        new OwnOldStream(context, kafka, new HashMap<>(offsets)), Scala.tag(String.class));
  }

  /** Raw, since Java cannot express Scala's narrower return type. */
  @Override
  @SuppressWarnings("rawtypes")
  public Option compute(Time time) {
    return super.compute(time);
  }

  private static final class ToLine
      extends AbstractFunction1<MessageAndMetadata<String, byte[]>, String>
      implements Serializable {
    @Override
    public String apply(MessageAndMetadata<String, byte[]> record) {
      return OldConnectorJob.line(record);
    }
  }
}
