package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * Gets a consumer past a record above its fetch size, by fetching that partition alone with a
 * larger one. The other partitions are paused only inside a poll, so the job never sees that.
 */
@RequiredArgsConstructor
final class LoneFetch {
  private static final int GROWTH = 4;

  /** Fetches that were under way with a smaller size are refused too. */
  private static final int REFUSALS_AT_THE_LARGEST = 3;

  /** So long is enough to send the fetch. Its answer is taken whenever it comes. */
  private static final long LONGEST_MILLIS = 2_000;

  private static final int LEAST_POLLS = 3;

  /** A partition that only seemed to be blocked is left alone for this long. */
  private static final long REST_MILLIS = 5 * 60_000;

  private final ConsumerControl consumer;
  private final Readers readers;

  private @Nullable Attempt attempt;
  private final Map<Partition, Attempt> inVain = new HashMap<>();
  private final Set<Partition> pausedForIt = new HashSet<>();
  private boolean isApplied;
  private long lastGoodSize;

  /**
   * For a client that drops what a failing poll has fetched. It lacks a position that was not
   * known.
   */
  private Map<Partition, Long> beforePoll = Collections.emptyMap();

  /** The tries at one record. */
  @RequiredArgsConstructor
  private static final class Attempt {
    final Partition partition;
    final long offset;
    long size;
    long since;
    int polls;
    int refusalsAtTheLargest;
    boolean wasRefused;
  }

  boolean isAllowed() {
    return readers.settings().raisesFetch() && consumer.kafka().canRaise();
  }

  boolean needsAttention(ReaderHandle handle) {
    return attempt != null
        || isApplied
        || (isAllowed() && (consumer.dropsRecordsOnFailure() || !handle.stalled().isEmpty()));
  }

  void beforePoll(ReaderHandle handle, Set<Partition> held) {
    pollEnded();
    if (!isAllowed()) {
      attempt = null;
      return;
    }
    notePositions(held);
    endIfOver(handle, held);
    Attempt next = attempt == null ? forAStall(handle.stalled(), held) : attempt;
    attempt = next;
    if (next != null && !consumer.isPaused(next.partition)) {
      next.polls++;
      isApplied = true;
      held.stream()
          .filter(other -> !other.equals(next.partition) && !consumer.isPaused(other))
          .forEach(pausedForIt::add);
      consumer.pause(pausedForIt);
      consumer.setFetchSize(Math.toIntExact(next.size));
    }
  }

  /** It comes before any fetch in these partitions. */
  void notePositions(Set<Partition> held) {
    if (isAllowed() && consumer.dropsRecordsOnFailure()) {
      beforePoll = consumer.positions(held);
      if (beforePoll.size() < held.size()) {
        held.stream()
            .filter(partition -> !beforePoll.containsKey(partition))
            .forEach(consumer::lookUpPosition);
        beforePoll = consumer.positions(held);
      }
    }
  }

  /** Gives the consumer its own size and partitions back. */
  void pollEnded() {
    if (isApplied) {
      isApplied = false;
      List<Partition> paused = new ArrayList<>(pausedForIt);
      pausedForIt.clear();
      consumer.resume(paused);
      consumer.setFetchSize(Math.toIntExact(consumer.fetcher().fetchSize()));
    }
  }

  /** The client has refused these records. Returns whether another poll may get them. */
  boolean refused(Map<Partition, Long> tooLarge, Set<Partition> held) {
    if (!isAllowed()
        || tooLarge.isEmpty()
        || tooLarge.keySet().stream().anyMatch(each -> readers.settings().excludes(each.topic()))
        || !undo(tooLarge.keySet(), held)) {
      return false;
    }
    Attempt now = attempt;
    if (now == null) {
      Map.Entry<Partition, Long> first =
          Collections.min(tooLarge.entrySet(), Map.Entry.comparingByKey());
      now = inVain.remove(first.getKey());
      now =
          now == null || now.offset != first.getValue()
              ? new Attempt(first.getKey(), first.getValue())
              : now;
      attempt = now;
    }
    now.since = readers.now();
    now.polls = 0;
    return !tooLarge.containsKey(now.partition) || grow(now);
  }

  private boolean grow(Attempt now) {
    Fetcher fetcher = consumer.fetcher();
    now.wasRefused = true;
    if (now.size >= fetcher.largestFetch()
        && ++now.refusalsAtTheLargest >= REFUSALS_AT_THE_LARGEST) {
      inVain.put(now.partition, now);
      attempt = null;
      return false;
    }
    now.size =
        Math.min(
            fetcher.largestFetch(),
            Math.max(lastGoodSize, GROWTH * Math.max(now.size, fetcher.fetchSize())));
    return true;
  }

  /** Undoes the failed poll. Returns false if it is not known what that has passed. */
  private boolean undo(Set<Partition> refused, Set<Partition> held) {
    if (!consumer.dropsRecordsOnFailure()) {
      consumer.dropFetched(refused);
      return true;
    }
    Map<Partition, Long> moved = consumer.positions(held);
    if (!beforePoll.keySet().containsAll(moved.keySet())) {
      return false;
    }
    moved.entrySet().removeAll(beforePoll.entrySet());
    moved
        .keySet()
        .forEach(partition -> consumer.seek(partition, beforePoll.getOrDefault(partition, 0L)));
    return true;
  }

  private void endIfOver(ReaderHandle handle, Set<Partition> held) {
    Attempt now = attempt;
    if (now == null) {
      return;
    }
    long position = held.contains(now.partition) ? positionOf(now.partition) : -1;
    if (position > now.offset) {
      lastGoodSize = now.wasRefused ? now.size : lastGoodSize;
      handle.report(
          new ReaderEvent.FetchedAlone(
              new LargeRecord(now.partition, now.offset, now.size), now.wasRefused));
    } else if (position == now.offset
        && (now.polls < LEAST_POLLS || readers.now() - now.since < LONGEST_MILLIS)) {
      if (consumer.isPaused(now.partition)) {
        attempt = null;
      }
      return;
    }
    inVain.put(now.partition, now);
    attempt = null;
  }

  /** Some brokers answer an old client with nothing at all, which only a check can notice. */
  private @Nullable Attempt forAStall(List<LargeRecord> stalled, Set<Partition> held) {
    inVain.keySet().retainAll(held);
    for (LargeRecord record : stalled) {
      Attempt last = inVain.get(record.partition());
      boolean rests =
          last != null
              && last.offset == record.offset()
              && last.size >= record.sizeNeeded()
              && readers.now() - last.since < REST_MILLIS;
      if (!rests
          && held.contains(record.partition())
          && !consumer.isPaused(record.partition())
          && positionOf(record.partition()) == record.offset()) {
        Attempt next = new Attempt(record.partition(), record.offset());
        next.size = record.sizeNeeded();
        next.since = readers.now();
        return next;
      }
    }
    return null;
  }

  private long positionOf(Partition partition) {
    return consumer.positions(Collections.singleton(partition)).getOrDefault(partition, -1L);
  }
}
