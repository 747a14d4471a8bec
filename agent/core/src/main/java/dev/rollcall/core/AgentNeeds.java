package dev.rollcall.core;

import dev.rollcall.core.HeldPartition.Phase;
import dev.rollcall.core.rules.QueryFindings;
import dev.rollcall.core.rules.ReaderType;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.SizeRules;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.AgentNeed.Cause;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Lists what the agent does for one topic that a start without it would lack, or might. */
final class AgentNeeds {
  private final TopicState topic;
  private final ReaderType readerType;
  private final Map<Cause, AgentNeed> found = new EnumMap<>(Cause.class);

  /** Whether the job starts any partition at an offset of its own. */
  private final boolean hasStore;

  private AgentNeeds(TopicState topic) {
    this.topic = topic;
    this.readerType = topic.readerType();
    this.hasStore = topic.held.values().stream().anyMatch(p -> p.choice != null && p.choice >= 0);
  }

  static List<AgentNeed> of(TopicState topic) {
    AgentNeeds needs = new AgentNeeds(topic);
    topic.held.forEach(needs::judge);
    needs.judgeTheRest();
    needs.judgeFetchSize();
    return new ArrayList<>(needs.found.values());
  }

  private void judge(int number, HeldPartition partition) {
    if (partition.added) {
      note(whyAdded(number), number);
    } else if (topic.progress.isInCheckpoint(number) && !readerType.checkpointsAdded()) {
      note(Cause.IN_CHECKPOINT, number);
    } else if (wasMovedUp(number, partition)) {
      note(Cause.MOVED_UP, number);
    } else if (partition.backlog != null && partition.choice == null) {
      judgeLateStart(number);
    }
    if (partition.phase == Phase.CATCHING_UP && readerType.readsInBatches()) {
      note(Cause.BACKLOG, number);
    } else if (partition.phase == Phase.PLANNED) {
      note(Cause.UNDECIDED, number);
    }
  }

  private Cause whyAdded(int number) {
    if (readerType.checkpointsAdded()) {
      return Cause.ASSIGN_OPTION;
    }
    // A store may have no row for a partition that was empty.
    Long reached = topic.progress.earlierOffset(number);
    if (reached != null && reached > 0) {
      return Cause.DROPPED;
    }
    // A store or a checkpoint could give it to the next start.
    boolean mayKeepIt = hasStore || readerType.readsInBatches();
    return mayKeepIt ? Cause.NEWLY_STARTED : Cause.FIXED_LIST;
  }

  /**
   * A consumer that is reset to the log's start, or that repeats by its own seek, needs no help.
   */
  private boolean wasMovedUp(int number, HeldPartition partition) {
    Long given = partition.choice != null ? partition.choice : partition.firstCommit;
    if (given == null || given < 0 || partition.startedAt == null || partition.startedAt <= given) {
      return false;
    }
    Bounds log = topic.snapshot == null ? null : topic.snapshot.bounds.get(number);
    return readerType.readsInBatches()
        || readerType.readsRanges()
        || (topic.reader.spec.resetSkips && log != null && given < log.start());
  }

  /** It would start at its end again, unless the job has kept an offset for it by now. */
  private void judgeLateStart(int number) {
    TopicInfo known = topic.snapshot;
    if (hasStore) {
      note(Cause.NEWLY_STARTED, number);
    } else if (known == null || !known.commits.containsKey(number)) {
      note(Cause.UNCOMMITTED, number);
    }
  }

  private void judgeTheRest() {
    if (topic.missing.whyUnread == Reason.ONLY_REPORTING) {
      topic.missing.unread.forEach(number -> note(Cause.ONLY_REPORTED, number));
    }
    if (found.containsKey(Cause.ASSIGN_OPTION)) {
      List<Partition> all = new ArrayList<>();
      topic.reader.topics.forEach(
          (name, each) ->
              each.held.keySet().forEach(number -> all.add(new Partition(name, number))));
      need(Cause.ASSIGN_OPTION).detail = QueryFindings.assignOption(all);
    }
    for (Partition planned :
        AssignmentChange.of(AssignmentChange.Kind.ADD, topic.reader.decision.status.moves)) {
      if (planned.topic().equals(topic.name) && !topic.held.containsKey(planned.number())) {
        note(Cause.UNDECIDED, planned.number());
      }
    }
  }

  private void judgeFetchSize() {
    SizeState size = topic.reader.size;
    TopicLimits limits = topic.limits();
    long needed = limits == null ? 0 : Math.max(limits.limit(), topic.progress.recordSize());
    if (limits != null
        && size.ownFetchSize < Math.min(needed, size.fetcher.fetchSize())
        && SizeRules.canBlock(size.fetcher, limits)) {
      need(Cause.FETCH_RAISED).detail = size.fetcher.property() + "=" + size.fetcher.fetchSize();
    }
  }

  private void note(Cause cause, int number) {
    need(cause).partitions.add(number);
  }

  private AgentNeed need(Cause cause) {
    AgentNeed need = found.computeIfAbsent(cause, any -> new AgentNeed());
    need.cause = cause.name();
    return need;
  }
}
