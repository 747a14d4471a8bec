package dev.rollcall.watch;

import dev.rollcall.findings.Board;
import dev.rollcall.findings.Finding;
import dev.rollcall.model.PartitionState;
import dev.rollcall.rules.ExpiryRules;
import dev.rollcall.rules.PartitionFindings;
import dev.rollcall.rules.Progress;
import dev.rollcall.rules.Reason;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Supply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** One reader's watch on one topic. It runs the partition checks in order and keeps their state. */
final class TopicWatch {
  final String topic;
  final Board board;
  final Progress progress = new Progress();
  final LedgerPage page;
  final LateCheck late;

  private final MissingCheck missing = new MissingCheck(this);
  private final ExpiryCheck expiry = new ExpiryCheck(this);
  private final Set<Integer> caughtUp = new TreeSet<>();

  /** Offsets lost, by where the loss began, so that one which grows is counted once. */
  private final Map<String, Long> losses = new ConcurrentHashMap<>();

  TopicWatch(String topic, Board board, LedgerDesk desk, String job) {
    this.topic = topic;
    this.board = board;
    this.page = new LedgerPage(desk, job, topic, progress, board);
    this.late = new LateCheck(this);
  }

  /**
   * Adds to the plan and to the board. The earlier positions were taken before the cluster was
   * asked. Returns false if something is open that should be tried again soon.
   */
  boolean check(TopicView view, Family family, Map<Integer, Long> earlier, Plan plan)
      throws IOException {
    boolean speaks = family.readerLeads() && !family.awaitsSibling();
    late.beforeTheLedger(view);
    boolean remembers = !speaks || page.recall(view, family);
    boolean lateDone = late.run(view, remembers, plan);
    expiry.run(view, earlier, plan);
    progress.saw(late.accountedFor(view), view.layout.id(), family.supplied);
    boolean missingDone = missing.run(view, family, speaks, remembers, plan);
    page.save();
    return remembers && lateDone && missingDone;
  }

  /** The cluster did not answer in time, so the job has gone on from where it would have. */
  void missedItsStart() {
    late.headStarts.take();
    expiry.distrustStartingOffsets();
  }

  /** Plans to read these from their new starts, and says so once that is done. */
  void planToRead(
      TopicView view, Supply supply, Map<Integer, Start> starts, Reason why, Plan plan) {
    Map<Integer, Long> wanted = new TreeMap<>();
    List<PartitionState> lost = new ArrayList<>();
    starts.forEach(
        (partition, start) -> {
          view.offsets.put(partition, start.offset());
          view.unread.remove(partition);
          if (start.wanted() > 0) {
            wanted.put(partition, start.wanted());
          } else if (progress.resumeOffset(partition) == null) {
            lost.addAll(view.unreadStates(Collections.singleton(partition)));
          }
        });
    lost.addAll(view.states(wanted));
    Finding added = PartitionFindings.added(supply, starts, why, view.states());
    plan.onceApplied(
        () -> {
          progress.beginCatchUp(starts.keySet());
          page.save();
          board.announce(added);
          expired(lost, false);
        });
  }

  /** Tells of offsets that were deleted unread, if these states have any. */
  void expired(List<PartitionState> states, boolean movedUp) {
    Finding finding = ExpiryRules.recordsExpired(topic, states, movedUp);
    if (finding != null) {
      for (PartitionState state : finding.partitions()) {
        losses.put(state.partition() + "@" + state.offset(), state.expired());
      }
      board.announce(finding);
    }
  }

  long expiredInAll() {
    return losses.values().stream().mapToLong(Long::longValue).sum();
  }

  /** Notes partitions whose backlog is read, and says so when the last one is. */
  void caughtUp(Set<Integer> partitions) {
    late.readThrough(partitions);
    Set<Integer> all;
    synchronized (caughtUp) {
      Set<Integer> behind = progress.catchingUp();
      partitions.stream().filter(behind::contains).forEach(caughtUp::add);
      progress.endCatchUp(partitions);
      if (caughtUp.isEmpty() || !partitions.containsAll(behind)) {
        return;
      }
      all = new TreeSet<>(caughtUp);
      caughtUp.clear();
    }
    board.announce(PartitionFindings.caughtUp(topic, all));
  }

  /** Withdraws what was said of a topic that the reader no longer has. */
  void close() {
    missing.withdraw();
    expiry.withdraw();
    page.close();
  }
}
