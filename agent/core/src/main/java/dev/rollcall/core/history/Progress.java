package dev.rollcall.core.history;

import static dev.rollcall.model.LedgerEntry.NO_OFFSET;

import dev.rollcall.core.step.ProgressView;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.LedgerEntry;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** How far a job has come on one topic in this run: the ledger's next entry. */
public final class Progress implements ProgressView {
  private final Map<Integer, Long> own = new TreeMap<>();
  private final Map<Integer, Long> added = new TreeMap<>();
  private final Set<Integer> catchingUp = new TreeSet<>();
  private final Set<Integer> addedNow = new HashSet<>();
  private final Set<Integer> inCheckpoint = new HashSet<>();
  private final Map<Integer, Long> earlier = new HashMap<>();
  private final SortedSet<Integer> listed = new TreeSet<>();

  private int count;
  private @Nullable String topicId;
  private boolean byDefault;
  private int failedBefore;
  private boolean startFailed;
  private boolean startProven;
  private boolean anyBatchEnded;
  private boolean recreated;
  private long recordSize;

  /**
   * Takes over a valid entry. A checkpoint does not make a partition the job's own, since the store
   * may still lack it.
   */
  public void recall(LedgerEntry entry, Set<Integer> supplied, boolean recovered) {
    byDefault |= entry.addedByDefault();
    listed.addAll(entry.listed());
    failedBefore = entry.failedStarts();
    entry.added().forEach((partition, offset) -> recall(partition, offset, supplied, recovered));
  }

  private void recall(int partition, long offset, Set<Integer> supplied, boolean recovered) {
    added.putIfAbsent(partition, offset);
    if (recovered && supplied.contains(partition)) {
      inCheckpoint.add(partition);
    } else if (!recovered && offset != NO_OFFSET) {
      earlier.put(partition, offset);
    }
  }

  /** Notes the topic as it is now, and the job's own partitions with their starting offsets. */
  public void saw(
      int partitions, @Nullable String id, Map<Integer, Long> supplied, boolean recovered) {
    count = partitions;
    topicId = id;
    own.keySet().retainAll(supplied.keySet());
    supplied.forEach(own::putIfAbsent);
    own.keySet().removeIf(inCheckpoint::contains);
    added.keySet().removeIf(own::containsKey);
    byDefault &= !added.isEmpty();
    if (!recovered) {
      listed.addAll(own.keySet());
    }
  }

  /** Notes that the job itself supplies every partition. */
  public void suppliesAll() {
    if (added.isEmpty()) {
      failedBefore = 0;
    }
  }

  /**
   * Notes added partitions. If one was never processed before, the start counts as failed until a
   * batch succeeds, since a job that dies may not get to say so.
   */
  public void add(Set<Integer> partitions, Reason why, boolean couldFail) {
    // What a setting asked for must end when the setting is taken away.
    byDefault |= why != Reason.NAMED;
    for (Integer partition : partitions) {
      startFailed |= couldFail && added.getOrDefault(partition, NO_OFFSET) == NO_OFFSET;
      added.putIfAbsent(partition, NO_OFFSET);
    }
    addedNow.addAll(partitions);
  }

  /** The job's share leaves these out, so the ledger no longer speaks for them. */
  public void giveUp(Set<Integer> partitions) {
    byDefault &= partitions.isEmpty();
    for (Set<Integer> some :
        Arrays.asList(own.keySet(), added.keySet(), catchingUp, addedNow, inCheckpoint)) {
      some.removeAll(partitions);
    }
  }

  /** Keeps the count behind, so that the next run still knows the partitions after it as new. */
  public void keepCountAt(int partitions) {
    count = Math.min(count, partitions);
  }

  public void beginCatchUp(Set<Integer> partitions) {
    catchingUp.addAll(partitions);
  }

  public void endCatchUp(Set<Integer> partitions) {
    partitions.forEach(catchingUp::remove);
  }

  /** Notes a batch whose outputs all succeeded, as did those of every batch before it. */
  public void processed(Map<Integer, Long> until) {
    if (added.isEmpty() || recreated) {
      // The offsets are kept only to resume added partitions, which spares most jobs the writes.
      return;
    }
    anyBatchEnded = true;
    startProven |= !Collections.disjoint(addedNow, until.keySet());
    own.replaceAll(until::getOrDefault);
    added.replaceAll(until::getOrDefault);
  }

  /** Notes a batch with a failed output. */
  public void failed(Set<Integer> partitions) {
    boolean hadAdded = !Collections.disjoint(addedNow, partitions);
    startFailed |= hadAdded;
    if (!hadAdded && !anyBatchEnded) {
      // It fails without added partitions too, so they were not the cause.
      failedBefore = 0;
    }
    anyBatchEnded = true;
  }

  public void needsFetchSize(long bytes) {
    recordSize = Math.max(recordSize, bytes);
  }

  @Override
  public @Nullable Long earlierOffset(int partition) {
    return earlier.get(partition);
  }

  @Override
  public Set<Integer> added() {
    return Collections.unmodifiableSet(added.keySet());
  }

  @Override
  public Set<Integer> addedByDefault() {
    return byDefault ? added() : Collections.emptySet();
  }

  @Override
  public boolean wasListed(int partition) {
    return listed.contains(partition);
  }

  /** Whether an earlier run added it, and this one has it from a checkpoint. */
  public boolean isInCheckpoint(int partition) {
    return inCheckpoint.contains(partition);
  }

  /** The topic was re-created, so no offset means what it did. */
  public void forgetOffsets() {
    own.replaceAll((partition, offset) -> NO_OFFSET);
    added.replaceAll((partition, offset) -> NO_OFFSET);
    earlier.clear();
    recreated = true;
  }

  @Override
  public int failedBefore() {
    return startProven ? 0 : failedBefore;
  }

  @Override
  public boolean isCatchingUp(int partition) {
    return catchingUp.contains(partition);
  }

  @Override
  public long recordSize() {
    return recordSize;
  }

  public LedgerEntry entry() {
    int failedStarts = startProven ? 0 : failedBefore + (startFailed ? 1 : 0);
    return new LedgerEntry(count, topicId, own, added, catchingUp, failedStarts, recordSize)
        .withListed(new TreeSet<>(listed))
        .withAddedByDefault(byDefault);
  }
}
