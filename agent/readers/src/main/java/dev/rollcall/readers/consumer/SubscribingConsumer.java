package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderEvent.Inherited;
import dev.rollcall.core.ReaderEvent.StoredWhileOpening;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Partition;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.support.reflect.RebalanceListener;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A consumer that subscribes, and gets its partitions from its group. */
public final class SubscribingConsumer extends ConsumerReader implements RebalanceListener.Steps {
  private final Set<String> topics;
  private final @Nullable Pattern pattern;
  private boolean assignedBefore;
  private boolean stored;
  private boolean enforcesAtNextPoll;

  public SubscribingConsumer(
      Readers readers, ConsumerControl consumer, Set<String> topics, @Nullable Pattern pattern) {
    super(readers, consumer, consumer.open(ReaderType.PLAIN_SUBSCRIBE, pattern));
    this.topics = topics;
    this.pattern = pattern;
    handle.tell(new Subscribed(topics));
  }

  /** Takes over what an earlier subscription was given, which the group will not announce again. */
  void inherit(SubscribingConsumer earlier) {
    Set<Partition> kept = new HashSet<>(earlier.own);
    kept.removeIf(partition -> !covers(partition.topic()));
    own.addAll(kept);
    handle.tell(new Inherited(kept));
  }

  @Override
  public void revoking(Collection<Partition> partitions) {
    loneFetch.pollEnded();
    lost(partitions);
  }

  /** The job's own listener runs next. It may commit, so the commits are looked up first. */
  @Override
  public void assigning(Collection<Partition> partitions) {
    loneFetch.pollEnded();
    List<Partition> again = new ArrayList<>(partitions);
    again.retainAll(own);
    lost(again);
    Map<String, Integer> sizes = new HashMap<>(consumer.topicSizes());
    sizes.keySet().removeIf(topic -> !covers(topic));
    partitions.forEach(
        p -> sizes.computeIfPresent(p.topic(), (topic, size) -> Math.max(size, p.number() + 1)));
    gained(partitions, sizes);
    enforcesAtNextPoll |= !assignedBefore;
    assignedBefore = true;
    if (begun) {
      handle.await(timer);
      handle.tell(new WentOn());
    }
  }

  /** The consumer looks up its starting points next, so this is the moment to set them. */
  @Override
  public void assigned() {
    if (stored) {
      stored = false;
      handle.report(new StoredWhileOpening());
    }
    if (begun && endOpening()) {
      decide(false);
    }
    loneFetch.notePositions(held());
    timer.renew();
  }

  @Override
  public void failed(Throwable failure) {
    readers.failedIn("a rebalance", failure);
  }

  @Override
  public void storing() {
    stored |= !opening.isEmpty();
  }

  @Override
  boolean showsItReads(boolean pollWaits) {
    return true;
  }

  @Override
  void polling() {
    if (enforcesAtNextPoll) {
      enforcesAtNextPoll = false;
      // Not in the listener: old clients log what it throws, and go on.
      handle.enforce();
    }
  }

  private boolean covers(String topic) {
    return topics.contains(topic) || (pattern != null && LookupRequest.matches(pattern, topic));
  }
}
