package dev.rollcall.readers.hooks;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.readers.consumer.Consumers;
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
            "<init>(ConsumerConfig,.*|Map,.*)",
            0,
            (c, given, n) -> {
              Object config = ConsumerOverloads.configOf(c, Hook.given(given));
              if (config != null) {
                consumers.created(c, config);
              }
            }),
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
        Hook.replacingResult(
            "poll(long|Duration)", (c, records, n) -> consumers.polled(c, Hook.given(records))),
        Hook.threw(
            "poll(long|Duration)", (c, failure, n) -> consumers.pollThrew(c, Hook.given(failure))),
        Hook.before("commitSync(.*)", consumers::storing),
        Hook.before("commitAsync(.*)", consumers::storing),
        Hook.replacing("commitSync(Map.*)", 0, (c, offsets, n) -> consumers.committing(c, offsets)),
        Hook.replacing(
            "commitAsync(Map.*)", 0, (c, offsets, n) -> consumers.committing(c, offsets)),
        Hook.before("position(.+)", consumers::storing),
        Hook.before("offsetsForTimes(.+)", 0, (c, times, n) -> consumers.askingByTime(c, times))
            .ifPresent(),
        Hook.before("seek(TopicPartition,long)", 0, consumers::seeking),
        Hook.before(
                "seek(TopicPartition,OffsetAndMetadata)",
                0,
                (c, partition, n) -> {
                  if (!ConsumerOverloads.isInnerSeek()) {
                    consumers.seekingSomewhere(c, partition);
                  }
                })
            .ifPresent(),
        Hook.before(
            "seekToBeginning(.+)",
            0,
            (c, all, n) -> consumers.seekingAll(c, all, SeekTarget.LOG_START)),
        Hook.before(
            "seekToEnd(.+)", 0, (c, all, n) -> consumers.seekingAll(c, all, SeekTarget.LOG_END)),
        Hook.replacing(
            "pause(.+)", 0, (c, partitions, n) -> consumers.pausing(c, partitions, true)),
        Hook.replacing(
            "resume(.+)", 0, (c, partitions, n) -> consumers.pausing(c, partitions, false)),
        Hook.before("close(|long,TimeUnit|Duration|CloseOptions)", consumers::closing),
        Hook.after(
            "close(|long,TimeUnit|Duration|CloseOptions)",
            Hook.NO_ARGUMENT,
            (c, none, n) -> consumers.closed(c)));
  }
}
