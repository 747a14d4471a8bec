package com.example.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.consumer.Arguments;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import java.util.function.Function;
import kafka.api.FetchRequestBuilder;
import kafka.consumer.Consumer;
import kafka.consumer.ConsumerConfig;
import kafka.consumer.KafkaStream;
import kafka.consumer.Whitelist;
import kafka.javaapi.consumer.ConsumerConnector;
import kafka.javaapi.consumer.SimpleConsumer;
import kafka.message.MessageAndMetadata;
import kafka.message.MessageAndOffset;

/**
 * Reads partition 0 of {@code simple} with a new {@code SimpleConsumer} for each request, and the
 * topics {@code highLevel} and {@code filtered} with a high-level consumer each.
 */
public final class ScalaConsumersJob {
  private static final int FETCH_SIZE = 100_000;

  private ScalaConsumersJob() {}

  public static void main(String[] args) {
    Arguments arguments = new Arguments(args);
    for (String topic : arguments.list("highLevel")) {
      consume(
          arguments,
          topic,
          consumer -> consumer.createMessageStreams(Collections.singletonMap(topic, 1)).get(topic));
    }
    for (String topic : arguments.list("filtered")) {
      consume(
          arguments,
          topic,
          consumer -> consumer.createMessageStreamsByFilter(new Whitelist(topic)));
    }
    String[] broker = arguments.get("broker", "").split(":", -1);
    long offset = 0;
    while (true) {
      SimpleConsumer consumer =
          new SimpleConsumer(broker[0], Integer.parseInt(broker[1]), 60_000, 65_536, "job");
      offset = fetch(consumer, arguments.get("simple", ""), offset);
      consumer.close();
    }
  }

  /** It asks for more than there can be, so that the broker holds each request for a while. */
  private static long fetch(SimpleConsumer consumer, String topic, long from) {
    FetchRequestBuilder request = new FetchRequestBuilder().maxWait(200).minBytes(FETCH_SIZE + 1);
    long next = from;
    for (MessageAndOffset each :
        consumer.fetch(request.addFetch(topic, 0, from, FETCH_SIZE).build()).messageSet(topic, 0)) {
      Output.processed(
          UTF_8.decode(each.message().key()).toString(), new byte[each.message().payloadSize()]);
      next = each.nextOffset();
    }
    Output.batchDone((int) (next - from));
    return next;
  }

  private static void consume(
      Arguments arguments,
      String topic,
      Function<ConsumerConnector, List<KafkaStream<byte[], byte[]>>> streams) {
    Properties settings = new Properties();
    settings.putAll(arguments.kafka());
    settings.put("group.id", settings.get("group.id") + "-" + topic);
    ConsumerConnector consumer = Consumer.createJavaConsumerConnector(new ConsumerConfig(settings));
    Iterable<MessageAndMetadata<byte[], byte[]>> stream = streams.apply(consumer).get(0);
    new Thread(() -> stream.forEach(r -> Output.processed(new String(r.key(), UTF_8), r.message())))
        .start();
  }
}
