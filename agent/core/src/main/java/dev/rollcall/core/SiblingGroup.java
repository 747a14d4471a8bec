package dev.rollcall.core;

import dev.rollcall.model.LedgerEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A reader and its siblings, whose partitions of a topic are disjoint. Their union is judged. */
final class SiblingGroup {
  /** Everyone's own partitions, with their starting offsets. */
  final Map<Integer, Long> supplied = new TreeMap<>();

  /** Everyone's partitions, added ones included. */
  final Set<Integer> held = new TreeSet<>();

  /** The added and the own ones of the members in this reader's consumer group. */
  final Set<Integer> lent = new HashSet<>();

  final Set<Integer> claimed = new HashSet<>();

  /** Tells apart the families of one JVM that each read the topic for themselves. */
  final int slot;

  /** Whether the reader is the one that gets the added partitions and the ledger. */
  final boolean leads;

  /** Whether a consumer that would belong here has its partitions, but has not polled yet. */
  boolean awaitsSibling;

  SiblingGroup(TopicState topic, Decision decision) {
    List<List<TopicState>> families = new ArrayList<>();
    List<Set<Integer>> unions = new ArrayList<>();
    List<TopicState> expected = new ArrayList<>();
    int mine = 0;
    for (ReaderState kin : topic.reader.core.kinOf(topic.reader)) {
      TopicState member = kin.topics.get(topic.name);
      if (member != null && !kin.reading) {
        expected.add(member);
      } else if (member != null) {
        Set<Integer> own = own(member);
        int fitting = 0;
        while (fitting < unions.size() && !Collections.disjoint(unions.get(fitting), own)) {
          fitting++;
        }
        if (fitting == unions.size()) {
          families.add(new ArrayList<>());
          unions.add(new HashSet<>());
        }
        families.get(fitting).add(member);
        unions.get(fitting).addAll(own);
        mine = member == topic ? fitting : mine;
      }
    }
    slot = mine;
    leads = families.get(slot).get(0) == topic;
    families
        .get(slot)
        .forEach(member -> admit(member, topic.reader.spec.sharesGroupWith(member.reader.spec)));
    expected.forEach(member -> expect(member, decision));
  }

  /** Whether it is this reader's turn to add, report and use the ledger. */
  boolean speaks() {
    return leads && !awaitsSibling;
  }

  private void admit(TopicState member, boolean sameGroup) {
    member.held.forEach(
        (number, partition) -> {
          held.add(number);
          if (sameGroup) {
            (partition.added ? lent : claimed).add(number);
          }
          if (!partition.added) {
            boolean known = partition.choice != null && partition.choice >= 0;
            supplied.put(number, known ? partition.choice : Long.valueOf(LedgerEntry.NO_OFFSET));
          }
        });
  }

  private void expect(TopicState member, Decision decision) {
    long graceEnd = member.reader.joinedAt + decision.settings.timeoutMillis();
    if (decision.now < graceEnd && Collections.disjoint(supplied.keySet(), own(member))) {
      awaitsSibling = true;
      decision.wakeAt(graceEnd);
    }
  }

  private static Set<Integer> own(TopicState member) {
    Set<Integer> own = new HashSet<>();
    member.held.forEach(
        (number, partition) -> {
          if (!partition.added) {
            own.add(number);
          }
        });
    return own;
  }
}
