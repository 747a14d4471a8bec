package dev.rollcall.store.ledger;

import dev.rollcall.model.ListedEntry;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;

/** Other jobs' ledger entries, listed seldom. The ledger's thread alone uses it. */
public final class OtherJobsCache {
  private static final int LEAST_CHECKS_BETWEEN = 10;

  /** Each job reads every job's folder, so a larger fleet must look less often. */
  private static final int JOBS_PER_CHECK = 10;

  private static final long WITHOUT_DISCOVERY_MILLIS = 30_000;

  private final Map<List<String>, Known> known = new HashMap<>();

  @RequiredArgsConstructor
  private static final class Known {
    final Listing listing;
    final long staleAt;
  }

  /** A listing that fails costs the job nothing of its own entry, and the last one stands. */
  public List<ListedEntry> of(
      Ledger ledger, String place, LedgerKey key, long now, long checkMillis) {
    List<String> subject = Arrays.asList(place, key.cluster(), key.topic());
    Known last = known.get(subject);
    if (last == null || now >= last.staleAt) {
      Listing listing;
      try {
        listing = ledger.otherJobs(key.cluster(), key.topic());
      } catch (IOException failure) {
        listing = last == null ? new Listing() : last.listing;
      }
      int checks = Math.max(LEAST_CHECKS_BETWEEN, listing.jobs / JOBS_PER_CHECK);
      last =
          new Known(
              listing, now + checks * (checkMillis > 0 ? checkMillis : WITHOUT_DISCOVERY_MILLIS));
      known.values().removeIf(other -> now - other.staleAt > Ledger.REWRITE_MILLIS);
      known.put(subject, last);
    }
    String own = withoutSlot(key.job());
    return last.listing.entries.stream()
        .filter(other -> !withoutSlot(other.job()).equals(own))
        .collect(Collectors.toList());
  }

  private static String withoutSlot(String job) {
    return job.replaceFirst("#[0-9]+$", "");
  }
}
