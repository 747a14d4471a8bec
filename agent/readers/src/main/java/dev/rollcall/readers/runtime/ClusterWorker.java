package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event;
import dev.rollcall.core.ReaderEvent.FoundByTime;
import dev.rollcall.core.ReaderEvent.LargeRecordsFound;
import dev.rollcall.core.ReaderEvent.LogsSampled;
import dev.rollcall.core.step.Request;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.kafka.Lookup;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Asks one cluster, with one login, on a thread of its own. Every request gets an answer, unless
 * the JVM itself fails.
 */
@RequiredArgsConstructor
final class ClusterWorker {
  private static final int SHARE_OF_TIMEOUT_TO_SCAN = 3;

  private final Executor worker;
  private final Supplier<Settings> settings;
  private final Function<Settings, Cluster> connect;

  private @Nullable Cluster cluster;
  private boolean used;
  private volatile boolean asked;

  /** The limits come second, so that a slow ZooKeeper holds up no partition. */
  void lookUp(LookupRequest request, Consumer<Event> answers) {
    used = true;
    asked = true;
    worker.execute(
        () -> {
          LookupResponse response = new LookupResponse(request);
          response.failure = Lookup.failureOf(() -> Lookup.fill(response, cluster()));
          answers.accept(new Event.Answered(response));
          Map<String, TopicLimits> limits = new HashMap<>();
          boolean known =
              response.failure == null
                  && Lookup.failureOf(
                          () ->
                              limits.putAll(
                                  cluster().limits(response.topics.keySet(), settings.get())))
                      == null;
          answers.accept(new Event.LimitsAnswered(request, known ? limits : null));
        });
  }

  /** Loads the clients and logs in. It gives way to the first check, which reports any failure. */
  void warmUp(Set<String> topics) {
    used = true;
    worker.execute(
        () ->
            Lookup.failureOf(
                () -> {
                  Cluster open = cluster();
                  Set<Partition> all =
                      asked ? Collections.emptySet() : Partitions.all(open.topics(topics));
                  if (!asked && !all.isEmpty()) {
                    open.bounds(all);
                  }
                  if (!asked && !all.isEmpty()) {
                    open.limits(topics, settings.get());
                  }
                }));
  }

  /** A failure is left for the next check to report. */
  void refreshLogStarts(Request.RefreshLogStarts request, Consumer<Event> answers) {
    worker.execute(
        () -> {
          Map<Partition, Bounds> bounds = new HashMap<>();
          Lookup.failureOf(() -> bounds.putAll(cluster().bounds(request.partitions())));
          answers.accept(new Event.BoundsAnswered(request.connection(), bounds));
        });
  }

  void findLargeRecords(Request.FindLargeRecords request, Consumer<Event> answers) {
    long scanMillis =
        request.scans() ? settings.get().timeoutMillis() / SHARE_OF_TIMEOUT_TO_SCAN : 0;
    worker.execute(
        () -> {
          List<LargeRecord> found = new ArrayList<>();
          String failure =
              Lookup.failureOf(
                  () ->
                      found.addAll(
                          cluster().largeRecords(request.from(), request.fetchSize(), scanMillis)));
          answers.accept(new Event.Told(request.reader(), new LargeRecordsFound(found, failure)));
        });
  }

  /** A failure leaves the logs unknown, as a cluster that cannot be read this way does. */
  void sampleLogs(Request.SampleLogs request, Consumer<Event> answers) {
    worker.execute(
        () -> {
          Map<Partition, LogSample> samples = new HashMap<>();
          Lookup.failureOf(
              () ->
                  samples.putAll(
                      cluster().sample(request.from(), request.reader().readsCommittedOnly)));
          answers.accept(
              new Event.Told(request.reader(), new LogsSampled(request.topic(), samples)));
        });
  }

  /** A failure leaves the offsets unknown, as records without timestamps do. */
  void findByTime(Request.FindByTime search, Consumer<Event> answers) {
    worker.execute(
        () -> {
          Map<Partition, Long> found = new HashMap<>();
          Lookup.failureOf(() -> found.putAll(offsetsOf(search)));
          answers.accept(new Event.Told(search.reader(), new FoundByTime(search, found)));
        });
  }

  /** The next request connects anew, with the settings then in force. */
  void disconnect() {
    if (used) {
      worker.execute(
          () -> {
            Cluster open = cluster;
            cluster = null;
            if (open != null) {
              open.close();
            }
          });
    }
  }

  private Map<Partition, Long> offsetsOf(Request.FindByTime search) throws IOException {
    if (search.passed().isEmpty()) {
      return cluster().offsetsAt(search.partitions(), search.time());
    }
    OptionalLong newest = cluster().newestTimeBefore(search.passed());
    if (!newest.isPresent()) {
      return Collections.emptyMap();
    }
    return newest.getAsLong() < search.time()
        ? cluster().offsetsAt(search.partitions(), newest.getAsLong() + 1)
        : search.partitions().stream()
            .collect(Collectors.toMap(each -> each, each -> Long.MAX_VALUE));
  }

  private Cluster cluster() {
    if (cluster == null) {
      cluster = connect.apply(settings.get());
    }
    return cluster;
  }
}
