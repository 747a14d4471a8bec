package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What the files say about one stream in one run. Events may come in any order. */
@RequiredArgsConstructor
public final class StreamStatus {
  public final String job;
  public final String run;
  public final String name;

  /** Those that its findings or its state name. */
  public final Set<String> topics = new TreeSet<>();

  public Instant first = Instant.MAX;
  public Instant last = Instant.MIN;

  private final Map<List<String>, FindingsLine> newest = new HashMap<>();
  private final Map<List<String>, FindingsLine> newestFound = new LinkedHashMap<>();
  private Instant closed = Instant.MIN;
  private Instant watched = Instant.MIN;
  @Getter private Moment firstMoment = Moment.FIRST_OF_NONE;
  @Getter private Moment lastMoment = Moment.LAST_OF_NONE;
  @Getter private boolean hasVerdict;

  /** The most that one of its events has had rows for. */
  @Getter private int partitions;

  private @Nullable FindingsLine newestState;
  private int openedIn = -1;
  private int closedIn = -1;

  public void add(FindingsLine event) {
    firstMoment = Moment.earlier(firstMoment, event.moment);
    lastMoment = Moment.later(lastMoment, event.moment);
    first = firstMoment.time;
    last = lastMoment.time;
    hasVerdict |= event.isFound() || event.kind.equals("checked");
    if (event.state != null) {
      newestState = newestState == null ? event : newer(newestState, event);
      event.state.topics.forEach(topic -> topics.add(topic.topic));
      partitions =
          Math.max(
              partitions,
              event.state.topics.stream().mapToInt(topic -> topic.partitions.size()).sum());
    }
    partitions = Math.max(partitions, event.partitions.size());
    if (event.kind.equals("opened")) {
      openedIn = event.source;
    }
    if (event.isFound() || event.isResolved()) {
      newest.merge(event.key(), event, StreamStatus::newer);
    }
    if (event.isFound()) {
      newestFound.merge(event.key(), event, StreamStatus::newer);
      if (!event.topic.isEmpty()) {
        topics.add(event.topic);
      }
    } else if (event.kind.equals("closed")) {
      closed = later(closed, event.time);
      closedIn = event.source;
    } else if (!event.isResolved()) {
      watched = later(watched, event.time);
    }
  }

  public static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }

  private static FindingsLine newer(FindingsLine known, FindingsLine read) {
    return read.time.isBefore(known.time) ? known : read;
  }

  /** Null if an earlier release wrote its events, or if it was never checked. */
  public @Nullable StreamSnapshot state() {
    return newestState == null ? null : newestState.state;
  }

  /** When {@link #state} was written, or {@link Instant#MIN}. */
  public Instant stateTime() {
    return newestState == null ? Instant.MIN : newestState.time;
  }

  public boolean wasOpened() {
    return openedIn >= 0;
  }

  /** Whether one source holds its start and its end, and so all that lies between. */
  public boolean isWhole() {
    return wasOpened() && openedIn == closedIn;
  }

  public boolean hasEnded() {
    return !closed.equals(Instant.MIN) && !watched.isAfter(closed);
  }

  /** The findings that held when the stream was last heard of, the worst first. */
  public List<FindingsLine> standing() {
    return everFound().stream()
        .filter(this::stands)
        .sorted(
            Comparator.comparing((FindingsLine found) -> found.level)
                .reversed()
                .thenComparing(found -> !found.is(Code.CHECK_FAILED))
                .thenComparing(found -> !found.is(Code.NOT_CHECKED)))
        .collect(Collectors.toList());
  }

  public Collection<FindingsLine> everFound() {
    return newestFound.values();
  }

  /** A stream that is watched again after it was closed starts with no findings. */
  public boolean stands(FindingsLine found) {
    return found.equals(newest.get(found.key())) && (hasEnded() || found.time.isAfter(closed));
  }

  public List<FindingsLine> standingOldestFirst() {
    List<FindingsLine> oldestFirst = standing();
    oldestFirst.sort(Comparator.comparing(event -> event.time));
    return oldestFirst;
  }
}
