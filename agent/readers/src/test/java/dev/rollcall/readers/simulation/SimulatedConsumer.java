package dev.rollcall.readers.simulation;

import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.consumer.AssigningConsumer;
import dev.rollcall.readers.consumer.ConsumerControl;
import dev.rollcall.readers.consumer.ConsumerReader;
import dev.rollcall.readers.consumer.SubscribingConsumer;
import dev.rollcall.readers.consumer.WatchedPoll;
import dev.rollcall.readers.runtime.ReaderHandle;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** A {@code KafkaConsumer}, with the calls to the adapter that the hooks would make. */
final class SimulatedConsumer implements ConsumerControl {
  private static final long TO_BEGINNING = -2;
  private static final long UNSET = -1;
  private static final int MAX_RECORDS = 6;

  /** The job's rebalance listener. */
  interface Listener {
    void assigned(Set<Integer> partitions);
  }

  final Map<Integer, Long> positions = new TreeMap<>();
  final Set<Integer> paused = new TreeSet<>();
  final Set<Partition> askedByTime = new HashSet<>();
  boolean polled;

  /** Where the last poll left the partitions that returned records. */
  final Map<Integer, Long> nextOffsets = new TreeMap<>();

  private final Jvm jvm;
  private final World world;
  private final KafkaSettings kafka;
  private final long thread;

  private ConsumerReader reader;
  private Listener listener;
  private int generation;
  private int knownCount;

  SimulatedConsumer(Jvm jvm) {
    this.jvm = jvm;
    this.world = jvm.world;

    this.thread = world.script.habit == Habit.SUPERVISOR ? jvm.consumers.size() : 0;
    this.kafka = world.kafkaSettings();
    this.knownCount = world.kafka.count();
    jvm.consumers.add(this);
  }

  void subscribe(Listener jobs) {
    listener = jobs;
    reader =
        jvm.readers == null
            ? null
            : new SubscribingConsumer(jvm.readers, this, Set.of(Kafka.TOPIC), null);
  }

  void assign(Set<Integer> numbers) {
    jvm.trace(() -> "assigns " + numbers);
    jvm.invariants.assignedAt = jvm.now();
    Set<Integer> all = new TreeSet<>(numbers);
    if (jvm.readers != null) {
      reader = reader == null ? new AssigningConsumer(jvm.readers, this, jvm.siblings) : reader;
      ((AssigningConsumer) reader)
          .assigning(new HashSet<>(Kafka.partitions(numbers)))
          .forEach(added -> all.add(added.number()));
    }
    positions.keySet().retainAll(all);
    paused.retainAll(all);
    all.forEach(number -> positions.putIfAbsent(number, UNSET));
  }

  void seek(int number, long offset) {
    if (reader != null) {
      reader.seeking(Kafka.partition(number), offset);
    }
    jvm.trace(() -> "seeks " + number + " to " + offset);
    move(number, offset);
  }

  Map<Integer, List<Long>> poll() {
    if (reader != null && reader.needsAttention()) {
      jvm.inCall = world.script.habit == Habit.SIBLINGS ? this : null;
      reader.beforePoll(true);
      jvm.inCall = null;
    }
    polled = true;
    autoCommit();
    if (listener != null) {
      followGroup();
    }
    Map<Integer, OffsetRange> ranges = fetch();
    nextOffsets.clear();
    ranges.forEach((number, range) -> nextOffsets.put(number, range.until()));
    boolean wasEmpty = ranges.isEmpty();
    if (reader != null) {
      reader
          .detoursAmong(Set.copyOf(Kafka.partitions(ranges.keySet())))
          .forEach((partition, detour) -> cut(ranges, partition.number(), detour));
    }
    Map<Integer, List<Long>> records = new TreeMap<>();
    ranges.forEach(
        (number, range) ->
            records.put(number, LongStream.range(range.from(), range.until()).boxed().toList()));
    if (reader == null || wasEmpty) {
      return records;
    }
    WatchedPoll watchedPoll = reader.watchedPollFor(Partitions.of(Kafka.TOPIC, ranges));
    reader.afterPoll(Partitions.of(Kafka.TOPIC, ranges), watchedPoll);
    return watchedPoll == null
        ? records
        : watchedPoll.watch(records, Kafka::partition, offset -> offset);
  }

  void commit(Map<Integer, Long> offsets) {
    if (reader != null) {
      reader.storing();
      reader.committing();
    }
    offsets.forEach(
        (number, offset) -> {
          if (!(reader instanceof AssigningConsumer assignment)
              || assignment.mayCommit(Kafka.partition(number), offset)) {
            world.replay.commit(number, offset);
          }
        });
  }

  void commitPositions() {
    commit(Map.of());
    storePositions();
  }

  void commitIfAbsent(int number) {
    if (!world.kafka.commits.containsKey(number)) {
      move(number, jvm.invariants.reset(number, UNSET));
      commit(Map.of(number, positions.get(number)));
    }
  }

  void pauseAllBut(Set<Integer> wanted) {
    Set<Integer> others = new TreeSet<>(positions.keySet());
    others.removeAll(wanted);
    if (reader instanceof AssigningConsumer assignment) {
      assignment.pausing(Kafka.partitions(others));
    }
    paused.addAll(others);
  }

  void close() {
    if (reader != null) {
      reader.closing();
    }
    autoCommit();
    if (listener != null) {
      revoke(new TreeSet<>(positions.keySet()));
      world.group.leave(this);
    }
    positions.clear();
    if (reader != null) {
      reader.close();
    }
  }

  boolean isBehind(int current) {
    return jvm.alive && generation != current && world.group.includes(this);
  }

  private void autoCommit() {
    if (world.script.habit.has(Habit.Trait.AUTO_COMMITS)) {
      storePositions();
    }
  }

  private void storePositions() {
    positions.forEach(
        (number, position) -> {
          if (position >= 0
              && (!(reader instanceof AssigningConsumer assignment)
                  || assignment.mayCommitPosition(Kafka.partition(number), position))) {
            world.replay.commit(number, position);
          }
        });
  }

  private void followGroup() {
    Group group = world.group;
    if (generation == 0) {
      generation = -1;
      group.join(this);
      return;
    }
    if (group.wanted) {
      group.rebalance();
    }
    if (generation == group.generation || !group.includes(this)) {
      return;
    }
    Set<Integer> target = group.targetOf(this);
    Set<Integer> lost = new TreeSet<>(positions.keySet());
    lost.removeIf(number -> world.script.cooperative && target.contains(number));
    revoke(lost);
    target.removeAll(positions.keySet());
    if (group.take(this, target)) {
      generation = group.generation;
      // A member that did not lead the rebalance may not have heard of the growth.
      knownCount =
          world.script.members > 1 && world.noise.nextInt(3) == 0 ? knownCount : group.count;
      jvm.trace(() -> "is given " + target);
      jvm.invariants.assignedAt = jvm.now();
      jvm.invariants.sawCount(group.count);
      target.forEach(number -> positions.put(number, UNSET));
      if (reader instanceof SubscribingConsumer subscription) {
        subscription.assigning(Kafka.partitions(target));
      }
      listener.assigned(target);
      if (reader instanceof SubscribingConsumer subscription) {
        subscription.assigned();
      }
    }
  }

  private void revoke(Set<Integer> lost) {
    if (!lost.isEmpty()) {
      jvm.trace(() -> "loses " + lost);
      if (reader instanceof SubscribingConsumer subscription) {
        subscription.revoking(Kafka.partitions(lost));
      }
      positions.keySet().removeAll(lost);
      world.group.release(lost);
    }
  }

  private Map<Integer, OffsetRange> fetch() {
    Map<Integer, OffsetRange> records = new TreeMap<>();
    for (Map.Entry<Integer, Long> each : positions.entrySet()) {
      int number = each.getKey();
      Kafka.Log log = world.kafka.log(number);
      if (jvm.now() < log.ledFrom || paused.contains(number)) {
        continue;
      }
      long from = each.getValue() == TO_BEGINNING ? log.start : each.getValue();
      from = from == UNSET ? world.kafka.commits.getOrDefault(number, UNSET) : from;
      from = from < log.start ? jvm.invariants.reset(number, from) : from;
      long until = Math.min(log.end, from + MAX_RECORDS);
      each.setValue(until);
      if (until > from) {
        records.put(number, new OffsetRange(from, until));
      }
    }
    return records;
  }

  private void cut(Map<Integer, OffsetRange> ranges, int number, Detour detour) {
    world.replay.began(jvm, number, detour.slice());
    OffsetRange fetched = ranges.remove(number);
    nextOffsets.put(number, detour.live());
    if (fetched.from() < detour.slice().until()) {
      ranges.put(
          number,
          new OffsetRange(fetched.from(), Math.min(fetched.until(), detour.slice().until())));
    }
  }

  private void requireOwnCall() {
    if (jvm.inCall != null && jvm.inCall != this) {
      world.audit.fail("The agent used a consumer in the call of another.");
    }
  }

  private void move(int number, long position) {
    if (positions.replace(number, position) == null) {
      throw new Jvm.Crash("No current assignment for partition " + number);
    }
  }

  @Override
  public ReaderHandle open(ReaderType readerType, Pattern pattern) {
    return jvm.open(
        new ReaderSpec(readerType, "cluster", "login", "job", kafka)
            .calledBy(
                world.script.habit == Habit.SELF_DISCOVERING
                    ? Caller.FIXED_LIST_LIBRARY
                    : Caller.JOB),
        fetcher());
  }

  @Override
  public Origin origin() {
    return new Origin("job", jvm.readers.nextName("consumer"), null);
  }

  @Override
  public KafkaSettings kafka() {
    return kafka;
  }

  @Override
  public Fetcher fetcher() {
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, false, 0, null);
  }

  @Override
  public void reassign(Collection<Partition> more, Collection<Partition> fewer) {
    requireOwnCall();
    jvm.trace(() -> "is made to add " + more + " and drop " + fewer);
    more.forEach(partition -> jvm.invariants.added(partition.number()));
    more.forEach(partition -> positions.putIfAbsent(partition.number(), UNSET));
    fewer.forEach(partition -> positions.remove(partition.number()));
    paused.retainAll(positions.keySet());
  }

  @Override
  public void seek(Partition partition, long offset) {
    jvm.trace(() -> "is sent to " + offset + " in " + partition);
    move(partition.number(), offset);
  }

  @Override
  public void seekToBeginning(Partition partition) {
    jvm.trace(() -> "is sent to the start of " + partition);
    move(partition.number(), TO_BEGINNING);
  }

  @Override
  public void resume(Collection<Partition> partitions) {
    partitions.forEach(partition -> paused.remove(partition.number()));
  }

  @Override
  public void pause(Collection<Partition> partitions) {
    partitions.forEach(partition -> paused.add(partition.number()));
  }

  @Override
  public Set<Partition> askedByTime() {
    return askedByTime;
  }

  @Override
  public long threadId() {
    return thread;
  }

  @Override
  public Map<Partition, Long> positions(Collection<Partition> partitions) {
    Map<Partition, Long> known = Partitions.of(Kafka.TOPIC, positions);
    known.keySet().retainAll(new HashSet<>(partitions));
    known.values().removeIf(position -> position < 0);
    return known;
  }

  @Override
  public Map<String, Integer> topicSizes() {
    return Map.of(Kafka.TOPIC, knownCount);
  }

  @Override
  public boolean isPaused(Partition partition) {
    return paused.contains(partition.number());
  }

  @Override
  public boolean dropsRecordsOnFailure() {
    return false;
  }

  @Override
  public void dropFetched(Set<Partition> partitions) {
    throw new AssertionError("No raise was asked for.");
  }

  @Override
  public void lookUpPosition(Partition partition) {
    throw new AssertionError("No raise was asked for.");
  }

  @Override
  public void setFetchSize(int bytes) {
    throw new AssertionError("No raise was asked for.");
  }
}
