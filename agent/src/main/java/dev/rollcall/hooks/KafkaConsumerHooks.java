package dev.rollcall.hooks;

import dev.rollcall.consumer.Consumers;
import dev.rollcall.watch.Holdings;
import java.util.Arrays;
import java.util.List;

/** {@code KafkaConsumer}, from 0.9 to 4. */
final class KafkaConsumerHooks {
  private KafkaConsumerHooks() {}

  static List<Hook> of(Consumers consumers) {
    return Arrays.asList(
        // The 0.8.2 client ships an unfinished class of this name.
        Hook.stubIf("subscribe(String\\[\\])"),
        Hook.after(
            "<init>(ConsumerConfig,.*)",
            0,
            (c, config, n) -> consumers.created(c, Hook.given(config))),
        Hook.replacing(
            "assign(Collection|List)", 0, (c, partitions, n) -> consumers.assigning(c, partitions)),
        Hook.before("subscribe(.+)", 0, (c, topics, n) -> consumers.subscribing(c, topics)),
        Hook.replacing(
            "subscribe(\\w+,ConsumerRebalanceListener)",
            1,
            (c, listener, n) -> consumers.listening(c, listener)),
        Hook.after(
            "subscribe(\\w+)", 0, (c, topics, n) -> consumers.subscribed(c, Hook.given(topics))),
        Hook.after("unsubscribe()", Hook.NO_ARGUMENT, (c, none, n) -> consumers.unsubscribed(c)),
        Hook.before("poll(long|Duration)", 0, consumers::polling),
        Hook.before("seek(TopicPartition,long)", 0, consumers::seeking),
        Hook.before(
                "seek(TopicPartition,OffsetAndMetadata)",
                0,
                (c, partition, n) -> consumers.seekingSomewhere(c, partition))
            .ifPresent(),
        Hook.before(
            "seekToBeginning(.+)",
            0,
            (c, all, n) -> consumers.seekingAll(c, all, Holdings.LOG_START)),
        Hook.before(
            "seekToEnd(.+)", 0, (c, all, n) -> consumers.seekingAll(c, all, Holdings.LOG_END)),
        Hook.replacing(
            "pause(.+)", 0, (c, partitions, n) -> consumers.pausing(c, partitions, true)),
        Hook.replacing(
            "resume(.+)", 0, (c, partitions, n) -> consumers.pausing(c, partitions, false)),
        Hook.after(
            "close(|Duration|CloseOptions)",
            Hook.NO_ARGUMENT,
            (c, none, n) -> consumers.closed(c)));
  }
}
