package dev.rollcall.store.ledger;

import dev.rollcall.model.ListedEntry;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Other jobs' ledger entries, listed seldom. The ledger's thread alone uses it. */
public final class OtherJobsCache {
  private static final int LEAST_CHECKS_BETWEEN = 10;

  /** Each job reads every job's folder, so a larger fleet must look less often. */
  private static final int JOBS_PER_CHECK = 10;

  private static final long WITHOUT_DISCOVERY_MILLIS = 30_000;
  private static final long KEPT_MILLIS = 2 * Ledger.REWRITE_MILLIS;

  private final Map<List<String>, Known> known = new HashMap<>();

  private static final class Known {
    @Nullable Listing whole;
    @Nullable Listing begun;
    long staleAt;
    long usedAt;
  }

  /**
   * The last complete listing. If a new one is due, it takes that a step further.
   *
   * @return null while the first listing is under way
   * @throws IOException if the first listing fails. After that, the last one stands
   */
  public @Nullable List<ListedEntry> of(
      Ledger ledger, String place, LedgerKey key, long now, long checkMillis) throws IOException {
    Known subject =
        known.computeIfAbsent(Arrays.asList(place, key.cluster(), key.topic()), any -> new Known());
    subject.usedAt = now;
    if (subject.whole == null || now >= subject.staleAt) {
      known.values().removeIf(other -> now - other.usedAt > KEPT_MILLIS);
      goOn(ledger, key, subject);
    }
    Listing whole = subject.whole;
    if (whole == null) {
      return null;
    }
    if (subject.begun == null && now >= subject.staleAt) {
      int checks = Math.max(LEAST_CHECKS_BETWEEN, whole.jobs / JOBS_PER_CHECK);
      subject.staleAt = now + checks * (checkMillis > 0 ? checkMillis : WITHOUT_DISCOVERY_MILLIS);
    }
    String own = withoutSlot(key.job());
    return whole.entries.stream()
        .filter(other -> !withoutSlot(other.job()).equals(own))
        .collect(Collectors.toList());
  }

  private static void goOn(Ledger ledger, LedgerKey key, Known subject) throws IOException {
    try {
      Listing listing = ledger.otherJobs(key.cluster(), key.topic(), subject.begun);
      subject.begun = listing.complete ? null : listing;
      subject.whole = listing.complete ? listing : subject.whole;
    } catch (IOException failure) {
      if (subject.whole == null) {
        throw failure;
      }
      subject.begun = null;
    }
  }

  private static String withoutSlot(String job) {
    return job.replaceFirst("#[0-9]+$", "");
  }
}
