package dev.rollcall.readers.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What operators do to a stream's store between its runs. The store holds the job's output too. */
final class Stores {
  /** What happens to it, each time that the script says so. */
  enum Story {
    NONE,
    /** It is restored from a backup. */
    RESTORED,
    /** The output since some batch turns out to be lost, and the new rows are set to 0. */
    ZEROED,
    /** Two jobs with one name and a store each run in turn. */
    SHARED_NAME,
    /** The job moves to a machine with another ledger, or back. */
    MOVED_AHEAD
  }

  private record Backup(Map<Integer, Long> offsets, List<int[]> output) {}

  private final World world;
  private final List<Backup> backups = new ArrayList<>();
  private final Deque<Integer> due = new ArrayDeque<>();
  private int reset = -1;
  private Backup otherJob;
  private SimulatedLedger.Storage otherLedger = new SimulatedLedger.Storage();

  Stores(World world) {
    this.world = world;
  }

  /** The job is between two batches. */
  void backUp() {
    if (world.script.story != Story.NONE) {
      backups.add(current());
    }
  }

  void changeBeforeTheNextStart(int number) {
    due.add(number);
  }

  void resetBeforeTheNextStart(int number) {
    reset = number;
  }

  void starting() {
    if (reset >= 0) {
      reset();
    }
    while (!due.isEmpty()) {
      int number = due.remove();
      world.trace(() -> "the store is " + world.script.story);
      switch (world.script.story) {
        case RESTORED, ZEROED -> restore(number % backups.size());
        case SHARED_NAME -> {
          Backup stopped = current();
          put(otherJob == null ? backups.get(0) : otherJob);
          otherJob = stopped;
        }
        default -> move();
      }
    }
  }

  /** An operator moves the offsets ahead, or the broker forgets the commits. */
  private void reset() {
    Map<Integer, Long> offsets = world.script.habit.hasStore() ? world.store : world.kafka.commits;
    boolean forgets = reset % 2 == 0 && !world.script.habit.hasStore() && !world.script.earliest;
    world.trace(() -> forgets ? "the commits are forgotten" : "the offsets are reset");
    offsets.replaceAll(
        (number, offset) ->
            Math.max(offset, Math.min(world.kafka.log(number).end, offset + 1 + reset % 7)));
    if (forgets) {
      offsets.clear();
    }
    world.audit.offsetsWereReset = true;
    reset = -1;
  }

  private void restore(int index) {
    Set<Integer> rows = new TreeSet<>(world.store.keySet());
    put(backups.get(index));
    backups.subList(index + 1, backups.size()).clear();
    if (world.script.story == Story.ZEROED) {
      rows.forEach(number -> world.store.putIfAbsent(number, 0L));
    }
  }

  /** Only a ledger that has the job's end can tell that the job has run elsewhere since. */
  private void move() {
    SimulatedLedger.Storage left = world.ledger;
    world.ledger = otherLedger;
    otherLedger = left;
    boolean canTell =
        !world.script.settings.containsKey("topics")
            && !world.ledger.entries.isEmpty()
            && world.ledger.entries.values().stream()
                .allMatch(
                    entry ->
                        entry.boundaries().ended()
                            && !entry.added().isEmpty()
                            && !entry.boundaries().all().stream()
                                .anyMatch(boundary -> boundary.isAt(world.store)));
    world.audit.forgetRepeats(!canTell);
  }

  private Backup current() {
    return new Backup(
        new TreeMap<>(world.store),
        world.kafka.logs.stream().map(log -> log.processed.clone()).toList());
  }

  private void put(Backup backup) {
    world.store.clear();
    world.store.putAll(backup.offsets);
    for (int number = 0; number < world.kafka.count(); number++) {
      int[] output =
          number < backup.output.size() ? backup.output.get(number) : new int[Kafka.MAX_OFFSETS];
      System.arraycopy(output, 0, world.kafka.log(number).processed, 0, output.length);
    }
  }
}
