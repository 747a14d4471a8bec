package dev.rollcall.readers.consumer;

import dev.rollcall.boot.Hooks;
import dev.rollcall.model.Partition;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps offsets that a consumer {@link AssigningConsumer#mayCommit may not commit} out of commits.
 */
public final class CommitFilter implements Hooks.CommitHooks {
  /** By the consumer's {@code SubscriptionState}, which a thread of the client's may ask. */
  private final Map<Object, AssigningConsumer> bySubscriptions =
      Collections.synchronizedMap(new WeakHashMap<>());

  void follow(Object consumer, AssigningConsumer assignment) {
    bySubscriptions.put(ConsumerInternals.subscriptionsOf(consumer), assignment);
  }

  /** The positions that auto-commit, or a commit without arguments, is about to store. */
  @Override
  public @Nullable Object consumed(Object subscriptions, @Nullable Object offsets) {
    AssigningConsumer assignment = bySubscriptions.get(subscriptions);
    return assignment == null || offsets == null || !assignment.guardsCommits()
        ? offsets
        : only(offsets, assignment::mayCommitPosition);
  }

  /** The offsets that a producer is about to commit. The group is its id or its metadata. */
  @Override
  public @Nullable Object inTransaction(@Nullable Object group, @Nullable Object offsets) {
    List<AssigningConsumer> members = new ArrayList<>();
    bySubscriptions.forEach((subscriptions, assignment) -> members.add(assignment));
    if (group == null
        || offsets == null
        || members.stream().noneMatch(AssigningConsumer::guardsCommits)) {
      return offsets;
    }
    Object id = group instanceof String ? group : Reflect.call(group, "groupId");
    members.removeIf(member -> !id.equals(member.consumer.kafka().group()));
    // Nothing shows whose offsets they are, and a sibling may have taken a partition over.
    return only(
        offsets,
        (partition, offset) ->
            members.stream()
                    .anyMatch(
                        member ->
                            member.owns(partition)
                                && member.detours.mayCommit(partition, offset, false))
                || members.stream().allMatch(member -> member.mayCommit(partition, offset)));
  }

  /** A copy, if there may be something to leave out. */
  static @Nullable Object allowedBy(AssigningConsumer assignment, @Nullable Object offsets) {
    return offsets == null || !assignment.guardsCommits()
        ? offsets
        : only(offsets, assignment::mayCommit);
  }

  private static Object only(Object offsets, BiPredicate<Partition, Long> allowed) {
    Map<?, ?> kept = new LinkedHashMap<>((Map<?, ?>) offsets);
    kept.entrySet()
        .removeIf(
            each ->
                !allowed.test(
                    TopicPartitions.read(each.getKey()),
                    (Long) Reflect.call(each.getValue(), "offset")));
    return kept;
  }
}
