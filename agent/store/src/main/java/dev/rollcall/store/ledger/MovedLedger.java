package dev.rollcall.store.ledger;

import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.store.backend.DeniedException;
import java.io.IOException;
import java.util.Comparator;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** A ledger that has moved. Its former place serves where the new one has, or takes, nothing. */
@RequiredArgsConstructor
final class MovedLedger implements Ledger {
  private final Ledger current;
  private final Ledger former;

  /** A new place that is only silent may hold a later entry, so that failure stands. */
  @Override
  public @Nullable LedgerEntry read(LedgerKey key) throws IOException, UnusableEntryException {
    LedgerEntry entry;
    try {
      entry = current.read(key);
    } catch (DeniedException closed) {
      return former.read(key);
    }
    if (entry != null && entry.count() > 0) {
      return entry;
    }
    try {
      LedgerEntry earlier = former.read(key);
      return earlier != null && (entry == null || earlier.count() > 0) ? earlier : entry;
    } catch (DeniedException anotherUsers) {
      return entry;
    }
  }

  @Override
  public void write(LedgerKey key, LedgerEntry entry) throws IOException {
    try {
      current.write(key, entry);
    } catch (IOException failure) {
      try {
        former.write(key, entry);
      } catch (IOException too) {
        failure.addSuppressed(too);
      }
      throw failure;
    }
  }

  /** A job that splits a topic with this one may not have started since the move. */
  @Override
  public Listing otherJobs(String cluster, String topic, @Nullable Listing begun)
      throws IOException {
    Listing listing = step(current, cluster, topic, begun);
    if (listing.complete) {
      Listing earlier = step(former, cluster, topic, null);
      while (!earlier.complete) {
        earlier = step(former, cluster, topic, earlier);
      }
      Set<String> moved =
          listing.entries.stream().map(ListedEntry::job).collect(Collectors.toSet());
      earlier.entries.stream()
          .filter(each -> !moved.contains(each.job()))
          .forEach(listing.entries::add);
      listing.entries.sort(Comparator.comparingLong(ListedEntry::heardAt).reversed());
    }
    return listing;
  }

  private static Listing step(Ledger ledger, String cluster, String topic, @Nullable Listing begun)
      throws IOException {
    try {
      return ledger.otherJobs(cluster, topic, begun);
    } catch (DeniedException closed) {
      return new Listing();
    }
  }

  @Override
  public void forget(LedgerKey key) {
    current.forget(key);
    former.forget(key);
  }

  @Override
  public void pruneInBackground() {
    current.pruneInBackground();
  }

  @Override
  public String address() {
    return current.address();
  }

  @Override
  public String placeOf(LedgerKey key) {
    return current.placeOf(key);
  }

  @Override
  public void close() {
    current.close();
    former.close();
  }
}
