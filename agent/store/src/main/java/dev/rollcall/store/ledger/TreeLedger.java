package dev.rollcall.store.ledger;

import dev.rollcall.model.ListedEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/** What both back ends do across entries. Paths are those of {@link Layout}, below the root. */
abstract class TreeLedger implements Ledger {
  private static final int READ_AT_ONCE = 50;
  private static final int MAX_NEIGHBOURS = 200;
  private static final long NEIGHBOURS_MILLIS = 2_000;
  private static final long OPERATOR_MILLIS = 60_000;

  /** An entry's bytes, as they were found. */
  @RequiredArgsConstructor
  static final class Stored {
    final String path;
    final byte[] bytes;
    final long writtenAt;
    final int version;
  }

  /** The names directly below a path, or below the root for an empty one. */
  abstract List<String> children(String path) throws IOException;

  /** Those of the entries that exist. */
  abstract List<Stored> readAll(List<String> paths) throws IOException;

  /** Deletes it, unless it has been written since. */
  abstract void remove(Stored entry) throws IOException;

  abstract String placeOf(String path);

  @Override
  public String placeOf(LedgerKey key) {
    return placeOf(Layout.pathOf(key));
  }

  @Override
  public Listing otherJobs(String cluster, String topic) throws IOException {
    List<String> jobs = below(Layout.nameOf(cluster));
    return list(jobs, topic, MAX_NEIGHBOURS, NEIGHBOURS_MILLIS);
  }

  /** On every cluster, with no bound but a minute. */
  Listing entriesOf(String topic) throws IOException {
    return list(allJobs(), topic, Integer.MAX_VALUE, OPERATOR_MILLIS);
  }

  @Override
  public void pruneInBackground() {
    Pruner.startIfDue(this);
  }

  List<String> allJobs() throws IOException {
    List<String> jobs = new ArrayList<>();
    for (String cluster : below("")) {
      jobs.addAll(below(cluster));
    }
    return jobs;
  }

  /** The paths of its children, without what somebody else keeps there. */
  List<String> below(String path) throws IOException {
    List<String> paths = new ArrayList<>();
    for (String name : children(path)) {
      if (Layout.isName(name)) {
        paths.add(path.isEmpty() ? name : path + "/" + name);
      }
    }
    return paths;
  }

  private Listing list(List<String> jobs, String topic, int most, long millis) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
    Listing listing = new Listing();
    listing.jobs = jobs.size();
    String topicName = Layout.nameOf(topic);
    jobs.replaceAll(job -> job + "/" + topicName);
    // If time runs out, the next listing sees others.
    Collections.shuffle(jobs);
    for (int from = 0; from < jobs.size(); from += READ_AT_ONCE) {
      if (from > 0 && System.nanoTime() - deadline > 0) {
        listing.complete = false;
        break;
      }
      for (Stored found : readAll(jobs.subList(from, Math.min(jobs.size(), from + READ_AT_ONCE)))) {
        try {
          listing.entries.add(listed(found));
        } catch (UnusableEntryException unusable) {
          listing.unusable.put(placeOf(found.path), String.valueOf(unusable.getMessage()));
        }
      }
      listing.entries.sort(Comparator.comparingLong(ListedEntry::heardAt).reversed());
      if (listing.entries.size() > most) {
        listing.entries.subList(most, listing.entries.size()).clear();
        listing.complete = false;
      }
    }
    return listing;
  }

  private ListedEntry listed(Stored found) throws UnusableEntryException {
    byte[] text = NodeData.unpack(found.bytes);
    LedgerKey key = EntryFormat.keyOf(text);
    return new ListedEntry(
        key.cluster(), key.job(), EntryFormat.read(text), found.writtenAt, placeOf(found.path));
  }
}
