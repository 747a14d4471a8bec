package dev.rollcall.core.replay;

import dev.rollcall.core.history.OffsetTracker;
import dev.rollcall.core.reader.DetourEnd;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.Detour;
import dev.rollcall.model.Detours;
import dev.rollcall.model.OffsetOutcome;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;

/**
 * Keeps each detour in the ledger from before it is read until the job's store has moved on. A
 * slice is marked as tried beforehand too, since a job that dies of it cannot say so.
 */
@RequiredArgsConstructor
public final class DetourLog {
  /** A job may store its offsets this long after it has processed them. */
  private static final long STORE_LAG_MILLIS = 10 * 60_000;

  private final OffsetTracker history;

  private final Map<Integer, UnderWay> underWay = new TreeMap<>();

  /** Since when live records have been processed after the last detour. */
  private final Map<Integer, Long> liveSince = new HashMap<>();

  @RequiredArgsConstructor
  private static final class UnderWay {
    final Detour detour;
    final Detours before;
    boolean isRecorded;
  }

  /** The reader takes these once the ledger has them. */
  public void planned(TopicView topic, Map<Integer, Detour> detours) {
    detours.forEach(
        (number, detour) -> {
          Detours before = forRequest(topic, number);
          OffsetRange slice = detour.slice();
          Ranges givenUp =
              before.tried().overlaps(slice)
                  ? before.givenUp().plus(slice).joined()
                  : before.givenUp();
          history.detours(
              number,
              before
                  .plus(detour)
                  .withTried(before.tried().plus(slice).newest())
                  .withGivenUp(givenUp));
          underWay.put(number, new UnderWay(detour, before));
          liveSince.remove(number);
        });
  }

  public void written(Map<Integer, Detours> inLedger) {
    underWay.forEach(
        (number, each) -> each.isRecorded |= history.detours(number).equals(inLedger.get(number)));
  }

  /** Those under way that the ledger has. */
  public Map<Integer, Detour> recorded() {
    Map<Integer, Detour> recorded = new TreeMap<>();
    underWay.forEach(
        (number, each) -> {
          if (each.isRecorded) {
            recorded.put(number, each.detour);
          }
        });
    return recorded;
  }

  public boolean awaitsLedger() {
    return underWay.values().stream().anyMatch(each -> !each.isRecorded);
  }

  boolean isUnderWay(int number) {
    return underWay.containsKey(number);
  }

  /** The job has got further, so this try was not in vain. */
  void advanced(int number) {
    UnderWay each = underWay.get(number);
    if (each != null) {
      history.detours(number, history.detours(number).withGivenUp(each.before.givenUp()));
    }
  }

  void ended(int number, DetourEnd how) {
    UnderWay each = underWay.remove(number);
    if (each == null || how == DetourEnd.INTERRUPTED) {
      return;
    }
    Detours now = history.detours(number);
    OffsetRange slice = each.detour.slice();
    if (how == DetourEnd.UNUSED) {
      history.detours(number, each.before);
    } else if (how == DetourEnd.FAILED) {
      history.detours(number, now.withGivenUp(now.givenUp().plus(slice).joined()));
    } else {
      history.detours(
          number,
          now.withTried(now.tried().minus(slice).newest()).withGivenUp(each.before.givenUp()));
    }
  }

  /** The slices at which the replay that is asked for now has stopped. */
  Ranges givenUp(TopicView topic, int number) {
    UnderWay each = underWay.get(number);
    return (each == null ? forRequest(topic, number) : each.before).givenUp();
  }

  /** The partitions in which the job's store may hold a detour's offset. */
  public Set<Integer> unconfirmed() {
    Set<Integer> numbers = history.withDetours();
    numbers.removeIf(
        number -> history.detours(number).taken().isEmpty() || liveSince.containsKey(number));
    return numbers;
  }

  /**
   * Forgets the detours that the store has left behind, so that a later rewind is the job's own.
   */
  public void tidy(TopicView topic, Set<Integer> returning) {
    for (int number : history.withDetours()) {
      if (isUnderWay(number)
          || returning.contains(number)
          || !history.positions().hasStarted(number)) {
        continue;
      }
      Detours detours = forRequest(topic, number);
      if (!detours.taken().isEmpty() && isLeftBehind(topic, number, detours.taken())) {
        detours = detours.withTaken(Collections.emptyList());
      }
      if (!detours.equals(history.detours(number))) {
        history.detours(number, detours);
      }
    }
  }

  private boolean isLeftBehind(TopicView topic, int number, List<Detour> taken) {
    long offset = history.positions().offsetIn(number);
    long live = taken.get(taken.size() - 1).live();
    Long start =
        topic.held().containsKey(number) && !topic.spec().isRecovered()
            ? topic.held(number).ownStart()
            : null;
    if (start != null && start > live) {
      return true;
    }
    if (offset <= live || history.of(OffsetOutcome.PROCESSED, number).until() <= live) {
      // Only the job itself takes it back behind a detour.
      return offset < taken.get(0).live();
    }
    long now = topic.reader().now();
    return now - liveSince.computeIfAbsent(number, any -> now) >= STORE_LAG_MILLIS;
  }

  /** What was tried for another request does not count. */
  private Detours forRequest(TopicView topic, int number) {
    Detours detours = history.detours(number);
    int request = topic.settings().replay().token();
    return detours.request() == request
        ? detours
        : detours.withTried(Ranges.NONE).withGivenUp(Ranges.NONE).withRequest(request);
  }
}
