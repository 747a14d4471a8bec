package dev.rollcall.readers.scalaconsumer;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.readers.observed.ObservedClient;
import dev.rollcall.readers.observed.SharedReaders;
import dev.rollcall.readers.observed.Stacks;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Reports on a job's own high-level consumer, as on the one inside a Spark receiver. */
@RequiredArgsConstructor
public final class HighLevelConsumers implements Hooks.HighLevelConsumerHooks {
  /** A receiver is judged on the driver. */
  private static final Pattern RECEIVER = Pattern.compile("\\bspark\\.streaming\\.kafka\\.");

  private final Readers readers;
  private final SharedReaders shared = new SharedReaders();
  private final Timer timer = new Timer();

  @Override
  public void consuming(Object connector, @Nullable Object threadsByTopic) {
    if (threadsByTopic != null && isTheJobs()) {
      Set<String> topics =
          Scala.map(threadsByTopic).keySet().stream()
              .map(Object::toString)
              .collect(Collectors.toSet());
      open(
          connector,
          clientOf(connector),
          topics,
          Collections.singletonList(new Subscribed(topics)));
    }
  }

  @Override
  public void filtering(Object connector, @Nullable Object filter) {
    if (filter != null && isTheJobs()) {
      String named = (String) Reflect.call(filter, "regex");
      boolean leavesOut = filter.getClass().getName().endsWith(".Blacklist");
      String regex = leavesOut ? "(?!(?:" + named + ")$).*" : named;
      open(
          connector,
          clientOf(connector).matching(Pattern.compile(regex)),
          regex,
          Collections.emptyList());
    }
  }

  @Override
  public void shutDown(Object connector) {
    shared.leave(connector);
  }

  private boolean isTheJobs() {
    return readers.settings().mode() != Mode.OFF && Stacks.find(RECEIVER) == null;
  }

  private ObservedClient clientOf(Object connector) {
    // The setting came with the request that gets a record of any size.
    boolean isOld = !Reflect.canCall(Reflect.call(connector, "config"), "fetchMaxBytes");
    return ObservedClient.scala(
        readers, Fetcher.Kind.SCALA_RECEIVER, isOld, connector, settingsOf(connector));
  }

  /** It waits, since a job that meets a large record may die of it at once. */
  private void open(
      Object connector, ObservedClient client, Object wanted, List<ReaderEvent> facts) {
    Object key = Arrays.asList(client.key(), settingsOf(connector).get("group.id"), wanted);
    ReaderHandle handle =
        shared.join(
            connector, key, gone -> client.open(ReaderType.RECEIVER, "consumer", gone, facts));
    handle.await(timer);
    handle.enforce();
  }

  private static Map<?, ?> settingsOf(Object connector) {
    Object verifiable = Reflect.call(Reflect.call(connector, "config"), "props");
    return (Map<?, ?>) Reflect.call(verifiable, "props");
  }
}
