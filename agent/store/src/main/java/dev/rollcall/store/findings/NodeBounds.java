package dev.rollcall.store.findings;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Picks the streams that a key keeps, and leaves a trace of any that nothing stands for. */
@RequiredArgsConstructor
final class NodeBounds {
  static final Duration LONG_DEAD = Duration.ofDays(45);
  static final int MAX_STREAMS = 500;
  static final int MAX_OVER = 100;

  /** A killed run writes no end. */
  static final Duration SILENCE = Duration.ofMinutes(20);

  private static final int KEPT_OF_A_KIND = 3;
  private static final String STREAMS_DROPPED =
      "The job has more streams than the store keeps. The findings and state of some were dropped.";
  private static final String ACCOUNTS_DROPPED =
      "The job has more accounts than the store keeps. Those of some topics were dropped.";

  /** This JVM's own streams are the newest, whatever the clocks of other runs said. */
  private static final Comparator<StoredStream> NEWEST_FIRST =
      Comparator.<StoredStream, Boolean>comparing(stream -> stream.status.run.equals(EventLine.RUN))
          .thenComparingLong(stream -> stream.status.lastMoment().millisInStore())
          .reversed();

  private final String job;
  private final Instant now;
  private final Traces traces;

  /** At most so many streams, though at least one, and so many accounts of the others. */
  List<StoredStream> keep(Collection<StoredStream> streams, int most) throws IOException {
    List<StoredStream> all = new ArrayList<>(streams);
    // What runs comes first, then what went wrong, then the newest.
    all.sort(
        Comparator.comparing(this::isOver)
            .thenComparing(stream -> !stream.hasTrouble())
            .thenComparing(NEWEST_FIRST));
    List<StoredStream> kept = new ArrayList<>();
    List<StoredStream> dropped = new ArrayList<>();
    Map<List<Object>, Integer> ofAKind = new HashMap<>();
    int over = 0;
    for (StoredStream stream : all) {
      boolean keep = kept.size() < Math.max(1, most) && !stream.isFolded();
      if (keep && isOver(stream)) {
        List<Object> kind =
            Arrays.asList(stream.work(), stream.status.hasVerdict(), stream.hasTrouble());
        keep =
            !isLongDead(stream)
                && ofAKind.merge(kind, 1, Integer::sum) <= KEPT_OF_A_KIND
                && ++over <= MAX_OVER;
      }
      (keep ? kept : dropped).add(stream);
    }
    traceThoseWithoutStandIn(dropped, kept);
    kept.addAll(accountsOf(dropped, kept, most));
    return kept;
  }

  private void traceThoseWithoutStandIn(List<StoredStream> dropped, List<StoredStream> kept) {
    Map<Set<String>, List<StoredStream>> byWork =
        kept.stream().collect(Collectors.groupingBy(StoredStream::work));
    for (StoredStream stream : dropped) {
      boolean saysNothing = !stream.status.hasVerdict() && stream.status.state() == null;
      if (!stream.isFolded()
          && !(saysNothing && isOver(stream))
          && byWork.getOrDefault(stream.work(), new ArrayList<>()).stream()
              .noneMatch(other -> standsFor(other, stream))) {
        traces.add(STREAMS_DROPPED, stream.status.last);
      }
    }
  }

  private boolean standsFor(StoredStream kept, StoredStream dropped) {
    return isOver(dropped)
        && NEWEST_FIRST.compare(kept, dropped) <= 0
        && (kept.status.hasVerdict() || !dropped.status.hasVerdict());
  }

  private List<StoredStream> accountsOf(
      List<StoredStream> dropped, List<StoredStream> kept, int most) throws IOException {
    Set<String> stillRead = new HashSet<>();
    kept.forEach(stream -> stillRead.addAll(stream.accountKeys()));
    List<StoredStream> accounts =
        EarlierRuns.fold(job, dropped).stream()
            .filter(past -> !isLongDead(past) || stillRead.containsAll(past.accountKeys()))
            .sorted(NEWEST_FIRST)
            .collect(Collectors.toList());
    if (accounts.size() <= most) {
      return accounts;
    }
    traces.add(ACCOUNTS_DROPPED, now);
    return accounts.subList(0, most);
  }

  private boolean isOver(StoredStream stream) {
    return stream.status.hasEnded()
        || (!stream.status.run.equals(EventLine.RUN)
            && stream.status.last.plus(SILENCE).isBefore(now));
  }

  private boolean isLongDead(StoredStream stream) {
    return stream.status.last.plus(LONG_DEAD).isBefore(now);
  }
}
