package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Style;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A consumer that subscribes, and gets its partitions from its group. */
final class Subscription extends Reading {
  private final Object topicsOrPattern;
  private final Set<Partition> movedAtStart = new HashSet<>();
  private final Set<String> reopened = new HashSet<>();
  private boolean listens;
  private boolean assignedBefore;
  private boolean rebalancing;

  /** From the first assignment to the next poll, where jobs without a listener do their seeks. */
  private boolean starting;

  Subscription(Watches watches, Object consumer, KafkaSettings settings, Object topicsOrPattern) {
    super(watches, consumer, settings);
    this.topicsOrPattern = comparable(topicsOrPattern);
    if (topicsOrPattern instanceof Collection) {
      Collection<?> topics = (Collection<?>) topicsOrPattern;
      holdings.subscribe(topics.stream().map(String::valueOf).collect(Collectors.toList()));
    }
  }

  boolean isTo(Object other) {
    return topicsOrPattern.equals(comparable(other));
  }

  /** Takes over what an earlier subscription was given, which the group will not announce again. */
  void inherit(Subscription earlier) {
    Set<Partition> kept = earlier.holdings.own();
    if (topicsOrPattern instanceof Set) {
      kept.removeIf(partition -> !((Set<?>) topicsOrPattern).contains(partition.topic()));
    }
    holdings.keep(kept);
  }

  void subscribing() {
    listens = false;
  }

  Object listenerAround(@Nullable Object jobsListener) {
    listens = true;
    return ListenerProxy.around(jobsListener, consumerClass, this);
  }

  /** From 3.7 on, the overloads without a listener do not pass through those with one. */
  void subscribed(Object argument) {
    if (!listens) {
      call("subscribe", argument, listenerAround(null));
    }
  }

  void rebalancing(Object theirs, boolean assigns) {
    rebalancing = true;
    guarded(
        () -> {
          List<Partition> partitions = TopicPartitions.readAll(theirs);
          holdings.lose(partitions);
          if (assigns) {
            holdings.gain(partitions);
            starting |= !assignedBefore;
            assignedBefore = true;
          }
        });
  }

  /** The consumer looks up its starting points next, so this is the moment to set them. */
  void rebalanced(boolean assigns) {
    rebalancing = false;
    StreamWatch running = watch();
    if (assigns && running != null) {
      holdingsChanged();
      guarded(
          () -> {
            takeInChange(running);
            applyChanges(running);
          });
    }
  }

  @Override
  Traits traits() {
    return traits(Style.PLAIN_SUBSCRIBE).matching(pattern());
  }

  @Override
  boolean showsItReads(boolean pollWaits) {
    return true;
  }

  @Override
  void seeking(Partition partition, long offset) {
    if (starting && !rebalancing) {
      if (reopened.add(partition.topic())) {
        holdings.unsettle(partition.topic(), movedAtStart);
      }
      holdingsChanged();
    }
    holdings.startAt(partition, offset);
  }

  @Override
  void moved(Set<Partition> partitions) {
    if (starting) {
      movedAtStart.addAll(partitions);
    }
  }

  @Override
  void polling(StreamWatch running) {
    if (starting) {
      starting = false;
      // Not in the listener: old clients log what it throws, and go on.
      running.enforce();
    }
  }

  private @Nullable Pattern pattern() {
    try {
      return topicsOrPattern instanceof String ? Pattern.compile((String) topicsOrPattern) : null;
    } catch (PatternSyntaxException brokersOwnDialect) {
      return Pattern.compile(".*");
    }
  }

  /** The listener is no hook, so nothing else keeps its errors from the job. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError failure) {
      watches.failedIn("a rebalance", failure);
    }
  }

  private static Object comparable(Object topicsOrPattern) {
    return topicsOrPattern instanceof Collection
        ? new HashSet<>((Collection<?>) topicsOrPattern)
        : Reflect.call(topicsOrPattern, "pattern");
  }
}
