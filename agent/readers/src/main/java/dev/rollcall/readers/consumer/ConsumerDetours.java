package dev.rollcall.readers.consumer;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Timer;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Sends a consumer's partitions back to a slice of earlier offsets, and on to their live ones. */
@RequiredArgsConstructor
final class ConsumerDetours {
  /** The time that one slice is for, and the least that the live records get between two. */
  private static final long SLICE_MILLIS = 1_000;

  /** A slice that yields nothing must not keep the live records waiting for good. */
  private static final long STALL_MILLIS = 30_000;

  /** Nor must one that the job goes back to again and again. */
  private static final int MAX_RETRIES = 3;

  private final ConsumerControl consumer;
  private final Supplier<ReaderHandle> handle;
  private final LongSupplier clock;

  /** Each stays until the job has processed live records, since it may seek to its offsets. */
  private final Map<Partition, Route> routes = new HashMap<>();

  /** The highest detour of each partition. Any thread reads it. */
  private final Map<Partition, Detour> forCommits = new ConcurrentHashMap<>();

  private long nextAt;

  private enum Stage {
    AWAY,
    /** The job has sought to where the slices end, and the next poll must send it on. */
    TO_SEND_BACK,
    /** The job has the slice's last records in hand. */
    BACK,
    OVER,
    LIVE_IN_HAND
  }

  /** One partition's adjoining slices. */
  private static final class Route {
    Detour detour;
    Stage stage = Stage.OVER;
    long next;

    /** The core has heard of all before this. */
    long told;

    @Nullable OffsetRange inHand;
    long beganAt;
    long movedAt;
    long lastSeek = -1;
    int retries;

    Route(Detour detour) {
      this.detour = detour;
    }

    boolean isUnderWay() {
      return stage == Stage.AWAY || stage == Stage.BACK;
    }

    boolean isOffTheLiveOffset() {
      return stage == Stage.AWAY || stage == Stage.TO_SEND_BACK;
    }
  }

  boolean needAttention() {
    return !routes.isEmpty()
        && routes.values().stream().anyMatch(route -> route.stage != Stage.OVER);
  }

  boolean guardCommits() {
    return !forCommits.isEmpty();
  }

  /** A position may also lie beyond a slice, for a moment. */
  boolean mayCommit(Partition partition, long offset, boolean isPosition) {
    Detour detour = forCommits.get(partition);
    return detour == null || offset >= (isPosition ? detour.live() : detour.commitFloor());
  }

  /** Whether a seek there would have the job read all after a slice again. */
  boolean cover(Partition partition, long offset) {
    Route route = routes.get(partition);
    return route != null
        && route.detour.slice().from() <= offset
        && offset <= route.detour.slice().until();
  }

  /** The consumer's positions, as they would be without any detour. */
  Map<Partition, Long> livePositions(Collection<Partition> partitions) {
    Map<Partition, Long> positions = consumer.positions(partitions);
    routes.forEach(
        (partition, route) -> {
          if (route.isOffTheLiveOffset()) {
            positions.replace(partition, route.detour.live());
          }
        });
    return positions;
  }

  /** The job is done with the last poll's result. */
  void endLastPoll() {
    routes.values().removeIf(route -> route.stage == Stage.LIVE_IN_HAND);
    routes.forEach(
        (partition, route) -> {
          confirm(partition, route, Long.MAX_VALUE);
          returnIfThrough(partition, route);
          if (route.stage == Stage.BACK) {
            end(partition, route, DetourEnd.FINISHED);
          } else if (route.stage == Stage.AWAY && consumer.isPaused(partition)) {
            route.movedAt = clock.getAsLong();
          } else if (route.stage == Stage.TO_SEND_BACK
              || (route.stage == Stage.AWAY && clock.getAsLong() - route.movedAt > STALL_MILLIS)) {
            breakOff(partition, route);
          }
        });
  }

  boolean areDue() {
    return handle.get().hasReplays() && clock.getAsLong() >= nextAt;
  }

  void begin(Predicate<Partition> mayTakeOne, Timer timer) {
    Predicate<Partition> isFree =
        partition ->
            Optional.ofNullable(routes.get(partition))
                .map(route -> route.stage == Stage.OVER)
                .orElse(true);
    handle
        .get()
        .beginDetours(
            offered ->
                consumer.positions(
                    offered.stream().filter(isFree.and(mayTakeOne)).collect(Collectors.toList())),
            SLICE_MILLIS,
            timer)
        .forEach(this::begin);
    nextAt = clock.getAsLong() + SLICE_MILLIS;
  }

  /** The detours in these partitions. Their records beyond the slice must be kept from the job. */
  Map<Partition, Detour> among(Set<Partition> returned) {
    return routes.isEmpty()
        ? Collections.emptyMap()
        : routes.entrySet().stream()
            .filter(each -> each.getValue().stage == Stage.AWAY && returned.contains(each.getKey()))
            .collect(Collectors.toMap(Map.Entry::getKey, each -> each.getValue().detour));
  }

  /** The job gets these records. Takes those of detours out of the map. */
  void returned(Map<Partition, OffsetRange> ranges) {
    routes.forEach(
        (partition, route) -> {
          OffsetRange range = route.stage == Stage.AWAY ? ranges.remove(partition) : null;
          if (range != null) {
            passTo(partition, route, range.from());
            route.inHand = range;
            route.next = range.until();
          } else if (ranges.containsKey(partition)) {
            route.stage = Stage.LIVE_IN_HAND;
          }
          returnIfThrough(partition, route);
        });
  }

  /** The job is about to seek. Returns where its live records go on. */
  long seeking(Partition partition, long offset) {
    Route route = routes.get(partition);
    if (route != null) {
      confirm(partition, route, offset);
    }
    if (route == null || !cover(partition, offset)) {
      forget(partition);
      return offset;
    }
    route.retries = offset <= route.lastSeek ? route.retries + 1 : 0;
    route.lastSeek = offset;
    boolean isThrough = offset == route.detour.slice().until();
    if (isThrough || route.retries >= MAX_RETRIES) {
      end(partition, route, isThrough ? DetourEnd.FINISHED : DetourEnd.FAILED);
      route.stage = Stage.TO_SEND_BACK;
    } else {
      leave(route, offset);
    }
    return route.detour.live();
  }

  /** The job has started from an earlier run's detour, and may seek to that stored offset again. */
  void sentOn(Partition partition, long stored, long live) {
    Detour detour = new Detour(new OffsetRange(stored, stored), live);
    routes.put(partition, new Route(detour));
    forCommits.put(partition, detour);
  }

  /** The consumer is about to be closed, and may commit its positions. */
  void closing() {
    routes.forEach(this::breakOff);
  }

  /** The partition goes elsewhere, or to another reader. */
  void forget(Partition partition) {
    Route route = routes.remove(partition);
    if (route != null) {
      end(partition, route, DetourEnd.INTERRUPTED);
    }
    forCommits.remove(partition);
  }

  private void begin(Partition partition, Detour detour) {
    OffsetRange slice = detour.slice();
    Route route = new Route(detour);
    Route last = routes.put(partition, route);
    if (last != null && last.detour.slice().until() == slice.from()) {
      route.detour =
          new Detour(new OffsetRange(last.detour.slice().from(), slice.until()), detour.live());
    }
    forCommits.merge(
        partition,
        detour,
        (old, next) ->
            old.slice().until() > slice.until() ? new Detour(old.slice(), next.live()) : next);
    route.told = slice.from();
    route.beganAt = clock.getAsLong();
    leave(route, slice.from());
    consumer.seek(partition, slice.from());
  }

  private void leave(Route route, long offset) {
    route.stage = Stage.AWAY;
    route.next = offset;
    route.movedAt = clock.getAsLong();
  }

  private void breakOff(Partition partition, Route route) {
    if (route.isOffTheLiveOffset()) {
      consumer.seek(partition, route.detour.live());
    }
    end(partition, route, DetourEnd.INTERRUPTED);
  }

  /** Of the records in hand, the job is done with those before this offset. */
  private void confirm(Partition partition, Route route, long until) {
    OffsetRange inHand = route.inHand;
    route.inHand = null;
    if (inHand == null) {
      return;
    }
    route.movedAt = clock.getAsLong();
    OffsetRange done =
        new OffsetRange(Math.max(route.told, inHand.from()), Math.min(until, inHand.until()));
    if (done.size() > 0) {
      route.told = done.until();
      handle.get().report(new ReaderEvent.Replayed(Collections.singletonMap(partition, done)));
    }
  }

  private void returnIfThrough(Partition partition, Route route) {
    long until = route.detour.slice().until();
    if (route.stage == Stage.AWAY
        && consumer.positions(Collections.singleton(partition)).getOrDefault(partition, 0L)
            >= until) {
      consumer.seek(partition, route.detour.live());
      route.stage = Stage.BACK;
      passTo(partition, route, until);
    }
  }

  private void passTo(Partition partition, Route route, long offset) {
    OffsetRange jump = new OffsetRange(Math.max(route.told, route.next), offset);
    if (jump.size() > 0) {
      handle
          .get()
          .report(new ReaderEvent.JumpedOnDetour(Collections.singletonMap(partition, jump)));
    }
  }

  private void end(Partition partition, Route route, DetourEnd how) {
    if (route.isUnderWay()) {
      long now = clock.getAsLong();
      nextAt =
          Math.max(
              nextAt, now + Math.max(SLICE_MILLIS, Math.min(STALL_MILLIS, now - route.beganAt)));
      handle.get().tell(new ReaderEvent.DetoursEnded(Collections.singleton(partition), how));
    }
    route.stage = Stage.OVER;
  }
}
