package dev.rollcall.readers.scalaconsumer;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.ReaderFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.readers.observed.ObservedClient;
import dev.rollcall.readers.observed.Stacks;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Checks the fetch size of a job's own {@code SimpleConsumer}s. Jobs make one for each leader or
 * even each request, so all that fetch from one broker are one reader.
 */
@RequiredArgsConstructor
public final class SimpleConsumers implements Hooks.SimpleConsumerHooks {
  /** Spark's tasks, Flink, and the threads of a high-level consumer or of a broker. */
  private static final Pattern NOT_THE_JOBS =
      Pattern.compile(
          "\\b(spark\\.streaming\\.kafka|flink\\.streaming\\.connectors\\.kafka)\\."
              + "|\\bkafka\\.server\\.AbstractFetcherThread");

  /** From this version of the request on, a broker sends a record that exceeds the size. */
  private static final int FIRST_UNBOUNDED_FETCH = 3;

  private static final long IDLE_MILLIS = 10 * 60_000;

  private final Readers readers;
  private final Map<Object, Boolean> isTheJobs = Collections.synchronizedMap(new WeakHashMap<>());
  private final Map<String, BrokerReader> byBroker = new ConcurrentHashMap<>();
  private final Timer timer = new Timer();

  @Override
  public void fetching(Object consumer, @Nullable Object request) {
    if (request == null
        || readers.settings().mode() == Mode.OFF
        || !isTheJobs.computeIfAbsent(consumer, any -> isKafkasAndTheJobs(consumer, request))) {
      return;
    }
    Set<String> topics = new TreeSet<>();
    int size = 0;
    for (Map.Entry<Object, Object> part :
        Scala.map(Reflect.call(request, "requestInfo")).entrySet()) {
      topics.add((String) Reflect.call(part.getKey(), "topic"));
      size = Math.max(size, (Integer) Reflect.call(part.getValue(), "fetchSize"));
    }
    String broker = Reflect.call(consumer, "host") + ":" + Reflect.call(consumer, "port");
    ReaderHandle changed =
        topics.isEmpty()
            ? null
            : byBroker
                .computeIfAbsent(broker, BrokerReader::new)
                .fetching(consumer, request, topics, size);
    if (changed != null) {
      // A job that fetches once and ends gets its verdict too.
      changed.await(timer);
    }
  }

  private static boolean isKafkasAndTheJobs(Object consumer, Object request) {
    return request.getClass().getName().endsWith("kafka.api.FetchRequest")
        && Reflect.canCall(consumer, "host")
        && Stacks.find(NOT_THE_JOBS) == null;
  }

  /** It is judged by its largest fetch, since some jobs ask again for more when nothing fits. */
  @RequiredArgsConstructor
  private final class BrokerReader {
    private final String broker;
    private final Set<String> topics = new TreeSet<>();
    private @Nullable ReaderHandle handle;
    private int largest;
    private volatile long usedAt;

    /** Returns the reader if it has something new to be judged. */
    synchronized @Nullable ReaderHandle fetching(
        Object consumer, Object request, Set<String> named, int size) {
      usedAt = readers.now();
      boolean moreTopics = topics.addAll(named);
      if (!moreTopics && size <= largest) {
        return null;
      }
      largest = Math.max(largest, size);
      Map<String, Object> settings = new HashMap<>();
      settings.put("metadata.broker.list", broker);
      settings.put("fetchSize", largest);
      boolean isOld = (Short) Reflect.call(request, "versionId") < FIRST_UNBOUNDED_FETCH;
      ObservedClient client =
          ObservedClient.scala(readers, Fetcher.Kind.SCALA_SIMPLE, isOld, consumer, settings);
      Finding why =
          ReaderFindings.onlySize(
              "This SimpleConsumer's job picks its partitions request by request");
      if (handle == null) {
        handle =
            client.open(
                ReaderType.UNJUDGED, "consumer", this::drop, ObservedClient.unjudged(named, why));
        return handle;
      }
      FetcherChanged changed = new FetcherChanged(client.fetcher());
      if (moreTopics) {
        handle.tell(new Subscribed(named), changed, new CheckAgain());
      } else {
        handle.tell(changed);
      }
      return handle;
    }

    private boolean drop() {
      return readers.now() - usedAt > IDLE_MILLIS && byBroker.remove(broker, this);
    }
  }
}
