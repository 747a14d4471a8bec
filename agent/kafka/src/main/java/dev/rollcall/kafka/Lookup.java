package dev.rollcall.kafka;

import dev.rollcall.model.Bounds;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Puts the questions of one {@link LookupRequest} to a cluster, in the order that the core relies
 * on.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Lookup {
  private final Cluster cluster;
  private final LookupRequest request;
  private final LookupResponse response;

  /** One or more calls to a cluster. */
  public interface Question {
    void ask() throws IOException;
  }

  /**
   * If the topics or their bounds cannot be had, it throws, and the response keeps what came
   * before.
   */
  public static void fill(LookupResponse response, Cluster cluster) throws IOException {
    Lookup lookup = new Lookup(cluster, response.request, response);
    lookup.topics();
    response.request.commits.forEach(lookup::commits);
    Set<Partition> all = response.partitionsOf(any -> true);
    if (!all.isEmpty()) {
      Partitions.byTopic(cluster.bounds(all))
          .forEach((topic, bounds) -> lookup.info(topic).bounds.putAll(bounds));
      addTimestamps(response, cluster);
    }
  }

  /** For a response that has its bounds. A failure leaves the timestamps unknown. */
  public static void addTimestamps(LookupResponse response, Cluster cluster) {
    Map<Partition, Long> offsets = response.chooseRecordsToLookAt();
    if (offsets.isEmpty()) {
      return;
    }
    Map<Partition, Bounds> bounds = new HashMap<>();
    Map<Partition, LogSample> seen = new HashMap<>();
    response.topics.forEach((topic, info) -> bounds.putAll(Partitions.of(topic, info.bounds)));
    failureOf(() -> seen.putAll(cluster.firstRecords(offsets, bounds)));
    Partitions.byTopic(seen)
        .forEach(
            (topic, samples) ->
                Objects.requireNonNull(response.topics.get(topic)).firstRecords.putAll(samples));
  }

  /** Returns why the question got no answer, as a clause, or null if it did. */
  public static @Nullable String failureOf(Question question) {
    try {
      question.ask();
      return null;
    } catch (IOException unanswered) {
      return String.valueOf(unanswered.getMessage());
    } catch (VirtualMachineError fatal) {
      // It may have left the connection anywhere, which only the caller can mend.
      throw fatal;
    } catch (RuntimeException | Error failure) {
      return Words.cause(failure);
    }
  }

  private void topics() throws IOException {
    Set<String> names = new TreeSet<>(request.topics);
    if (!request.patterns.isEmpty()) {
      response.listing.addAll(cluster.topicNames());
      for (Pattern pattern : request.patterns) {
        response.listing.stream()
            .filter(name -> LookupRequest.matches(pattern, name))
            .forEach(names::add);
      }
    }
    cluster.topics(names).forEach(response::add);
    if (request.confirmsAbsence
        && response.listing.isEmpty()
        && response.topics.size() < names.size()) {
      failureOf(() -> response.listing.addAll(cluster.topicNames()));
    }
    for (String name : request.doubtedNames) {
      // Each by itself, since a login that may not describe one gets no answer at all.
      failureOf(
          () ->
              response.confirmedNames.addAll(cluster.topics(Collections.singleton(name)).keySet()));
    }
  }

  private void commits(String group, Set<String> topics) {
    Map<String, Map<Integer, Long>> byTopic = new HashMap<>();
    String failure =
        failureOf(
            () ->
                byTopic.putAll(
                    Partitions.byTopic(
                        cluster.commits(group, response.partitionsOf(topics::contains)))));
    if (failure != null) {
      response.commitFailures.put(group, failure);
      return;
    }
    topics.stream()
        .filter(response.topics::containsKey)
        .forEach(
            topic ->
                info(topic)
                    .commits
                    .put(group, byTopic.getOrDefault(topic, Collections.emptyMap())));
  }

  private TopicInfo info(String topic) {
    return Objects.requireNonNull(response.topics.get(topic));
  }
}
