package dev.rollcall.model.account;

import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The accounts of all jobs. States may come in any order, and twice. Its size follows the number of
 * jobs and partitions, and not that of runs or streams.
 */
public final class Accounts {
  private final Map<String, Map<List<Object>, TopicAccount>> byJob = new HashMap<>();

  public void add(String job, String run, String stream, Instant time, StreamSnapshot state) {
    for (TopicSnapshot topic : state.topicsWithAnAccount()) {
      byJob
          .computeIfAbsent(job, any -> new HashMap<>())
          .computeIfAbsent(
              key(state, topic),
              any -> new TopicAccount(state.cluster, topic.topic, topic.account.slot))
          .add(new Source(run, stream, topic.account.since), time.toEpochMilli(), topic);
    }
  }

  /** Forgets all other jobs. */
  public void keepOnly(Set<String> jobs) {
    byJob.keySet().retainAll(jobs);
  }

  /** By topic. */
  public List<TopicAccount> of(String job) {
    List<TopicAccount> topics = new ArrayList<>(topicsOf(job).values());
    topics.sort(
        Comparator.comparing(TopicAccount::topic)
            .thenComparing(TopicAccount::cluster)
            .thenComparing(TopicAccount::slot));
    return topics;
  }

  /** The account that this topic of a state goes into, or null if no such state was added. */
  public @Nullable TopicAccount of(String job, StreamSnapshot state, TopicSnapshot topic) {
    return topicsOf(job).get(key(state, topic));
  }

  private Map<List<Object>, TopicAccount> topicsOf(String job) {
    return byJob.getOrDefault(job, Collections.emptyMap());
  }

  private static List<Object> key(StreamSnapshot state, TopicSnapshot topic) {
    return Arrays.asList(state.cluster, topic.topic, topic.account.slot);
  }
}
