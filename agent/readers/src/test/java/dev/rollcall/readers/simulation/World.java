package dev.rollcall.readers.simulation;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.client.KafkaSettings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** One run of a script, with or without the agent. */
final class World {
  /** Starts the cause of a crash that the script or retention brought about. */
  static final String UNAVOIDABLE = "It failed on ";

  /** Long enough for the last retry, and for a paced backlog. */
  private static final long MAX_QUIET_MILLIS = 120_000;

  private static final long LEAST_QUIET_MILLIS = 10_000;
  private static final long SESSION_MILLIS = 2_000;

  final Script script;
  final Clock clock = new Clock();
  final Kafka kafka = new Kafka();
  final Group group = new Group(this);
  final Stores stores = new Stores(this);
  SimulatedLedger.Storage ledger = new SimulatedLedger.Storage();
  final Map<Integer, Long> store = new TreeMap<>();
  final List<Jvm> jvms = new ArrayList<>();
  final Audit audit = new Audit(this);
  final RecordedAccount account = new RecordedAccount(this);
  final Replay replay;
  final SplittableRandom noise;

  /** Null in the run without the agent. */
  Settings settings;

  boolean failsNextBatch;
  long lastProcessedAt;

  private final List<String> trace;
  private final Jvm[] members;

  /** The trace is null unless one is wanted. */
  World(Script script, boolean withAgent, List<String> trace) {
    this.script = script;
    this.trace = trace;
    this.noise = new SplittableRandom(~script.seed);
    this.settings = withAgent ? new Settings(script.settings) : null;
    this.members = new Jvm[script.members];
    this.replay = new Replay(this);
  }

  World run() {
    for (int number = 0; number < script.partitions; number++) {
      kafka.logs.add(new Kafka.Log(0, 0));
      if (script.habit.hasStore()) {
        store.put(number, 0L);
      }
    }
    replay.schedule();
    stores.backUp();
    script.happenings.forEach(happening -> clock.after(happening.at(), () -> happen(happening)));
    for (int member = 0; member < members.length; member++) {
      startIn(Script.FIRST_START_MILLIS + member * (script.seed % 7) * 1_000, member);
    }
    clock.pass(Script.BUSY_MILLIS + LEAST_QUIET_MILLIS);
    while (!isAtRest() && clock.elapsed() < MAX_QUIET_MILLIS) {
      clock.pass(1_000);
    }
    return this;
  }

  boolean has(Script.Fault fault) {
    return script.has(fault, clock.elapsed());
  }

  boolean isBusy() {
    return clock.elapsed() < Script.BUSY_MILLIS;
  }

  KafkaSettings kafkaSettings() {
    return new KafkaSettings(
        Map.of(
            "group.id",
            "group",
            "enable.auto.commit",
            script.habit.has(Habit.Trait.AUTO_COMMITS),
            "auto.offset.reset",
            script.earliest ? "earliest" : "latest"));
  }

  void process(Jvm jvm, int number, OffsetRange range) {
    if (range.size() > 0) {
      jvm.trace(() -> "processes " + (range.size() == 1 ? range.from() : range) + " in " + number);
      lastProcessedAt = clock.now();
      if (!script.habit.isSpark()) {
        clock.after(1_000, () -> jvm.invariants.processedIn.add(number));
      }
    }
    for (long offset = range.from(); offset < range.until(); offset++) {
      kafka.log(number).processed[(int) offset]++;
    }
  }

  /** Runs a second thread of the job, whose turn returns the time until its next. */
  void onAnotherThread(Jvm jvm, LongSupplier turn) {
    clock.after(
        0,
        () -> {
          try {
            if (jvm.alive) {
              clock.after(turn.getAsLong(), () -> onAnotherThread(jvm, turn));
            }
          } catch (Jvm.Killed killed) {
            jvm.trace(() -> "was killed while it waited");
          }
        });
  }

  void trace(Supplier<String> line) {
    if (trace != null) {
      trace.add("%6d %s".formatted(clock.elapsed(), line.get()));
    }
  }

  private boolean isAtRest() {
    return clock.now() - lastProcessedAt > 3_000
        && Arrays.stream(members)
            .allMatch(jvm -> jvm.invariants.isAtRest() && !jvm.invariants.isReplaying());
  }

  private void happen(Script.Happening happening) {
    int number = happening.number();
    // Once the job's own partitions are idle, only added ones move.
    int first =
        clock.elapsed() >= script.ownIdleFrom && kafka.count() > script.partitions
            ? script.partitions
            : 0;
    Kafka.Log log = kafka.log(first + number % (kafka.count() - first));
    Jvm member = members[number % members.length];
    if (happening.kind() != Script.Kind.WRITE) {
      trace(() -> happening.kind() + " (" + number + ")");
    }
    switch (happening.kind()) {
      case WRITE -> log.append(clock.now() < log.ledFrom ? 0 : 1 + number / 400, clock.now());
      case GROWTH -> grow(number);
      case RETENTION -> expire(log, number);
      case KILL -> end(member, true);
      case STOP -> Optional.ofNullable(member).ifPresent(jvm -> jvm.stopping = true);
      case STORE_CHANGE -> {
        stores.changeBeforeTheNextStart(number);
        member.stopping = true;
      }
      case RESET -> {
        stores.resetBeforeTheNextStart(number);
        for (Jvm each : members) {
          if (number % 3 == 0) {
            end(each, true);
          } else if (each != null) {
            each.stopping = true;
          }
        }
      }
      case FAILED_BATCH -> failsNextBatch = true;
      case TORN_LEDGER -> ledger.torn = true;
    }
  }

  private void grow(int number) {
    for (int more = 1 + number % 2; more > 0; more--) {
      Kafka.Log log = new Kafka.Log(clock.now(), clock.now() + (number % 5 == 0 ? number * 2 : 0));
      log.append(log.ledFrom > clock.now() ? 0 : number % 11, clock.now());
      kafka.logs.add(log);
    }
    clock.after(number * 3L, group::rebalance);
  }

  private void expire(Kafka.Log log, int number) {
    log.start += (log.end - log.start) * (1 + number % 4) / 4;
    int partition = kafka.logs.indexOf(log);
    audit.deleted(partition);
    trace(() -> "partition " + partition + " starts at " + log.start);
  }

  private void startIn(long millis, int member) {
    clock.after(
        millis,
        () -> {
          stores.starting();
          Jvm jvm = new Jvm(this, "jvm-" + jvms.size());
          audit.starting();
          jvms.add(jvm);
          members[member] = jvm;
          jvm.job = script.habit.isSpark() ? new SparkJob(jvm) : new ConsumerJob(jvm);
          turn(jvm);
        });
  }

  private void turn(Jvm jvm) {
    try {
      jvm.waited = 0;
      if (jvm.alive && jvm.stopping) {
        jvm.job.stop();
        end(jvm, false);
      } else if (jvm.alive) {
        clock.after(jvm.job.turn(), () -> turn(jvm));
      }
    } catch (Jvm.Crash crash) {
      jvm.trace(() -> "dies: " + crash.getMessage());
      audit.crashes.add(crash.getMessage());
      end(jvm, true);
    } catch (Jvm.Killed killed) {
      jvm.trace(() -> "was killed while it waited");
    }
    jvm.turns++;
    audit.waited(jvm);
  }

  void end(Jvm jvm, boolean abruptly) {
    if (jvm == null || !jvm.alive) {
      return;
    }
    jvm.trace(() -> "ends");
    jvm.alive = false;
    jvm.killed = abruptly;
    audit.ended(jvm);
    replay.ended(jvm);
    account.ended(jvm);
    clock.after(SESSION_MILLIS, () -> jvm.consumers.forEach(group::leave));
    startIn(noise.nextInt(200, 4_000), Arrays.asList(members).indexOf(jvm));
  }
}
