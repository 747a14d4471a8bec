package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Words;
import dev.rollcall.store.backend.DeniedException;
import dev.rollcall.store.backend.Item;
import dev.rollcall.store.backend.Store;
import dev.rollcall.store.backend.Stores;
import dev.rollcall.store.ledger.Layout;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;

/** A fleet's findings in a store: one key for each run. An exception's message is a clause. */
@RequiredArgsConstructor(access = AccessLevel.PACKAGE)
public final class FleetStore implements Closeable {
  /** Their names must fit one answer of ZooKeeper, which a client takes up to 1 MiB. */
  static final int MAX_JOBS = 10_000;

  /** One level down, so that a ledger can have the same address. */
  private static final String RUNS = "runs";

  /** Release 0.2.0 kept one node for each job here. */
  private static final String JOBS = "jobs";

  private static final Pattern RUN = Pattern.compile("[0-9a-f]{1,16}");
  private static final Duration DEAD_WHEN_FULL = Duration.ofDays(1);
  private static final int PRUNED_AT_A_TIME = 100;
  private static final int READ_AT_ONCE = 50;
  private static final int TRIES = 5;
  private static final String MADE_ROOM =
      "The store was full when this job came. Other jobs that had been silent for a day were"
          + " dropped.";

  private final Store store;

  /** The run whose keys it writes. */
  private final String run;

  /** Takes what is read. */
  public interface Visitor {
    /** The text is that of a findings file. */
    void job(String place, String text) throws IOException;
  }

  /** Does no I/O. */
  public FleetStore(String address, long timeoutMillis) {
    this(Stores.open(address, timeoutMillis), EventLine.RUN);
  }

  /** Returns how many keys there are. It writes nothing. */
  public int readAll(Visitor visitor, BiConsumer<String, String> whyLeftOut) throws IOException {
    Set<String> old = namesIn(JOBS);
    Set<String> names = namesIn(RUNS);
    if (names.size() >= MAX_JOBS) {
      whyLeftOut.accept("any further jobs of " + store.placeOf(RUNS), full());
    }
    names.addAll(old);
    int keys = 0;
    for (String name : names) {
      JobNode merged = new JobNode();
      for (Item item : itemsOf(name, old.contains(name))) {
        keys++;
        try {
          merged.addAll(JobNode.of(item));
        } catch (IOException unreadable) {
          whyLeftOut.accept(store.placeOf(item.key), String.valueOf(unreadable.getMessage()));
        }
      }
      String text = merged.text();
      if (!text.isEmpty()) {
        visitor.job(store.placeOf(RUNS + "/" + name), text);
      }
    }
    return keys;
  }

  /** The oldest first. A key that vanishes has gone into another, which may be read already. */
  private List<Item> itemsOf(String name, boolean hasOldNode) throws IOException {
    for (int tries = 0; tries < TRIES; tries++) {
      Item old = hasOldNode ? store.get(JOBS + "/" + name) : null;
      List<String> keys = keysOf(name);
      List<Item> items = new ArrayList<>();
      for (int from = 0; from < keys.size(); from += READ_AT_ONCE) {
        items.addAll(store.getAll(keys.subList(from, Math.min(keys.size(), from + READ_AT_ONCE))));
      }
      if (items.size() == keys.size()) {
        if (old != null) {
          items.add(old);
        }
        items.sort(Comparator.comparingLong(item -> item.writtenAt));
        return items;
      }
    }
    throw new IOException("runs keep changing " + store.placeOf(RUNS + "/" + name));
  }

  /** Writes this run's key, with these lines in place of what it held about their streams. */
  void write(String job, List<String> lines, Instant now) throws IOException {
    Item own = store.get(keyOf(job));
    List<String> all = new ArrayList<>(lines);
    if (own == null && keysOf(Layout.nameOf(job)).isEmpty() && isFull()) {
      prune(now.minus(DEAD_WHEN_FULL));
      if (isFull()) {
        throw new IOException(full());
      }
      Traces traces = new Traces();
      traces.add(MADE_ROOM, now);
      all.addAll(traces.lines(job));
    }
    byte[] data;
    try {
      data = JobNode.updated(own == null ? new byte[0] : own.bytes, job, all, now);
    } catch (IOException unfit) {
      String place = store.placeOf(keyOf(job));
      throw new IOException(place + " is left as it is: " + unfit.getMessage(), unfit);
    }
    store.put(keyOf(job), data);
  }

  /**
   * Takes the keys of the job's runs that are over into this run's key, and only then deletes them.
   * To be called right after a write, whose time tells the store's clock.
   */
  void fold(String job) throws IOException {
    List<String> keys = keysOf(Layout.nameOf(job));
    keys.remove(keyOf(job));
    // Keys that cannot be deleted must not keep the others from their turn.
    Collections.shuffle(keys);
    keys.add(0, JOBS + "/" + Layout.nameOf(job));
    List<Item> others = store.getAll(keys.subList(0, Math.min(keys.size(), READ_AT_ONCE)));
    Item own = others.isEmpty() ? null : store.get(keyOf(job));
    if (own == null) {
      return;
    }
    JobNode merged = JobNode.ofOwnKey(own.bytes, Instant.now());
    List<Item> over = new ArrayList<>();
    for (Item item : others) {
      try {
        JobNode other = JobNode.of(item);
        if (other.hasEnded() || own.writtenAt - item.writtenAt > NodeBounds.SILENCE.toMillis()) {
          merged.addAll(other);
          over.add(item);
        }
      } catch (IOException unreadable) {
        // It stays for the commands to name, until it is pruned.
      }
    }
    if (!over.isEmpty()) {
      store.put(own.key, merged.pack(job, Instant.now()));
      deleteAll(over);
    }
  }

  /** Deletes, among a sample of the jobs, the keys that were last written before then. */
  void prune(Instant before) throws IOException {
    List<String> keys = new ArrayList<>();
    sample(namesIn(JOBS)).forEach(name -> keys.add(JOBS + "/" + name));
    for (String name : sample(namesIn(RUNS))) {
      keys.addAll(sample(keysOf(name)));
    }
    for (String key : keys) {
      Item item = store.get(key);
      if (item != null && item.writtenAt < before.toEpochMilli()) {
        deleteAll(Collections.singletonList(item));
      }
    }
  }

  private void deleteAll(List<Item> items) throws IOException {
    for (Item item : items) {
      try {
        store.delete(item);
      } catch (DeniedException anotherIdentitys) {
        // Readers take its streams once all the same.
      }
    }
  }

  private static List<String> sample(Collection<String> names) {
    List<String> all = new ArrayList<>(names);
    Collections.shuffle(all);
    return all.subList(0, Math.min(all.size(), PRUNED_AT_A_TIME));
  }

  private boolean isFull() throws IOException {
    return namesIn(RUNS).size() >= MAX_JOBS;
  }

  private static String full() {
    return "it holds " + Words.count(MAX_JOBS, "job") + ", and takes no more";
  }

  private Set<String> namesIn(String folder) throws IOException {
    return store.list(folder).stream()
        .filter(Layout::isName)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private List<String> keysOf(String name) throws IOException {
    return store.list(RUNS + "/" + name).stream()
        .filter(each -> RUN.matcher(each).matches())
        .map(each -> RUNS + "/" + name + "/" + each)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private String keyOf(String job) {
    return RUNS + "/" + Layout.nameOf(job) + "/" + run;
  }

  @Override
  public void close() {
    store.close();
  }
}
