package dev.rollcall.core;

import dev.rollcall.model.Partition;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** When one connection is next used. It has one question out at a time, for all its readers. */
final class CheckSchedule {
  /** Changes that nobody waits for pile up into one check. */
  private static final long SOON_MILLIS = 1_000;

  private static final long FIRST_RETRY_MILLIS = 500;
  private static final long LAST_RETRY_MILLIS = 30_000;
  private static final long QUICKEST_GLANCE_MILLIS = 250;
  private static final long SLOWEST_GLANCE_MILLIS = 2_000;

  /** So many regular checks come early, each by up to half an interval. */
  private static final int EARLY_CHECKS = 2;

  private final Core core;
  private final Object connection;

  /** Jobs that start together would otherwise ask together for ever. */
  private final double earliness;

  private int earlyChecksLeft = EARLY_CHECKS;
  private boolean busy;
  private long askedAt;
  private long endedAt;
  private long glancedAt;
  private long retryMillis = FIRST_RETRY_MILLIS;

  CheckSchedule(Core core, Object connection) {
    this.core = core;
    this.connection = connection;
    this.earliness = core.effects.chance() / EARLY_CHECKS;
  }

  void checkEnded(long now) {
    endedAt = now;
    glanceEnded(now);
  }

  void glanceEnded(long now) {
    busy = false;
    glancedAt = now;
  }

  boolean isUnused() {
    return !busy && core.readersOn(connection).isEmpty();
  }

  /** Returns when to be called again. */
  long askIfDue() {
    List<ReaderState> readers = core.readersOn(connection);
    long interval = core.settings.discoveryMillis();
    long early = earlyChecksLeft > 0 ? (long) (interval * earliness) : 0;
    long regularAt = interval > 0 ? askedAt + interval - early : Decision.NEVER;
    long checkAt = regularAt;
    long glanceAt = Decision.NEVER;
    long wakeAt = Decision.NEVER;
    for (ReaderState reader : readers) {
      checkAt = Math.min(checkAt, checkAt(reader));
      wakeAt = Math.min(wakeAt, reader.decision.wakeAt);
      if (!reader.decision.exposed.isEmpty()) {
        long millis = Math.max(QUICKEST_GLANCE_MILLIS, reader.spec.batchMillis / 10);
        glanceAt = Math.min(glanceAt, glancedAt + Math.min(millis, SLOWEST_GLANCE_MILLIS));
      }
    }
    if (!busy && checkAt <= core.now) {
      if (earlyChecksLeft > 0 && askedAt > 0 && regularAt <= core.now) {
        earlyChecksLeft--;
      }
      check(readers);
    } else if (!busy && glanceAt <= core.now) {
      busy = true;
      Set<Partition> exposed = new HashSet<>();
      readers.forEach(reader -> exposed.addAll(reader.decision.exposed));
      core.effects.askBounds(connection, exposed);
    }
    return busy ? wakeAt : Math.min(wakeAt, Math.min(checkAt, glanceAt));
  }

  private long checkAt(ReaderState reader) {
    Decision decision = reader.decision;
    if (decision.wantsCheck) {
      // A subscriber's first commit would hide whether its group had one before.
      return decision.status.waiting || reader.spec.readerType.subscribes()
          ? core.now
          : askedAt + SOON_MILLIS;
    }
    return decision.wantsRetry ? endedAt + retryMillis : Decision.NEVER;
  }

  private void check(List<ReaderState> readers) {
    boolean retries = readers.stream().anyMatch(reader -> reader.decision.wantsRetry);
    retryMillis = retries ? Math.min(LAST_RETRY_MILLIS, retryMillis * 3 / 2) : FIRST_RETRY_MILLIS;
    busy = true;
    askedAt = core.now;
    LookupRequest request = new LookupRequest(connection, core.step, core.now);
    readers.forEach(reader -> reader.addTo(request));
    core.effects.askCluster(request);
  }
}
