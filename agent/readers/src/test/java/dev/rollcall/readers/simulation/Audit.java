package dev.rollcall.readers.simulation;

import dev.rollcall.model.PartitionState;
import dev.rollcall.model.TopicRanges;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Counts a run's records against the producer's own list, and keeps what broke an invariant. */
final class Audit {
  final List<String> crashes = new ArrayList<>();
  final List<String> failures = new ArrayList<>();
  boolean retentionOvertook;

  /**
   * The job then misses records whatever the agent does, so only what is said of them is judged.
   */
  boolean offsetsWereReset;

  private final World world;
  private final Map<Integer, BitSet> namedAsLost = new HashMap<>();
  private final Map<Integer, BitSet> mayRepeat = new HashMap<>();
  private final Map<Integer, Long> resetTo = new HashMap<>();
  private final Set<Integer> reportedUnread = new HashSet<>();
  private int[] history;

  Audit(World world) {
    this.world = world;
  }

  void fail(String failure) {
    if (!offsetsWereReset) {
      failInAnyCase(failure);
    }
  }

  void failInAnyCase(String failure) {
    world.trace(() -> "BROKEN: " + failure);
    failures.add(failure);
  }

  /** Notes the old records that a job under {@code latest} means to leave out. */
  void starting() {
    if (history == null) {
      // A partition that a stale first answer lacks cannot be told from a new one.
      boolean stale =
          world.script.outages.stream()
              .anyMatch(outage -> outage.fault() == Script.Fault.STALE_ANSWERS);
      history =
          world.kafka.logs.stream()
              .filter(
                  log ->
                      !stale || log.createdAt < world.clock.now() - SimulatedCluster.STALE_MILLIS)
              .mapToInt(log -> log.end)
              .toArray();
    }
  }

  /** Where the job's next start would begin a partition by itself. */
  long storedOffset(int number) {
    return (world.script.habit.hasStore() ? world.store : world.kafka.commits)
        .getOrDefault(number, 0L);
  }

  void deleted(int number) {
    int start = world.kafka.log(number).start;
    retentionOvertook |=
        start > storedOffset(number)
            || IntStream.range(0, start).anyMatch(offset -> isMissed(number, offset));
  }

  /** From here on only new repeats count, and in added partitions only if they are not excused. */
  void forgetRepeats(boolean excused) {
    mayRepeat.clear();
    for (int number = 0; number < world.kafka.count(); number++) {
      int[] processed = world.kafka.log(number).processed;
      Arrays.setAll(processed, offset -> Math.min(1, processed[offset]));
      if (excused && number >= world.script.partitions) {
        name(mayRepeat, number, 0, Long.MAX_VALUE);
      }
    }
  }

  void passedByReset(int number, long until) {
    resetTo.merge(number, until, Math::max);
  }

  /** A job that keeps no offsets jumps at every rebalance, also in a partition that was new. */
  boolean wasReadWithoutStoring(int number, long offset) {
    int[] processed = world.kafka.log(number).processed;
    boolean forgets =
        world.script.habit.has(Habit.Trait.FORGETS)
            || world.script.habit == Habit.SUBSCRIBES_THEN_SEEKS;
    return forgets && IntStream.range(0, (int) offset).anyMatch(earlier -> processed[earlier] > 0);
  }

  void ended(Jvm jvm) {
    for (int number = 0; number < world.kafka.count(); number++) {
      long durable = storedOffset(number);
      if (world.script.habit.dropsNewRows() && !world.store.containsKey(number)) {
        int added = number;
        durable =
            world.ledger.entries.values().stream()
                .mapToLong(entry -> entry.added().getOrDefault(added, 0L))
                .max()
                .orElse(0);
      }
      if (jvm.invariants.leftUnchecked()
          && world.script.habit.hasStore()
          && number >= world.script.partitions
          && !world.script.habit.subscribes()) {
        // Without the ledger's word, an added partition starts over.
        name(mayRepeat, number, 0, world.kafka.log(number).end);
      }
      boolean ledgerLags =
          world.script.outages.stream()
              .anyMatch(outage -> outage.fault().name().startsWith("LEDGER"));
      // Nothing shows that a consumer was done with its last poll, and this one stores no added
      // row.
      boolean lastPoll =
          world.script.habit == Habit.GUARDS_ITS_LIST
              && number >= world.script.partitions
              && (ledgerLags || world.clock.now() - world.lastProcessedAt < 1_000);
      // A supervisor does not wait for its workers to commit.
      boolean abrupt = jvm.killed || world.script.habit == Habit.SUPERVISOR;
      durable = lastPoll ? 0 : durable;
      if (abrupt || lastPoll || (ledgerLags && world.script.habit.dropsNewRows())) {
        int[] processed = world.kafka.log(number).processed;
        for (int offset = (int) Math.max(0, durable); offset < processed.length; offset++) {
          if (processed[offset] > 0) {
            of(mayRepeat, number).set(offset);
          }
        }
      }
    }
  }

  /** One turn of a job may pass its start and one more place where it waits. */
  void waited(Jvm jvm) {
    if (world.script.habit != Habit.SUPERVISOR
        && jvm.waited > 2 * Math.max(1, jvm.consumers.size()) * world.script.timeoutMillis + 100) {
      fail("The job waited for " + jvm.waited + " ms.");
    }
  }

  void said(Finding finding) {
    if (finding.code() == Code.REPLAYING || finding.code() == Code.REPLAYED) {
      return;
    }
    Map<Integer, BitSet> named = finding.code() == Code.RECORDS_REPEATED ? mayRepeat : namedAsLost;
    finding
        .ranges()
        .forEachRange((number, range) -> name(named, number, range.from(), range.until()));
    for (PartitionState state : finding.partitions()) {
      int number = state.partition().number();
      long offset = state.offset() == null ? 0 : state.offset();
      if (finding.code() == Code.RECORDS_EXPIRED) {
        name(namedAsLost, number, offset, state.bounds().start());
      } else if (finding.code() == Code.PARTITIONS_UNREAD
          && finding.subject().isEmpty()
          && state.offset() == null) {
        reportedUnread.add(number);
      } else if (finding.code() == Code.OFFSET_OUT_OF_RANGE || finding.subject().equals("start")) {
        name(namedAsLost, number, offset, Long.MAX_VALUE);
      }
    }
    if (finding.subject().startsWith("ledger-") || finding.subject().equals("twice")) {
      IntStream.range(world.script.partitions, 12)
          .forEach(number -> name(mayRepeat, number, 0, Long.MAX_VALUE));
    }
  }

  boolean hasMissed(TopicRanges ranges) {
    return ranges.partitions().stream()
        .allMatch(
            number ->
                ranges.of(number).list().stream()
                    .allMatch(
                        range ->
                            isMissed(number, (int) range.from())
                                || world.jvms.stream()
                                    .anyMatch(
                                        jvm -> jvm.invariants.failedAt(number, range.from()))));
  }

  /** The first record before this offset that is neither processed nor explained, or -1. */
  int firstUnaccounted(int number, long until) {
    for (int offset = 0; offset < until; offset++) {
      if (isMissed(number, offset)
          && !of(namedAsLost, number).get(offset)
          && !isExcused(number, offset)) {
        return offset;
      }
    }
    return -1;
  }

  /** A Spark job whose stored offset has expired fails at every start. */
  boolean isInCrashLoop() {
    boolean movedUp = world.script.settings.containsKey("expired") && world.script.repairs();
    return !movedUp
        && crashes.stream().anyMatch(crash -> crash.contains("expired"))
        && IntStream.range(0, world.kafka.count())
            .anyMatch(n -> storedOffset(n) < world.kafka.log(n).start);
  }

  void conclude(World without) {
    world.account.conclude();
    if (world.script.replays()) {
      world.replay.conclude(world.jvms.get(world.jvms.size() - 1));
    }
    crashes.stream()
        .filter(
            crash -> !crash.startsWith(World.UNAVOIDABLE) && !without.audit.crashes.contains(crash))
        .forEach(crash -> fail("The job crashed only with the agent: " + crash));
    if (world.script.habit == Habit.LOOKS_UP) {
      if (world.jvms.stream().anyMatch(jvm -> jvm.invariants.lateListings > 2)) {
        fail("A consumer that looks records up is checked again and again.");
      }
      return;
    }
    Jvm last = world.jvms.get(world.jvms.size() - 1);
    boolean crashLoop = isInCrashLoop();
    if (!last.invariants.isAtRest()) {
      fail("The agent came to no verdict.");
    }
    for (int number = 0; number < world.kafka.count(); number++) {
      int silent = firstUnaccounted(number, world.kafka.log(number).end);
      if (silent >= 0 && !last.invariants.saysUnread(number) && !crashLoop) {
        fail("Offset " + silent + " of partition " + number + " was missed in silence.");
      }
      // Which new partitions a job takes by itself depends on the moment, too.
      compare(
          number,
          without,
          crashLoop || (number >= world.script.partitions && last.invariants.saysUnread(number)));
    }
  }

  private void compare(int number, World without, boolean cutShort) {
    Kafka.Log log = world.kafka.log(number);
    int[] alone = without.kafka.log(number).processed;
    // A row of 0 in a backup, or in another job's store, is an offset like any other.
    boolean forgets =
        (world.script.habit == Habit.GROUP_WITHOUT_COMMITS && world.script.earliest)
            || (world.script.habit == Habit.SPARK_INSERTS_ZERO
                && world.script.story != Stores.Story.NONE);
    // A job whose offsets have all expired has passed nothing that tells old records from new.
    boolean leavesHistory =
        !world.script.earliest
            && !retentionOvertook
            && !world.script.habit.hasStore()
            && (world.script.habit.subscribes() || world.script.habit.has(Habit.Trait.LISTS));
    // A member whose client and whose answers both lacked a partition takes itself for its first.
    forgets |=
        world.script.habit == Habit.GROUP_WITHOUT_COMMITS
            && world.script.members > 1
            && world.script.has(
                Script.Fault.STALE_ANSWERS,
                log.createdAt - Clock.START + SimulatedCluster.STALE_MILLIS / 2);
    for (int offset = 0; offset < log.end; offset++) {
      String record = "Offset " + offset + " of partition " + number;
      // What a reset or retention takes depends on the moment, which differs between the runs.
      boolean byTiming =
          offset < log.start || offset < resetTo.getOrDefault(number, 0L) || cutShort;
      if (log.processed[offset] == 0 && alone[offset] > 0 && !byTiming) {
        fail(record + " is missed only with the agent.");
      } else if (log.processed[offset] > 1
          && !forgets
          && !of(mayRepeat, number).get(offset)
          && !world.replay.explains(number, offset)) {
        fail(record + " was repeated in silence.");
      } else if (log.processed[offset] > 0
          && leavesHistory
          && !world.script.replays()
          && number < history.length
          && offset < history[number]) {
        fail(record + " is older than the job, and was replayed.");
      } else {
        continue;
      }
      return;
    }
  }

  boolean isMissed(int number, int offset) {
    return world.kafka.log(number).processed[offset] == 0;
  }

  boolean isExcused(int number, int offset) {
    boolean byResetOrRetention =
        offset < Math.max(resetTo.getOrDefault(number, 0L), world.kafka.log(number).start);
    return world.jvms.stream()
        .anyMatch(
            jvm ->
                jvm.invariants.forfeited(number, offset)
                    || jvm.invariants.diedOnReset(number, offset)
                    || (byResetOrRetention && jvm.invariants.leftUnchecked())
                    || (offset < world.kafka.log(number).start
                        && (jvm.invariants.everUnchecked || reportedUnread.contains(number))));
  }

  private static void name(Map<Integer, BitSet> named, int number, long from, long until) {
    of(named, number).set((int) from, (int) Math.max(from, Math.min(until, Kafka.MAX_OFFSETS)));
  }

  private static BitSet of(Map<Integer, BitSet> sets, int number) {
    return sets.computeIfAbsent(number, any -> new BitSet());
  }
}
