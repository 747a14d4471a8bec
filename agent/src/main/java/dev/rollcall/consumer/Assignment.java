package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Style;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A consumer that the job assigns by hand. */
final class Assignment extends Reading {
  private final Set<Partition> paused = new HashSet<>();
  private Set<Partition> own = Collections.emptySet();
  private boolean allPaused;
  private boolean addedArePaused;
  private boolean startsFromOffsets;
  private boolean polledBefore;
  private boolean begun;

  /** After a first poll with no seek before it: the partitions that are still to be sought. */
  private final Set<Partition> unsought = new HashSet<>();

  Assignment(Watches watches, Object consumer, KafkaSettings kafkaSettings) {
    super(watches, consumer, kafkaSettings);
    watches.expect(holdings, traits());
  }

  @Override
  Traits traits() {
    return traits(Style.PLAIN_ASSIGN);
  }

  /** Returns what to assign. Added partitions stay in, or they would lose their positions. */
  Object assigning(Collection<?> theirs) {
    Set<Partition> assigned = new HashSet<>(TopicPartitions.readAll(theirs));
    if (!assigned.equals(own)) {
      Set<Partition> wereAdded = holdings.added();
      own = assigned;
      holdings.assign(own);
      paused.retainAll(own);
      notePaused();
      holdingsChanged();
      resumeIfFree(wereAdded);
    }
    return withAdded(theirs);
  }

  /** A job that pauses all it knows of may throw away what its polls return. */
  Object pausing(Object theirs) {
    paused.addAll(TopicPartitions.readAll(theirs));
    notePaused();
    addedArePaused |= allPaused;
    return allPaused ? withAdded(theirs) : theirs;
  }

  Object resuming(Object theirs) {
    TopicPartitions.readAll(theirs).forEach(paused::remove);
    notePaused();
    boolean resumesAdded = addedArePaused && !allPaused;
    addedArePaused &= allPaused;
    return resumesAdded ? withAdded(theirs) : theirs;
  }

  @Override
  boolean isPaused() {
    return allPaused;
  }

  /** Code that looks up offsets with an old client polls once, without waiting. */
  @Override
  boolean showsItReads(boolean pollWaits) {
    boolean reads = pollWaits || polledBefore || startsFromOffsets;
    polledBefore = true;
    return reads;
  }

  @Override
  void polling(StreamWatch running) {
    unsought.clear();
    if (!begun && !startsFromOffsets) {
      unsought.addAll(own);
    }
    begun = true;
  }

  @Override
  void seeking(Partition partition, long offset) {
    startsFromOffsets |= offset != Holdings.LOG_START && offset != Holdings.LOG_END;
    if (holdings.holds(partition)) {
      holdings.startAt(partition, offset);
      if (offset != Holdings.LOG_END && unsought.remove(partition) && unsought.isEmpty()) {
        // Such a job polls once only to be able to seek, and throws those records away.
        restartAdded();
      }
    } else if (watches.settings().repairs() && holdings.topics().contains(partition.topic())) {
      addForSeek(partition);
    }
  }

  /**
   * A job that stored an added partition's offset may seek there before it polls. That would throw,
   * so a partition that is going to be added is added now.
   */
  private void addForSeek(Partition partition) {
    StreamWatch running = watch();
    if (running == null) {
      running = begin();
    } else {
      running.checkNow();
    }
    List<Partition> one = Collections.singletonList(partition);
    running
        .changes()
        .addAtJobsOffset(partition, () -> call("assign", keys.append(assignment(), one)));
    holdingsChanged();
  }

  /** The job did not pause these, so it would never resume them, even one that it now assigns. */
  private void resumeIfFree(Set<Partition> wereAdded) {
    if (addedArePaused && !allPaused) {
      addedArePaused = false;
      wereAdded.removeIf(partition -> !holdings.holds(partition) || paused.contains(partition));
      callWith("resume", wereAdded);
    }
  }

  private void notePaused() {
    allPaused = !own.isEmpty() && paused.size() >= own.size() && paused.containsAll(own);
  }

  private Object withAdded(Object theirs) {
    Set<Partition> added = holdings.added();
    if (added.isEmpty()) {
      return theirs;
    }
    return theirs instanceof Object[]
        ? keys.toArray(keys.append(Arrays.asList((Object[]) theirs), added))
        : keys.append((Collection<?>) theirs, added);
  }
}
