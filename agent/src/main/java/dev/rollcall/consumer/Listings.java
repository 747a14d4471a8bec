package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.runtime.SystemThreads;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** How many partitions the job's own code was last told that each topic has. */
public final class Listings {
  /** A job may list a whole cluster, again and again while its topics come and go. */
  private static final int MOST_TOPICS = 100_000;

  private final Map<String, Integer> counts = new ConcurrentHashMap<>();

  public void partitionsFor(@Nullable Object infos) {
    if (infos instanceof List && !((List<?>) infos).isEmpty()) {
      note(Reflect.call(((List<?>) infos).get(0), "topic"), infos);
    }
  }

  public void listedTopics(@Nullable Object infosByTopic) {
    if (infosByTopic != null) {
      ((Map<?, ?>) infosByTopic).forEach(this::note);
    }
  }

  public void described(Object description, @Nullable Object infos) {
    note(Reflect.call(description, "name"), infos);
  }

  /** For those of these partitions' topics that the job has asked about. */
  Map<String, Integer> of(Collection<Partition> partitions) {
    Map<String, Integer> listed = new HashMap<>();
    partitions.forEach(partition -> listed.computeIfAbsent(partition.topic(), counts::get));
    return listed;
  }

  private void note(Object topic, @Nullable Object infos) {
    if (infos != null && !SystemThreads.isOwn()) {
      if (counts.size() >= MOST_TOPICS) {
        counts.clear();
      }
      counts.put(topic.toString(), ((Collection<?>) infos).size());
    }
  }
}
