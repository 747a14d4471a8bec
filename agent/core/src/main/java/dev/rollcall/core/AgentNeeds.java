package dev.rollcall.core;

import dev.rollcall.core.partitions.MissingPartitions;
import dev.rollcall.core.reader.QueryFindings;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.sizes.FetchSizes;
import dev.rollcall.core.sizes.SizeRules;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.PartitionView;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.snapshot.AgentNeed;
import dev.rollcall.model.snapshot.AgentNeed.Cause;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Lists what the agent does for one topic that a start without it would lack, or might. */
final class AgentNeeds {
  private final HeldTopic topic;
  private final ReaderType type;
  private final Map<Cause, AgentNeed> found = new EnumMap<>(Cause.class);

  /** Whether the job starts any partition at an offset of its own. */
  private final boolean hasStore;

  private AgentNeeds(HeldTopic topic) {
    this.topic = topic;
    this.type = topic.type();
    this.hasStore =
        topic.held().values().stream().anyMatch(each -> each.choice != null && each.choice >= 0);
  }

  static List<AgentNeed> of(ReaderState reader, TopicState topic) {
    AgentNeeds needs = new AgentNeeds(topic.held);
    topic.held.held().forEach(needs::judge);
    topic.unlisted.forEach(number -> needs.note(Cause.FIXED_LIST, number));
    needs.judgeTheRest(reader, topic.missing);
    needs.judgeFetchSize(reader.sizes);
    topic.detours.unconfirmed().stream()
        .filter(number -> needs.hasStore && topic.held.held().containsKey(number))
        .forEach(number -> needs.note(Cause.DETOUR, number));
    return new ArrayList<>(needs.found.values());
  }

  private void judge(int number, PartitionView partition) {
    if (partition.isAdded()) {
      note(whyAdded(number), number);
    } else if (topic.progress().isInCheckpoint(number) && !type.checkpointsAdded()) {
      note(Cause.IN_CHECKPOINT, number);
    } else if (wasMovedUp(number, partition)) {
      note(Cause.MOVED_UP, number);
    } else if (partition.backlog() != null && partition.choice() == null) {
      judgeLateStart(number);
    }
    if (partition.phase() == Phase.CATCHING_UP && type.readsInBatches()) {
      note(Cause.BACKLOG, number);
    } else if (partition.phase() == Phase.PLANNED) {
      note(Cause.UNDECIDED, number);
    }
  }

  private Cause whyAdded(int number) {
    if (type.checkpointsAdded()) {
      return Cause.ASSIGN_OPTION;
    }
    // A store may have no row for a partition that was empty.
    Long reached = topic.progress().earlierOffset(number);
    if (reached != null && reached > 0) {
      return Cause.DROPPED;
    }
    // A store or a checkpoint could give it to the next start.
    return hasStore || type.readsInBatches() ? Cause.NEWLY_STARTED : Cause.FIXED_LIST;
  }

  /**
   * A consumer that is reset to the log's start, or that repeats by its own seek, needs no help.
   */
  private boolean wasMovedUp(int number, PartitionView partition) {
    Long given = partition.ownStart();
    Long startedAt = partition.startedAt();
    if (given == null || given < 0 || startedAt == null || startedAt <= given) {
      return false;
    }
    Bounds log = topic.log(number);
    return type.readsInBatches()
        || type.readsRanges()
        || (topic.spec().resetSkips && log != null && given < log.start());
  }

  /** It would start at its end again, unless the job has kept an offset for it by now. */
  private void judgeLateStart(int number) {
    if (hasStore) {
      note(Cause.NEWLY_STARTED, number);
    } else if (!topic.commits().containsKey(number)) {
      note(Cause.UNCOMMITTED, number);
    }
  }

  private void judgeTheRest(ReaderState reader, MissingPartitions missing) {
    if (missing.whyUnread() == Reason.ONLY_REPORTING) {
      missing.unread().forEach(number -> note(Cause.ONLY_REPORTED, number));
    }
    if (found.containsKey(Cause.ASSIGN_OPTION)) {
      List<Partition> all = new ArrayList<>();
      reader
          .topics
          .values()
          .forEach(
              each ->
                  each.held
                      .held()
                      .keySet()
                      .forEach(number -> all.add(each.held.partition(number))));
      need(Cause.ASSIGN_OPTION).detail = QueryFindings.assignOption(all);
    }
    for (Partition planned :
        AssignmentChange.of(AssignmentChange.Kind.ADD, reader.decision.moves)) {
      if (planned.topic().equals(topic.name()) && !topic.held().containsKey(planned.number())) {
        note(Cause.UNDECIDED, planned.number());
      }
    }
  }

  private void judgeFetchSize(FetchSizes sizes) {
    TopicLimits limits = topic.limits();
    Fetcher fetcher = sizes.fetcher();
    long record = Math.max(topic.progress().recordSize(), sizes.largestLoneFetch());
    long needed = limits == null ? 0 : Math.max(limits.limit(), record);
    long size = fetcher.fetchesAlone(topic.settings()) ? needed : fetcher.fetchSize();
    if (limits != null
        && sizes.ownFetchSize() < Math.min(needed, size)
        && SizeRules.canBlock(fetcher, limits)) {
      need(Cause.FETCH_RAISED).detail = fetcher.property() + "=" + size;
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
