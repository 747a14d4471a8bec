package dev.rollcall.readers.hooks;

import dev.rollcall.readers.consumer.CommitFilter;
import java.util.Arrays;
import java.util.List;

/** {@code KafkaProducer}, whose transactions commit a consumer's offsets behind its back. */
final class KafkaProducerHooks {
  private static final String SEND = "sendOffsetsToTransaction(Map,.*)";

  /** A hook sees one argument. */
  private static final ThreadLocal<Object> GROUP = new ThreadLocal<>();

  private KafkaProducerHooks() {}

  static List<Hook> of(CommitFilter commits) {
    return Arrays.asList(
        Hook.before(SEND, 1, (producer, group, n) -> GROUP.set(group)).ifPresent(),
        Hook.replacing(
                SEND,
                0,
                (producer, offsets, n) -> {
                  Object group = GROUP.get();
                  GROUP.remove();
                  return commits.inTransaction(group, offsets);
                })
            .ifPresent());
  }
}
