package dev.rollcall.readers.observed;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.readers.runtime.Readers;
import java.util.Collections;
import lombok.RequiredArgsConstructor;

/** Says once, for all the {@code KafkaShareConsumer}s of a JVM, that they are not checked. */
@RequiredArgsConstructor
public final class ShareConsumers implements Hooks.ShareConsumerHooks {
  private final Readers readers;
  private final SharedReaders shared = new SharedReaders();

  @Override
  public void polling(Object consumer) {
    if (!shared.has(consumer) && readers.settings().mode() != Mode.OFF) {
      shared.join(
          consumer,
          ShareConsumers.class,
          gone ->
              ObservedClient.unknown(readers, consumer)
                  .open(
                      ReaderType.UNJUDGED,
                      "consumer",
                      gone,
                      ObservedClient.unjudged(
                          Collections.emptySet(), ReaderFindings.shareGroup())));
    }
  }

  @Override
  public void closed(Object consumer) {
    shared.leave(consumer);
  }
}
