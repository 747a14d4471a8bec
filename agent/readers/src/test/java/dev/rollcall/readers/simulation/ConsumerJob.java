package dev.rollcall.readers.simulation;

import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.OffsetRange;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The habits of plain consumers. */
final class ConsumerJob implements Job {
  private final Jvm jvm;
  private final World world;
  private final Habit habit;
  private final SimulatedConsumer consumer;
  private Set<Integer> list = Set.of();
  private int covered;
  private final Map<Integer, Integer> processed = new TreeMap<>();
  private final Map<Integer, OffsetRange> inFlight = new TreeMap<>();
  private boolean sought;

  ConsumerJob(Jvm jvm) {
    this.jvm = jvm;
    this.world = jvm.world;
    this.habit = world.script.habit;
    this.consumer = new SimulatedConsumer(jvm);
  }

  @Override
  public long turn() {
    if (jvm.turns == 0) {
      start();
    }
    beforePoll();
    if (habit == Habit.LOOKS_UP) {
      lookUp();
    } else if (!sought
        && (habit == Habit.SUBSCRIBES_THEN_SEEKS || habit == Habit.ASSIGNS_THEN_SEEKS)) {
      consumer.poll();
      sought = !consumer.positions.isEmpty();
      jvm.sleep(world.noise.nextInt(300));
      seekToStore(consumer.positions.keySet());
    } else {
      process(consumer);
    }
    if (habit == Habit.SIBLINGS || habit == Habit.SUPERVISOR) {
      runSiblings();
    }
    return pause();
  }

  @Override
  public void stop() {
    jvm.consumers.forEach(SimulatedConsumer::close);
  }

  @Override
  public Map<Integer, Long> positions() {
    Map<Integer, Long> all = new TreeMap<>();
    jvm.consumers.forEach(each -> all.putAll(each.positions));
    all.keySet().removeAll(consumer.paused);
    return all;
  }

  /** No interval was busier than the whole run. */
  @Override
  public Map<Integer, OffsetRange> inFlight() {
    return inFlight;
  }

  private void start() {
    if (habit == Habit.SEEKS_IN_LISTENER) {
      consumer.subscribe(
          given -> {
            jvm.sleep(world.noise.nextInt(4) == 0 ? 4_000 : 0);
            seekToStore(given);
          });
    } else if (habit.subscribes()) {
      consumer.subscribe(
          given ->
              given.stream()
                  .filter(number -> habit == Habit.COMMITS_IN_LISTENER)
                  .forEach(consumer::commitIfAbsent));
    } else if (habit != Habit.LOOKS_UP) {
      covered = habit.has(Habit.Trait.LISTS) ? world.kafka.count() : world.script.partitions;
      list = range(0, covered);
      consumer.assign(list);
      jvm.invariants.sawCount(world.kafka.count());
    }
    if (habit == Habit.GUARDS_ITS_LIST || habit == Habit.SELF_DISCOVERING) {
      seekToStore(list);
    } else if (habit == Habit.STARTS_BY_TIME) {
      consumer.askedByTime.addAll(Kafka.partitions(list));
      consumer.seek(0, jvm.invariants.reset(0, -1));
    }
  }

  private void beforePoll() {
    if (habit == Habit.REDISCOVERS && looksAgain()) {
      Set<Integer> found = range(covered, world.kafka.count());
      covered += found.size();
      list = range(0, covered);
      consumer.assign(list);
      found.forEach(number -> consumer.seek(number, SeekTarget.LOG_START));
    } else if (habit == Habit.GUARDS_ITS_LIST && !consumer.positions.keySet().equals(list)) {
      consumer.assign(list);
      seekToStore(list);
    } else if (habit == Habit.GUARDS_ITS_LIST
        && world.script.replays()
        && world.noise.nextInt(5) == 0) {
      seekToStore(list);
    } else if (habit == Habit.PAUSES_THE_REST) {
      consumer.pauseAllBut(list);
    }
  }

  private void seekToStore(Set<Integer> given) {
    Set<Integer> stored = new TreeSet<>(given);
    stored.retainAll(world.store.keySet());
    jvm.invariants.hasOffsetsFor(stored);
    stored.forEach(number -> consumer.seek(number, world.store.get(number)));
  }

  private void lookUp() {
    int number = jvm.turns % world.script.partitions;
    consumer.assign(Set.of(number));
    consumer.seek(number, world.kafka.log(number).start);
    if (!Set.of(number).containsAll(consumer.poll().keySet())) {
      throw new Jvm.Crash("A look-up got another partition's record");
    }
  }

  private void runSiblings() {
    if (looksAgain()) {
      int count = world.kafka.count();
      SimulatedConsumer sibling = new SimulatedConsumer(jvm);
      sibling.assign(range(covered, count));
      covered = count;
      if (habit == Habit.SUPERVISOR) {
        world.onAnotherThread(
            jvm,
            () -> {
              if (!jvm.stopping) {
                process(sibling);
              }
              return pause();
            });
      }
    }
    if (habit == Habit.SIBLINGS) {
      jvm.consumers.stream().skip(1).forEach(this::process);
    }
  }

  /** It may be killed after it has processed records, and before it has said so. */
  private void process(SimulatedConsumer from) {
    Map<Integer, List<Long>> records = from.poll();
    Map<Integer, Long> next = new TreeMap<>();
    world.replay.mayKill(jvm);
    for (int number : habit == Habit.TAKES_OWN_LIST ? list : records.keySet()) {
      for (long offset : Objects.requireNonNullElse(records.get(number), List.<Long>of())) {
        requireKnown(number);
        world.process(jvm, number, new OffsetRange(offset, offset + 1));
        next.put(number, offset + 1);
        inFlight.put(
            number,
            new OffsetRange(offset, offset + 1 + 2L * processed.merge(number, 1, Integer::sum)));
      }
    }
    if (!next.isEmpty() && world.noise.nextInt(10) == 0) {
      jvm.sleep(200);
    }
    world.replay.mayKill(jvm);
    if (habit == Habit.TAKES_OWN_LIST && world.script.cooperative) {
      from.commit(from.nextOffsets);
    } else if (habit == Habit.TAKES_OWN_LIST) {
      from.commitPositions();
    } else if (habit.hasStore()) {
      world.store.putAll(next);
    } else if (!habit.has(Habit.Trait.FORGETS) && !habit.has(Habit.Trait.AUTO_COMMITS)) {
      from.commit(next);
    }
    world.replay.mayKill(jvm);
  }

  private void requireKnown(int number) {
    if (habit == Habit.SELF_DISCOVERING && !list.contains(number)) {
      throw new Jvm.Crash("Its library has no books for partition " + number);
    }
    if (habit == Habit.ARRAY_STATE && !list.contains(number)) {
      consumer.close();
      throw new Jvm.Crash(World.UNAVOIDABLE + "a partition beyond its array");
    }
  }

  private boolean looksAgain() {
    return world.kafka.count() > covered
        && world.noise.nextInt(habit == Habit.SIBLINGS ? 4 : 12) == 0;
  }

  private long pause() {
    return 100 + world.noise.nextInt(500);
  }

  private static Set<Integer> range(int from, int until) {
    return IntStream.range(from, until).boxed().collect(Collectors.toCollection(TreeSet::new));
  }
}
