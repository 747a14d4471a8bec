package dev.rollcall.readers.runtime;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.LookupRequest;
import dev.rollcall.core.LookupResponse;
import dev.rollcall.core.ReaderSpec;
import dev.rollcall.core.TimeSearch;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Asks one cluster, with one login, on a thread of its own. Every question gets an answer. */
final class Lookups {
  private static final int SHARE_OF_TIMEOUT_TO_SCAN = 3;

  private final CoreLoop loop;
  private final Executor worker;
  private final Function<Settings, Cluster> connect;
  private @Nullable Cluster cluster;
  private boolean used;
  private volatile boolean asked;

  Lookups(CoreLoop loop, Executor worker, Function<Settings, Cluster> connect) {
    this.loop = loop;
    this.worker = worker;
    this.connect = connect;
  }

  /** The limits come second, so that a slow ZooKeeper holds up no partition. */
  void check(LookupRequest request) {
    used = true;
    asked = true;
    worker.execute(
        () -> {
          LookupResponse answer = new LookupResponse();
          answer.failure = failureOf(open -> ask(open, request, answer));
          loop.post(false, (core, now) -> core.answered(request, answer, now));
          Map<String, TopicLimits> limits = new HashMap<>();
          boolean known =
              answer.failure == null
                  && failureOf(
                          open ->
                              limits.putAll(open.limits(answer.layouts.keySet(), loop.settings())))
                      == null;
          loop.post(false, (core, now) -> core.limitsAnswered(request, known ? limits : null, now));
        });
  }

  /** Loads the clients and logs in. It gives way to the first check, which reports any failure. */
  void warmUp(Set<String> topics) {
    used = true;
    worker.execute(
        () ->
            failureOf(
                open -> {
                  Set<Partition> all =
                      asked ? Collections.emptySet() : Partitions.all(open.topics(topics));
                  if (!asked && !all.isEmpty()) {
                    open.bounds(all);
                  }
                  if (!asked && !all.isEmpty()) {
                    open.limits(topics, loop.settings());
                  }
                }));
  }

  /** A failure is left for the next check to report. */
  void refreshLogStarts(Object connection, Set<Partition> partitions) {
    worker.execute(
        () -> {
          Map<Partition, Bounds> bounds = new HashMap<>();
          failureOf(open -> bounds.putAll(open.bounds(partitions)));
          loop.post(false, (core, now) -> core.boundsAnswered(connection, bounds, now));
        });
  }

  void findLargeRecords(ReaderSpec spec, Map<Partition, Long> from, long fetchSize, boolean scans) {
    long scanMillis = scans ? loop.settings().timeoutMillis() / SHARE_OF_TIMEOUT_TO_SCAN : 0;
    worker.execute(
        () -> {
          List<LargeRecord> found = new ArrayList<>();
          String failure =
              failureOf(open -> found.addAll(open.largeRecords(from, fetchSize, scanMillis)));
          loop.tell(spec, reader -> reader.largeRecordsFound(found, failure), false);
        });
  }

  /** A failure leaves the logs unknown, as a cluster that cannot be read this way does. */
  void sample(ReaderSpec spec, String topic, Map<Partition, Long> from) {
    worker.execute(
        () -> {
          Map<Partition, LogSample> samples = new HashMap<>();
          failureOf(open -> samples.putAll(open.sample(from, spec.readsCommittedOnly)));
          loop.tell(spec, reader -> reader.logsSampled(topic, samples), false);
        });
  }

  /** A failure leaves the offsets unknown, as records without timestamps do. */
  void findByTime(ReaderSpec spec, TimeSearch search) {
    worker.execute(
        () -> {
          Map<Partition, Long> found = new HashMap<>();
          failureOf(open -> found.putAll(offsetsOf(open, search)));
          loop.tell(spec, reader -> reader.foundByTime(search, found), false);
        });
  }

  /** The next question connects anew, with the settings then in force. */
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

  private void ask(Cluster open, LookupRequest request, LookupResponse answer) throws IOException {
    Set<String> topics = new TreeSet<>(request.topics);
    if (!request.patterns.isEmpty()) {
      answer.listing.addAll(open.topicNames());
      for (Pattern pattern : request.patterns) {
        answer.listing.stream()
            .filter(name -> LookupRequest.matches(pattern, name))
            .forEach(topics::add);
      }
    }
    answer.layouts.putAll(open.topics(topics));
    if (request.confirmsAbsence
        && answer.listing.isEmpty()
        && answer.layouts.size() < topics.size()) {
      failureOf(same -> answer.listing.addAll(same.topicNames()));
    }
    for (String name : request.doubtedNames) {
      // Each by itself, since a login that may not describe one gets no answer at all.
      failureOf(
          same -> answer.confirmedNames.addAll(same.topics(Collections.singleton(name)).keySet()));
    }
    Set<Partition> all = Partitions.all(answer.layouts);
    request.commits.forEach(
        (group, its) -> {
          Set<Partition> asked =
              all.stream().filter(p -> its.contains(p.topic())).collect(Collectors.toSet());
          String failure = failureOf(same -> answer.commits.put(group, same.commits(group, asked)));
          if (failure != null) {
            answer.commitFailures.put(group, failure);
          }
        });
    if (!all.isEmpty()) {
      Map<Partition, Bounds> bounds = open.bounds(all);
      answer.bounds.putAll(Partitions.byTopic(bounds));
      answer.lookedAt.putAll(request.toLookAt(answer));
      if (!answer.lookedAt.isEmpty()) {
        failureOf(same -> answer.firstRecords.putAll(same.firstRecords(answer.lookedAt, bounds)));
      }
    }
  }

  private static Map<Partition, Long> offsetsOf(Cluster open, TimeSearch search)
      throws IOException {
    if (search.passed.isEmpty()) {
      return open.offsetsAt(search.partitions, search.time);
    }
    OptionalLong newest = open.newestTimeBefore(search.passed);
    if (!newest.isPresent()) {
      return Collections.emptyMap();
    }
    return newest.getAsLong() < search.time
        ? open.offsetsAt(search.partitions, newest.getAsLong() + 1)
        : search.partitions.stream()
            .collect(Collectors.toMap(each -> each, each -> Long.MAX_VALUE));
  }

  /** Returns why the question got no answer, or null if it did. */
  private @Nullable String failureOf(Asking asking) {
    try {
      if (cluster == null) {
        cluster = connect.apply(loop.settings());
      }
      asking.ask(cluster);
      return null;
    } catch (IOException unanswered) {
      return String.valueOf(unanswered.getMessage());
    } catch (RuntimeException | Error failure) {
      return Words.cause(failure);
    }
  }

  private interface Asking {
    void ask(Cluster cluster) throws IOException;
  }
}
