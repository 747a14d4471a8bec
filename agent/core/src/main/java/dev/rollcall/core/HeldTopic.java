package dev.rollcall.core;

import dev.rollcall.core.history.Progress;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Phase;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import lombok.AccessLevel;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** What one reader holds of one topic, and what the cluster is believed to have said of it. */
@Getter
final class HeldTopic implements TopicView {
  private final ReaderContext reader;
  private final String name;
  private final long createdStep;
  private final NavigableMap<Integer, HeldPartition> held = new TreeMap<>();
  private final NavigableMap<Integer, HeldPartition> withheld = new TreeMap<>();
  private final Progress progress = new Progress();
  @Nullable TopicLimits limits;
  private @Nullable TopicInfo known;

  /** Of the last answer that was believed, also while none is. */
  private @Nullable TopicLayout lastLayout;

  private @Nullable String commitFailure;
  private boolean isAbsent;
  private boolean wasAbsent;

  /** Whether the latest answer has too few partitions, and awaits a second. */
  private boolean isDoubted;

  /** Whether the next check should bring the group's commits. */
  private boolean wantsCommits;

  @Getter(AccessLevel.NONE)
  private long shortSince = Decision.NEVER;

  @Getter(AccessLevel.NONE)
  private long commitsUsedSince = Decision.NEVER;

  HeldTopic(ReaderContext reader, String name) {
    this.reader = reader;
    this.name = name;
    this.createdStep = reader.step();
  }

  @Override
  public HeldPartition held(int number) {
    return Objects.requireNonNull(held.get(number));
  }

  @Override
  public long commitsWantedSince() {
    return Math.min(commitsUsedSince, reader.step());
  }

  /** Takes on a partition that the agent has given the reader. */
  HeldPartition add(int number) {
    HeldPartition partition = new HeldPartition(Phase.READING, reader.step());
    partition.isAdded = true;
    held.put(number, partition);
    return partition;
  }

  /** Its start needs no more thought. The ledger may know of a backlog from an earlier run. */
  void settle(int number) {
    held(number).enter(progress.isCatchingUp(number) ? Phase.CATCHING_UP : Phase.READING);
  }

  Set<Integer> in(Phase phase) {
    Set<Integer> numbers = new TreeSet<>(held.keySet());
    numbers.removeIf(number -> held(number).phase() != phase);
    return numbers;
  }

  void wantCommits(boolean wanted, boolean used) {
    wantsCommits = wanted;
    commitsUsedSince = !wanted ? Decision.NEVER : used ? commitsWantedSince() : commitsUsedSince;
  }

  /** Whether a response has fewer partitions than are known. Only a deleted topic loses any. */
  boolean isShortIn(LookupResponse response, @Nullable TopicLayout recorded) {
    int expected =
        Math.max(
            recorded == null ? 0 : recorded.count(), lastLayout == null ? 0 : lastLayout.count());
    for (Map.Entry<Integer, HeldPartition> each : held.entrySet()) {
      if (each.getValue().assignedStep() <= response.request.step) {
        expected = Math.max(expected, each.getKey() + 1);
      }
    }
    TopicInfo info = response.topics.get(name);
    return (info == null ? 0 : info.count()) < expected;
  }

  /** Returns the response's part about this topic, if there is one and it is believed. */
  @Nullable TopicInfo takeIn(
      LookupResponse response, boolean isShort, @Nullable TopicLayout recorded) {
    TopicInfo info = response.topics.get(name);
    long askedAt = response.request.askedAt;
    wasAbsent |= info == null;
    shortSince = isShort ? Math.min(shortSince, askedAt) : Decision.NEVER;
    boolean isStale =
        info != null
            && (info.layout.lagsBehind(lastLayout)
                || info.layout.lagsBehind(recorded)
                || lacksWhatIsRead(info.layout));
    isDoubted =
        isShort
            && !spec().isOffline()
            && (isStale || askedAt - shortSince < TopicInfo.CONFIRM_MILLIS);
    if (isDoubted) {
      return null;
    }
    isAbsent = info == null;
    known = info;
    lastLayout = info == null ? lastLayout : info.layout;
    commitFailure = response.commitFailures.get(spec().group);
    return info;
  }

  void refresh(Map<Integer, Bounds> bounds) {
    known = known == null ? null : known.withBounds(bounds);
  }

  /** The ledger knows of so many partitions. An answer with fewer needs a second. */
  void compareWithLedger(@Nullable TopicLayout inLedger) {
    if (known != null
        && inLedger != null
        && known.count() < inLedger.count()
        && (shortSince == Decision.NEVER || known.layout.lagsBehind(inLedger))) {
      shortSince = Math.min(shortSince, known.askedAt);
      isDoubted = true;
      known = null;
    }
  }

  void forgetAnswer() {
    known = null;
  }

  /** The job's own client has found a partition that this answer for the same topic lacks. */
  private boolean lacksWhatIsRead(TopicLayout layout) {
    return layout.id() != null
        && (lastLayout == null || !layout.replaces(lastLayout))
        && !type().readsInBatches()
        && held.tailMap(layout.count()).values().stream()
            .anyMatch(
                each ->
                    each.firstRecord() != null
                        || (each.enteredAt() != null && (each.choice == null || each.choice < 0)));
  }
}
