package dev.rollcall.readers.simulation;

import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Timer;
import dev.rollcall.readers.spark.streaming.BatchReader;
import dev.rollcall.readers.spark.streaming.Batches;
import dev.rollcall.readers.spark.streaming.StreamControl;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A direct stream with one output, and the calls to the adapter that the hooks would make. */
final class SparkJob implements Job, StreamControl {
  private static final long BATCH_MILLIS = 1_000;

  private final Jvm jvm;
  private final World world;
  private final boolean subscribes;
  private final KafkaSettings kafka;
  private final Map<Integer, Long> offsets = new TreeMap<>();
  private final Batches batches = new Batches(() -> 0);
  private final Timer timer = new Timer();
  private ReaderHandle handle;
  private BatchReader reader;
  private Map<Integer, OffsetRange> running = Map.of();
  private boolean started;

  SparkJob(Jvm jvm) {
    this.jvm = jvm;
    this.world = jvm.world;
    this.subscribes = world.script.habit.subscribes();
    this.kafka = world.kafkaSettings();
  }

  @Override
  public long turn() {
    if (started) {
      run(makeBatch());
    } else {
      start();
    }
    return BATCH_MILLIS;
  }

  @Override
  public void stop() {
    if (handle != null) {
      handle.close();
      handle.flush(new Timer());
    }
  }

  @Override
  public Map<Integer, Long> positions() {
    return offsets;
  }

  @Override
  public Map<Integer, OffsetRange> inFlight() {
    return running;
  }

  private void start() {
    started = true;
    for (int number = 0;
        world.script.habit == Habit.SPARK_INSERTS_ZERO && number < world.kafka.count();
        number++) {
      world.store.putIfAbsent(number, 0L);
    }
    offsets.putAll(world.store);
    jvm.trace(() -> "starts from " + offsets);
    if (jvm.readers != null) {
      ReaderType readerType = subscribes ? ReaderType.SPARK_SUBSCRIBE : ReaderType.SPARK_ASSIGN;
      handle =
          jvm.open(
              new ReaderSpec(readerType, "cluster", "login", "job", kafka)
                  .batches(BATCH_MILLIS, GapSupport.OFF, false),
              fetcher());
      reader = new BatchReader(jvm.readers, handle, this, subscribes, timer);
      if (subscribes) {
        handle.tell(new Subscribed(Set.of(Kafka.TOPIC)));
      } else {
        reader.hold(offsets().keySet(), offsets());
      }
      handle.begin(new Origin("job", "stream-0", null));
    }
    discover();
    jvm.invariants.sawCount(world.kafka.count());
  }

  private void discover() {
    for (int number = offsets.size(); subscribes && number < world.kafka.count(); number++) {
      Long commit = world.kafka.commits.get(number);
      offsets.put(number, commit != null ? commit : jvm.invariants.reset(number, -1));
    }
  }

  private Map<Integer, OffsetRange> makeBatch() {
    if (reader != null) {
      reader.beforeCompute();
    }
    discover();
    Map<Integer, Long> ends = new TreeMap<>();
    offsets.keySet().forEach(number -> ends.put(number, (long) world.kafka.log(number).end));
    if (!subscribes
        && ends.keySet().stream()
            .anyMatch(n -> jvm.now() < world.kafka.log(n).ledFrom && !world.store.containsKey(n))) {
      throw new Jvm.Crash("A partition has no leader");
    }
    for (Partition paced : reader == null ? Set.<Partition>of() : reader.beforeClamp()) {
      ends.computeIfPresent(
          paced.number(),
          (number, end) -> reader.limit(paced, offsets.get(number), end, BATCH_MILLIS));
    }
    Map<Partition, Detour> detours =
        reader == null ? Map.of() : reader.detours().begin(BATCH_MILLIS);
    detours.forEach(
        (partition, detour) -> {
          ends.put(partition.number(), detour.slice().until());
          world.replay.began(jvm, partition.number(), detour.slice());
        });
    Map<Integer, OffsetRange> ranges = new TreeMap<>();
    ends.forEach(
        (number, end) ->
            ranges.put(
                number, new OffsetRange(offsets.get(number), Math.max(end, offsets.get(number)))));
    ranges.forEach((number, range) -> offsets.put(number, range.until()));
    if (reader != null) {
      reader.detours().end();
    }
    return ranges;
  }

  private void run(Map<Integer, OffsetRange> ranges) {
    running = ranges;
    if (reader != null) {
      timer.renew();
      batches.submitted(
          List.of(this), true, List.of(reader.submitted(Partitions.of(Kafka.TOPIC, ranges))));
    }
    jvm.sleep(world.noise.nextInt(200));
    world.replay.mayKill(jvm);
    boolean expired =
        ranges.entrySet().stream()
            .anyMatch(
                each ->
                    each.getValue().size() > 0
                        && each.getValue().from() < world.kafka.log(each.getKey()).start);
    if (expired || world.failsNextBatch || world.replay.isPoisoned(ranges)) {
      world.failsNextBatch = false;
      jvm.trace(() -> "fails on " + ranges);
      batches.outputEnded(this, false);
      if (world.script.habit == Habit.SPARK_GOES_ON) {
        ranges.forEach((number, range) -> jvm.invariants.failedOn(number, range));
        return;
      }
      throw new Jvm.Crash(World.UNAVOIDABLE + (expired ? "an expired offset" : "its output"));
    }
    ranges.forEach((number, range) -> world.process(jvm, number, range));
    world.replay.mayKill(jvm);
    jvm.sleep(world.noise.nextInt(50));
    ranges.forEach(this::store);
    world.stores.backUp();
    world.replay.mayKill(jvm);
    batches.outputEnded(this, true);
    world.replay.mayKill(jvm);
  }

  private void store(int number, OffsetRange range) {
    // Some jobs store nothing for a partition without records.
    if (range.size() == 0 && !subscribes && world.script.replays() && world.script.cooperative) {
      return;
    }
    if (subscribes) {
      if (reader == null || reader.detours().mayCommit(Kafka.partition(number), range.until())) {
        world.replay.commit(number, range.until());
      }
    } else if (!world.script.habit.dropsNewRows() || world.store.containsKey(number)) {
      world.store.put(number, range.until());
    }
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
  public int size() {
    return offsets.size();
  }

  @Override
  public Map<Partition, Long> offsets() {
    return Partitions.of(Kafka.TOPIC, offsets);
  }

  @Override
  public Map<Partition, Long> givenOffsets() {
    return Map.of();
  }

  @Override
  public void move(Map<Partition, AssignmentChange> moves) {
    moves.forEach(
        (partition, move) -> {
          jvm.trace(() -> "is sent to " + move.start.offset() + " in " + partition);
          jvm.invariants.started(partition.number(), move);
          offsets.put(partition.number(), move.start.offset());
        });
  }

  @Override
  public void beginNextBatchAt(Partition partition, long offset) {
    offsets.put(partition.number(), offset);
  }

  @Override
  public void setForExecutors(String name, long value) {
    throw new AssertionError("No raise was asked for.");
  }
}
