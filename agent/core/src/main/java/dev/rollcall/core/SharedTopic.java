package dev.rollcall.core;

import dev.rollcall.core.partitions.MissingPartitions;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.SiblingGroup;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/** What the readers of one type and cluster have in common on one topic. It is kept once. */
@RequiredArgsConstructor
final class SharedTopic {
  /** Its key in {@code SharedTopics}. */
  final Object key;

  /** In the order in which they began to read, once {@link #group} has sorted them. */
  @Getter private final List<TopicState> members = new ArrayList<>();

  private final Map<TopicState, SiblingGroup> groups = new HashMap<>();
  private final List<SiblingGroup> slots = new ArrayList<>();

  /** As the last answer had it that any member believed. A newcomer has none of its own. */
  @Nullable TopicLayout layout;

  private boolean isGrouped;
  private int heldBelow;

  /** All that a member with nothing to add or hand over takes from its siblings. */
  @Value
  static class Standing {
    int slot;
    boolean leads;
    boolean lacksPartitions;
  }

  void add(TopicState member) {
    members.add(member);
    changed();
  }

  void changed() {
    isGrouped = false;
  }

  /** For a member that reads. */
  SiblingGroup groupOf(TopicState member) {
    group();
    return Objects.requireNonNull(groups.get(member));
  }

  /** No member holds a partition from this one up. */
  int heldBelow() {
    group();
    return heldBelow;
  }

  Standing standingOf(TopicState member) {
    return standingOf(member, new HashMap<>());
  }

  /**
   * The members whose decision a change among them can alter. With many siblings, those are few.
   */
  List<ReaderSpec> affected() {
    group();
    Map<List<Integer>, Boolean> lacks = new HashMap<>();
    List<ReaderSpec> affected = new ArrayList<>();
    for (TopicState member : members) {
      if (member.held.reader().isReading()) {
        Standing standing = standingOf(member, lacks);
        if (standing.leads || !standing.equals(member.standing) || mayHandOver(member)) {
          affected.add(member.held.spec());
        }
      }
    }
    return affected;
  }

  Set<String> ledgerNames() {
    return members.stream()
        .map(member -> member.ledger.leaderName())
        .filter(Objects::nonNull)
        .collect(Collectors.toSet());
  }

  /** The map saves the work for all but one of the members that know the topic by the same size. */
  private Standing standingOf(TopicState member, Map<List<Integer>, Boolean> lacks) {
    SiblingGroup group = groupOf(member);
    TopicInfo known = member.held.known();
    int count = known == null ? 0 : known.count();
    return new Standing(
        group.slot(),
        group.isLedBy(member.held),
        lacks.computeIfAbsent(
            Arrays.asList(group.slot(), count),
            any -> MissingPartitions.areAny(member.held, count, group)));
  }

  private static boolean mayHandOver(TopicState member) {
    for (HeldPartition partition : member.held.held().values()) {
      if (partition.isAdded() || !partition.isSettled()) {
        return true;
      }
    }
    return false;
  }

  /** Each reader joins the first group whose partitions leave room for its own. */
  private void group() {
    if (isGrouped) {
      return;
    }
    members.sort(Comparator.comparingLong(member -> member.held.reader().beganStep));
    groups.clear();
    slots.clear();
    heldBelow = 0;
    List<TopicView> expected = new ArrayList<>();
    for (TopicState member : members) {
      heldBelow =
          member.held.held().isEmpty()
              ? heldBelow
              : Math.max(heldBelow, member.held.held().lastKey() + 1);
      if (member.held.reader().isReading()) {
        groups.put(member, admit(member.held));
      } else {
        expected.add(member.held);
      }
    }
    slots.forEach(group -> expected.forEach(group::expect));
    isGrouped = true;
  }

  private SiblingGroup admit(TopicView member) {
    int slot = 0;
    while (slot < slots.size() && !slots.get(slot).fits(member)) {
      slot++;
    }
    if (slot == slots.size()) {
      slots.add(new SiblingGroup(slot, member.spec()));
    }
    slots.get(slot).admit(member);
    return slots.get(slot);
  }
}
