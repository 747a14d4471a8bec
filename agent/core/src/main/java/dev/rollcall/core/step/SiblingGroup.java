package dev.rollcall.core.step;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.LedgerEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Readers of one JVM whose own partitions of a topic are disjoint. Their union is judged. They
 * share one instance, which is not changed once all have been admitted.
 */
@RequiredArgsConstructor
public final class SiblingGroup {
  /** Tells apart the groups of one JVM that each read the topic for themselves. */
  @Getter private final int slot;

  /** The first to read. It gets the added partitions and the ledger. */
  private final ReaderSpec leader;

  /** Everyone's own partitions, with their starting offsets. */
  @Getter private final Map<Integer, Long> supplied = new TreeMap<>();

  /** Everyone's partitions, added ones included. */
  @Getter private final Set<Integer> held = new HashSet<>();

  /**
   * The consumer group of the member that has each own partition, and those with each added one.
   */
  private final Map<Integer, @Nullable String> owners = new HashMap<>();

  private final Map<Integer, List<ReaderSpec>> addedTo = new HashMap<>();

  /** The lowest partition that is not in {@link #supplied}. */
  private int firstUnsupplied;

  /** When the last consumer was made that would belong here, and has not polled yet. */
  private long expectedSince = Long.MIN_VALUE;

  /** Whether none of this reader's own partitions is another member's. */
  public boolean fits(TopicView member) {
    for (Map.Entry<Integer, ? extends PartitionView> each : member.held().entrySet()) {
      if (!each.getValue().isAdded() && owners.containsKey(each.getKey())) {
        return false;
      }
    }
    return true;
  }

  public void admit(TopicView member) {
    member
        .held()
        .forEach(
            (number, partition) -> {
              held.add(number);
              Long choice = partition.choice();
              if (partition.isAdded()) {
                addedTo.computeIfAbsent(number, any -> new ArrayList<>()).add(member.spec());
              } else {
                owners.put(number, member.spec().group);
                supplied.put(
                    number,
                    choice != null && choice >= 0 ? choice : Long.valueOf(LedgerEntry.NO_OFFSET));
              }
            });
    while (owners.containsKey(firstUnsupplied)) {
      firstUnsupplied++;
    }
  }

  /** Notes a consumer that has its partitions, but has not shown that it reads. */
  public void expect(TopicView newcomer) {
    if (fits(newcomer)) {
      expectedSince = Math.max(expectedSince, newcomer.reader().joinedAt());
    }
  }

  public boolean isLedBy(TopicView member) {
    return leader.equals(member.spec());
  }

  /** Until then, nothing is judged, since an expected consumer may still poll. */
  public long completeAt(Settings settings) {
    return expectedSince + settings.timeoutMillis();
  }

  /** Whether it is this member's turn to add, report and use the ledger. */
  public boolean speaksThrough(TopicView member) {
    return isLedBy(member) && member.reader().now() >= completeAt(member.settings());
  }

  /** Whether the job itself lists every partition of a topic of this size. */
  public boolean suppliesAll(int count) {
    return firstUnsupplied >= count;
  }

  /** Whether the job has given the partition to a member in this reader's consumer group. */
  public boolean isOwnedInGroupOf(ReaderSpec reader, int number) {
    return owners.containsKey(number) && Objects.equals(owners.get(number), reader.group);
  }

  /** Whether the agent has. */
  public boolean isAddedInGroupOf(ReaderSpec reader, int number) {
    return addedTo.getOrDefault(number, Collections.emptyList()).stream()
        .anyMatch(reader::sharesGroupWith);
  }
}
