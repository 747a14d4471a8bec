package dev.rollcall.hooks;

import dev.rollcall.consumer.Consumers;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The exception by which an old {@code KafkaConsumer} gives up on a record. */
final class RecordTooLargeHooks {
  private RecordTooLargeHooks() {}

  static List<Hook> of(Consumers consumers) {
    Hook.Observer blocked =
        (exception, offsets, n) -> {
          if (offsets != null) {
            consumers.blocked((Map<?, ?>) offsets);
          }
        };
    // The 0.8 client has the class for its producer alone.
    return Collections.singletonList(Hook.after("<init>(String,Map)", 1, blocked).ifPresent());
  }
}
