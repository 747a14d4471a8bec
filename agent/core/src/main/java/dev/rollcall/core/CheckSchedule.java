package dev.rollcall.core;

import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.lookup.LookupRequest;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** When one connection is next used. It has one request out at a time, for all its readers. */
final class CheckSchedule {
  /** Changes that nobody waits for pile up into one check. */
  private static final long SOON_MILLIS = 1_000;

  private static final long FIRST_RETRY_MILLIS = 500;
  private static final long LAST_RETRY_MILLIS = 30_000;
  private static final long QUICKEST_REFRESH_MILLIS = 250;
  private static final long SLOWEST_REFRESH_MILLIS = 2_000;

  /** So many regular checks come early, each by up to half an interval. */
  private static final int EARLY_CHECKS = 2;

  /** A check that one reader asks for serves this many others, so its cost is bounded. */
  private static final int MAX_BYSTANDERS = 8;

  private final Object connection;

  /** Jobs that start together would otherwise ask together for ever. */
  private final double earliness;

  /** When each was last served, in the order in which they began to read. */
  private final Map<ReaderState, Long> servedAt = new LinkedHashMap<>();

  /** The readers of the last check. */
  @Getter private final Set<ReaderState> served = new LinkedHashSet<>();

  /** As of the last {@link #takeDue}. */
  @Getter private long wakeAt = Decision.NEVER;

  private int earlyChecksLeft = EARLY_CHECKS;
  private boolean busy;
  private long askedAt;
  private long endedAt;
  private long refreshedAt;
  private long retryMillis = FIRST_RETRY_MILLIS;

  CheckSchedule(Object connection, double random) {
    this.connection = connection;
    this.earliness = random / EARLY_CHECKS;
  }

  Set<ReaderState> readers() {
    return servedAt.keySet();
  }

  void add(ReaderState reader) {
    servedAt.put(reader, askedAt);
  }

  void remove(ReaderState reader) {
    servedAt.remove(reader);
    served.remove(reader);
  }

  void checkEnded(long now) {
    endedAt = now;
    refreshEnded(now);
  }

  void refreshEnded(long now) {
    busy = false;
    refreshedAt = now;
  }

  boolean isUnused() {
    return !busy && servedAt.isEmpty();
  }

  /**
   * The request to send now, if any. A check is empty until the {@link #served} have added to it.
   */
  @Nullable Request takeDue(Moment moment) {
    long oldest = askedAt;
    long wantedAt = Decision.NEVER;
    long refreshAt = Decision.NEVER;
    wakeAt = Decision.NEVER;
    for (Map.Entry<ReaderState, Long> each : servedAt.entrySet()) {
      ReaderState reader = each.getKey();
      oldest = Math.min(oldest, each.getValue());
      wantedAt = Math.min(wantedAt, wantedAt(reader, moment.now));
      refreshAt = Math.min(refreshAt, refreshAt(reader));
      wakeAt = Math.min(wakeAt, reader.decision.wakeAt);
    }
    long interval = moment.settings.discoveryMillis();
    long early = earlyChecksLeft > 0 ? (long) (interval * earliness) : 0;
    long regularAt = interval > 0 ? oldest + interval - early : Decision.NEVER;
    if (busy) {
      return null;
    }
    if (Math.min(regularAt, wantedAt) <= moment.now) {
      return check(moment, regularAt <= moment.now);
    }
    if (refreshAt <= moment.now) {
      busy = true;
      return new Request.RefreshLogStarts(
          connection,
          readers().stream()
              .flatMap(reader -> reader.nearLogStart.stream())
              .collect(Collectors.toSet()));
    }
    wakeAt = Math.min(wakeAt, Math.min(refreshAt, Math.min(regularAt, wantedAt)));
    return null;
  }

  private long wantedAt(ReaderState reader, long now) {
    Decision decision = reader.decision;
    if (decision.wantsCheck) {
      // A subscriber's first commit would hide whether its group had one before.
      return decision.waiting || reader.context.spec().readerType.subscribes()
          ? now
          : askedAt + SOON_MILLIS;
    }
    return decision.wantsRetry ? endedAt + retryMillis : Decision.NEVER;
  }

  private long refreshAt(ReaderState reader) {
    if (reader.nearLogStart.isEmpty()) {
      return Decision.NEVER;
    }
    long millis = Math.max(QUICKEST_REFRESH_MILLIS, reader.context.spec().batchMillis() / 10);
    return refreshedAt + Math.min(millis, SLOWEST_REFRESH_MILLIS);
  }

  private Request check(Moment moment, boolean regular) {
    if (regular && earlyChecksLeft > 0 && askedAt > 0) {
      earlyChecksLeft--;
    }
    boolean retries = readers().stream().anyMatch(reader -> reader.decision.wantsRetry);
    retryMillis = retries ? Math.min(LAST_RETRY_MILLIS, retryMillis * 3 / 2) : FIRST_RETRY_MILLIS;
    busy = true;
    askedAt = moment.now;
    Set<ReaderState> leftOut =
        servedAt.entrySet().stream()
            .filter(each -> !regular && wantedAt(each.getKey(), moment.now) == Decision.NEVER)
            .sorted(Map.Entry.comparingByValue())
            .skip(MAX_BYSTANDERS)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    served.clear();
    readers().stream().filter(reader -> !leftOut.contains(reader)).forEachOrdered(served::add);
    served.forEach(this::add);
    return new Request.LookUp(new LookupRequest(connection, moment.step, moment.now));
  }
}
