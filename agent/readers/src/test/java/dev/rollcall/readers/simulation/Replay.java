package dev.rollcall.readers.simulation;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.TopicRanges;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** The operator who asks for a replay, the kills that strike it, and what must come of it. */
final class Replay {
  private final World world;
  private final SplittableRandom random;

  private final TopicRanges named = new TopicRanges();

  /** How often each named offset had been processed when it was named. */
  private final Map<Integer, int[]> before = new HashMap<>();

  /** The last slices of each JVM, which its end may leave to be read again. */
  private final Map<Jvm, Map<Integer, OffsetRange>> lastSlices = new HashMap<>();

  private final TopicRanges mayRepeat = new TopicRanges();
  private final boolean hasPoison;
  private int poisonings;
  private int kills;

  /** Counts the job's steps from the first detour on, down to the next kill. */
  private int stepsToKill;

  Replay(World world) {
    this.world = world;
    this.random = new SplittableRandom(world.script.seed * 31);
    this.stepsToKill = random.nextInt(1, 30);
    this.hasPoison = random.nextInt(8) == 0 && world.script.habit.isSpark();
  }

  void schedule() {
    if (world.script.replays() && world.settings != null) {
      world.clock.after(
          random.nextInt(5_000, 17_000),
          () -> {
            int number = random.nextInt(world.script.partitions);
            // The agent hears of a consumer's last polls a moment later.
            int passed = (int) world.audit.storedOffset(number);
            world.clock.after(6_000, () -> name(number, passed));
          });
    }
  }

  void began(Jvm jvm, int number, OffsetRange slice) {
    jvm.trace(() -> "is on a detour to " + slice + " in " + number);
    lastSlices.computeIfAbsent(jvm, any -> new HashMap<>()).put(number, slice);
  }

  /** Stores a commit of the job's. */
  void commit(int number, long offset) {
    Long earlier = world.kafka.commits.put(number, offset);
    boolean isOfADetour =
        lastSlices.values().stream()
            .map(slices -> slices.get(number))
            .anyMatch(slice -> slice != null && slice.from() <= offset && offset <= slice.until());
    if (isOfADetour && earlier != null && offset < earlier) {
      world.audit.fail("The commit of partition " + number + " went back to " + offset);
    }
  }

  /** Whether a batch has the record that fails whenever it is read again. */
  boolean isPoisoned(Map<Integer, OffsetRange> ranges) {
    boolean poisoned =
        hasPoison
            && named.partitions().stream()
                .anyMatch(
                    number -> {
                      long last = named.of(number).until() - 1;
                      return ranges.containsKey(number)
                          && lastSlices.values().stream()
                              .anyMatch(slices -> ranges.get(number).equals(slices.get(number)))
                          && Ranges.NONE.plus(ranges.get(number)).contains(last);
                    });
    poisonings += poisoned ? 1 : 0;
    return poisoned;
  }

  /** The job is between two of its steps. */
  void mayKill(Jvm jvm) {
    if (lastSlices.containsKey(jvm) && kills < 2 && world.isBusy() && --stepsToKill == 0) {
      kills++;
      stepsToKill = random.nextInt(1, 30);
      world.end(jvm, true);
      throw new Jvm.Killed();
    }
  }

  void ended(Jvm jvm) {
    if (jvm.killed || !world.script.habit.isSpark() || ledgerLags()) {
      lastSlices.getOrDefault(jvm, Map.of()).forEach(mayRepeat::add);
    }
  }

  /** Leaves out what a detour may have read unrecorded. */
  TopicRanges withoutInFlight(TopicRanges ranges) {
    return ranges.map((number, some) -> some.minus(mayRepeat.of(number)));
  }

  /** Whether the record has been processed no more often than was asked for. */
  boolean explains(int number, int offset) {
    int times = world.kafka.log(number).processed[offset];
    boolean forgotten =
        world.script.happenings.stream().anyMatch(each -> each.kind() == Script.Kind.TORN_LEDGER);
    forgotten |=
        world.jvms.stream()
            .skip(1)
            .anyMatch(
                jvm ->
                    jvm.invariants.leftUnchecked()
                        || (!jvm.alive && !jvm.invariants.recordedItsStart));
    return (forgotten && !lastSlices.isEmpty())
        || mayRepeat.of(number).contains(offset)
        || (named.of(number).contains(offset)
            && times <= 1 + Math.max(1, before.get(number)[offset]));
  }

  void conclude(Jvm last) {
    if (poisonings > 2) {
      world.audit.fail("The same detour failed " + poisonings + " times.");
    }
    boolean stopped = last.invariants.hasStopped();
    if (stopped
        && poisonings == 0
        && !world.audit.retentionOvertook
        && world.jvms.size() < 3
        && world.script.happenings.stream()
            .noneMatch(each -> each.kind() == Script.Kind.FAILED_BATCH)) {
      world.audit.fail("The replay was stopped for no reason.");
    }
    if (stopped || world.audit.isInCrashLoop()) {
      return;
    }
    if (last.invariants.isReplaying()) {
      world.audit.fail("The replay never ends.");
    }
    named.forEachRange(
        (number, range) -> {
          Kafka.Log log = world.kafka.log(number);
          for (int offset = (int) Math.max(log.start, range.from());
              offset < range.until();
              offset++) {
            if (log.processed[offset] <= before.get(number)[offset]) {
              world.audit.fail(
                  "Offset " + offset + " of partition " + number + " was named, and not replayed.");
              return;
            }
          }
        });
    if (last.invariants.namesSkipsItSaw()) {
      world.audit.fail("What was skipped was not replayed.");
    }
  }

  private boolean ledgerLags() {
    return world.script.outages.stream()
        .anyMatch(outage -> outage.fault().name().startsWith("LEDGER"));
  }

  /** The operator attaches, and leaves the setting in the launch command. */
  private void name(int number, int passed) {
    Kafka.Log log = world.kafka.log(number);
    if (passed < 2 || random.nextInt(4) == 0) {
      return;
    }
    int first = random.nextInt(passed);
    int last = random.nextInt(first, passed);
    named.add(number, new OffsetRange(first, last + 1));
    before.put(number, log.processed.clone());
    Map<String, String> settings = new HashMap<>(world.script.settings);
    settings.put("replay", "skipped,orders:" + number + "@" + first + "-" + last);
    world.trace(() -> "the operator sets " + settings.get("replay"));
    world.settings = new Settings(settings);
    world.jvms.stream().filter(jvm -> jvm.alive).forEach(jvm -> jvm.readers.checkAgain(null));
  }
}
