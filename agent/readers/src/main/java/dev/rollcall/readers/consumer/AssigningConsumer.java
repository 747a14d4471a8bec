package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderEvent.AddedAtJobsOffset;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.Paused;
import dev.rollcall.core.ReaderEvent.Refused;
import dev.rollcall.core.ReaderEvent.Reopened;
import dev.rollcall.core.ReaderEvent.Rewound;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Timer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A consumer that the job assigns by hand. Its methods return the partitions to pass on too. */
public final class AssigningConsumer extends ConsumerReader {
  /** After this many changes of partitions in a row, it is taken to look records up. */
  private static final int CHANGES_OF_A_LOOK_UP = 2;

  /** An assignment that lasts for this many polls is read, and no look-up. */
  private static final int POLLS_OF_A_READER = 100;

  /** Back pressure pauses a partition for a while, too. */
  private static final long LONGEST_PAUSE_MILLIS = 10_000;

  /**
   * Partitions outside the job's share. They stay assigned, and paused, so that the job can still
   * seek in them, pause them and ask for their positions.
   */
  final Set<Partition> withheld = ConcurrentHashMap.newKeySet();

  private final SiblingConsumers siblings;

  private final Set<Partition> paused = new HashSet<>();

  /** The added partitions that the job itself has paused, and since when. */
  private final Map<Partition, Long> pausedSince = new HashMap<>();

  private Map<Partition, Boolean> toldPauses = Collections.emptyMap();
  private boolean repeatsItsAssignment;
  private boolean takingOver;
  private boolean restoresAssignment;
  private boolean holdsAdded;
  private volatile Set<Partition> assigned = Collections.emptySet();
  private Set<Partition> lastAssigned = Collections.emptySet();
  private boolean allPaused;
  private boolean addedArePaused;
  private boolean startsFromOffsets;
  private int polls;
  private int changes;

  public AssigningConsumer(Readers readers, ConsumerControl consumer, SiblingConsumers siblings) {
    super(readers, consumer, consumer.open(ReaderType.PLAIN_ASSIGN, null));
    this.siblings = siblings;
  }

  /** Added partitions stay in, unless the job gives up part of their topic. */
  public Set<Partition> assigning(Set<Partition> partitions) {
    boolean lookedUp = looksUp();
    if (!partitions.isEmpty() && !partitions.containsAll(lastAssigned)) {
      changes = polls < POLLS_OF_A_READER ? Math.min(changes + 1, CHANGES_OF_A_LOOK_UP) : 1;
      polls = 0;
    }
    lastAssigned = partitions.isEmpty() ? lastAssigned : partitions;
    Set<Partition> givenUp = new HashSet<>(withheld);
    givenUp.removeIf(partition -> partitions.contains(partition) || !assigned.contains(partition));
    assigned = partitions;
    paused.retainAll(partitions);
    withheld.retainAll(partitions);
    Set<Partition> wanted = new HashSet<>(partitions);
    wanted.removeAll(withheld);
    if (looksUp() && !lookedUp) {
      giveBack(partitions);
      lost(held());
      handle.close();
      begun = false;
      busy = true;
    } else if (!looksUp() && (!wanted.equals(own) || !givenUp.isEmpty())) {
      takeOn(wanted, givenUp);
    } else if (added.isEmpty()) {
      repeatsItsAssignment = true;
    } else if (!repeatsItsAssignment) {
      // It has never done this before, so it has noticed the added partitions.
      guard.judge(readers.now());
      consumedRanges.confirm();
      takeBack(new HashSet<>(added), Reason.RESTORES_ASSIGNMENT);
      restoresAssignment = true;
    }
    return added;
  }

  /** A job that pauses all it knows of may throw away what its polls return. */
  public Set<Partition> pausing(Collection<Partition> partitions) {
    paused.addAll(partitions);
    notePaused();
    addedArePaused |= allPaused;
    partitions.stream()
        .filter(added::contains)
        .forEach(partition -> pausedSince.putIfAbsent(partition, readers.now()));
    busy |= !pausedSince.isEmpty();
    return allPaused ? added : Collections.emptySet();
  }

  public Set<Partition> resuming(Collection<Partition> partitions) {
    partitions.forEach(paused::remove);
    notePaused();
    boolean resumesAdded = addedArePaused && !allPaused;
    addedArePaused &= allPaused;
    (resumesAdded ? added : partitions).forEach(pausedSince::remove);
    busy |= !toldPauses.isEmpty();
    return resumesAdded ? added : Collections.emptySet();
  }

  @Override
  public void seeking(Partition partition, long sought) {
    if (looksUp() || withheld.contains(partition)) {
      return;
    }
    long offset = detours.seeking(partition, sought);
    busy |= detours.needAttention();
    startsFromOffsets |= offset != SeekTarget.LOG_START && offset != SeekTarget.LOG_END;
    if (own.contains(partition) || added.contains(partition)) {
      if (takingOver
          && !opening.contains(partition)
          && offset != SeekTarget.LOG_END
          && offset
              < consumer.positions(Collections.singleton(partition)).getOrDefault(partition, 0L)) {
        handle.tell(new Rewound());
      }
      super.seeking(partition, offset);
      if (restoresAssignment) {
        consumedRanges.restart(partition, offset, false);
      }
    } else if (readers.settings().repairs()
        && assigned.stream().anyMatch(p -> p.topic().equals(partition.topic()))) {
      addForSeek(partition, offset);
    }
  }

  @Override
  boolean mayTakeDetour(Partition partition) {
    return !allPaused
        && !paused.contains(partition)
        && !withheld.contains(partition)
        && !opening.contains(partition)
        && !guard.unproven.contains(partition);
  }

  @Override
  boolean isPaused() {
    return allPaused;
  }

  /** Code that looks up offsets with an old client polls once, without waiting. */
  @Override
  boolean showsItReads(boolean pollWaits) {
    if (!looksUp()) {
      return pollWaits || startsFromOffsets || polls++ > 0;
    }
    if (++polls < POLLS_OF_A_READER) {
      return false;
    }
    changes = 0;
    handle = consumer.open(ReaderType.PLAIN_ASSIGN, null);
    takeOn(assigned, Collections.emptySet());
    // Where it began is not known, and it has read on from there.
    assigned.forEach(partition -> super.seeking(partition, SeekTarget.UNKNOWN));
    return true;
  }

  @Override
  void deciding() {
    narrow();
    siblings.releaseTo(this);
  }

  @Override
  void endLastPoll() {
    releases.waitsForRecords(false);
    super.endLastPoll();
    if (!releases.pending.isEmpty()) {
      Set<Partition> released = new HashSet<>(releases.pending);
      released.removeAll(own);
      forget(released);
      consumer.reassign(Collections.emptySet(), released);
      releases.pending.clear();
    }
  }

  /** For any thread. Whether the job itself has this consumer read the partition. */
  boolean owns(Partition partition) {
    return assigned.contains(partition) && !withheld.contains(partition);
  }

  /** For any thread. Whether {@link #mayCommit} can refuse anything. */
  boolean guardsCommits() {
    return !withheld.isEmpty()
        || !releases.pending.isEmpty()
        || guard.mayHaveUnseen()
        || detours.guardCommits();
  }

  /**
   * For any thread. A commit must not overwrite another reader's, go back for a detour, or pass
   * records that the job's code has never looked at.
   */
  public boolean mayCommit(Partition partition, long offset) {
    return !withheld.contains(partition)
        && !releases.pending.contains(partition)
        && guard.seenUpTo(partition, offset) == offset
        && detours.mayCommit(partition, offset, false);
  }

  /** For any thread. The same for a position that the client commits by itself. */
  public boolean mayCommitPosition(Partition partition, long offset) {
    return mayCommit(partition, offset) && detours.mayCommit(partition, offset, true);
  }

  @Override
  void make(Map<Partition, AssignmentChange> moves) {
    // The verdict that follows these moves must know of them.
    tellOfPauses();
    Set<Partition> outside = AssignmentChange.of(AssignmentChange.Kind.WITHHOLD, moves);
    if (!outside.isEmpty()) {
      forget(outside);
      withhold(outside);
    }
    Set<Partition> additions = AssignmentChange.of(AssignmentChange.Kind.ADD, moves);
    Set<Partition> released = AssignmentChange.of(AssignmentChange.Kind.RELEASE, moves);
    Map<Partition, AssignmentChange> starts = new TreeMap<>(moves);
    starts
        .keySet()
        .removeIf(partition -> outside.contains(partition) || released.contains(partition));
    forget(released);
    try {
      if (!additions.isEmpty() || !released.isEmpty()) {
        consumer.reassign(additions, released);
      }
      super.make(starts);
    } catch (RuntimeException failure) {
      if (!additions.isEmpty()) {
        consumer.reassign(Collections.emptySet(), additions);
        forget(additions);
      }
      throw failure;
    }
    added.addAll(additions);
    guard.unproven.addAll(additions);
    giveBack(additions);
  }

  @Override
  void polling() {
    takingOver = false;
    restoresAssignment = false;
    if (holdsAdded || !added.isEmpty()) {
      holdsAdded = !added.isEmpty();
      siblings.note(this);
    }
    if (!pausedSince.isEmpty() || !toldPauses.isEmpty()) {
      tellOfPauses();
    }
    polls = Math.min(polls + 1, POLLS_OF_A_READER);
    busy |= polls < POLLS_OF_A_READER || !pausedSince.isEmpty();
    releases.waitsForRecords(true);
  }

  @Override
  void judgeWatchedPolls() {
    if (guard.areOpen() && guard.judge(readers.now())) {
      Set<Partition> refused = new HashSet<>(guard.unproven);
      takeBack(refused, Reason.TAKES_OWN_ONLY);
      consumer.reassign(Collections.emptySet(), refused);
    }
  }

  /** The job does not go along with these, which are no longer assigned or about not to be. */
  private void takeBack(Set<Partition> partitions, Reason why) {
    forget(partitions);
    tellAfterConsumed(new Refused(partitions, why));
  }

  /**
   * Nothing is taken back, since no commit passes a paused partition, and the job may resume it.
   */
  private void tellOfPauses() {
    pausedSince.keySet().retainAll(added);
    Map<Partition, Boolean> pauses = new HashMap<>();
    if (!allPaused) {
      pausedSince.forEach(
          (partition, since) ->
              pauses.put(partition, readers.now() - since >= LONGEST_PAUSE_MILLIS));
    }
    if (!pauses.equals(toldPauses)) {
      toldPauses = pauses;
      handle.report(new Paused(pauses));
    }
  }

  private boolean looksUp() {
    return changes >= CHANGES_OF_A_LOOK_UP;
  }

  /** A share waits for no answer, so it holds however little patience is left. */
  private void narrow() {
    if (readers.settings().hasShares()) {
      handle.flushFindings(new Timer());
      apply(handle.plan());
    }
  }

  private void withhold(Set<Partition> partitions) {
    consumer.pause(partitions);
    withheld.addAll(partitions);
  }

  private void giveBack(Set<Partition> partitions) {
    Set<Partition> again = new HashSet<>(partitions);
    again.removeIf(partition -> !withheld.remove(partition) || paused.contains(partition));
    if (!again.isEmpty()) {
      consumer.resume(again);
    }
  }

  /** The second set has the withheld partitions that the job no longer assigns. */
  private void takeOn(Set<Partition> partitions, Set<Partition> givenUp) {
    Set<Partition> wereAdded = new HashSet<>(added);
    Set<Partition> dropped = new HashSet<>(own);
    dropped.removeAll(partitions);
    dropped.addAll(givenUp);
    Set<String> shrunk = Partitions.numbersByTopic(dropped).keySet();
    added.stream()
        .filter(p -> shrunk.contains(p.topic()) && !partitions.contains(p))
        .forEach(dropped::add);
    Set<Partition> fresh = new HashSet<>(partitions);
    fresh.removeAll(own);
    takingOver |= !Collections.disjoint(fresh, added);
    gained(fresh, Collections.emptyMap());
    lost(dropped);
    notePaused();
    if (addedArePaused && !allPaused) {
      // The job did not pause these, so it would never resume them, even one that it now assigns.
      addedArePaused = false;
      wereAdded.removeIf(partition -> dropped.contains(partition) || paused.contains(partition));
      consumer.resume(wereAdded);
    }
  }

  /**
   * A job that stored an added partition's offset may seek there before it polls. That would throw,
   * so a partition that is going to be added is added now.
   */
  private void addForSeek(Partition partition, long offset) {
    if (readers.settings().rulesOut(partition.topic(), partition.number())) {
      // The row may be left over from a widening that was undone.
      consumer.reassign(Collections.singleton(partition), Collections.emptySet());
      withhold(Collections.singleton(partition));
      return;
    }
    Set<Partition> stillOpening = new HashSet<>(opening);
    endOpening();
    if (begun) {
      handle.tell(new CheckAgain());
    } else {
      begin();
    }
    narrow();
    stillOpening.retainAll(own);
    ReaderStatus plan = handle.await(timer);
    if (plan != null && plan.moves.containsKey(partition)) {
      consumer.reassign(Collections.singleton(partition), Collections.emptySet());
      added.add(partition);
      consumedRanges.restart(partition, offset, false);
      handle.tell(new AddedAtJobsOffset(partition));
    } else if (added.contains(partition)) {
      super.seeking(partition, offset);
    }
    if (!stillOpening.isEmpty()) {
      opening.addAll(stillOpening);
      handle.tell(new Reopened(stillOpening));
    }
  }

  private void notePaused() {
    allPaused =
        !assigned.isEmpty() && paused.size() >= assigned.size() && paused.containsAll(assigned);
  }
}
