package dev.rollcall.readers.simulation;

import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.readers.consumer.SiblingConsumers;
import dev.rollcall.readers.runtime.ReaderHandle;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.Threads;
import dev.rollcall.readers.sinks.FindingSinks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One start of one member of the job, with the agent's threads if it has the agent. */
final class Jvm implements Threads {
  /** Unwinds a thread of a JVM that has been killed. */
  static final class Killed extends Error {
    Killed() {
      super(null, null, false, false);
    }
  }

  /** The job dies of this, as it would of an exception from Kafka or Spark. */
  static final class Crash extends RuntimeException {
    Crash(String cause) {
      super(cause, null, false, false);
    }
  }

  final World world;
  final String name;
  final long startedAt;
  final Readers readers;
  final JvmInvariants invariants;
  final List<SimulatedConsumer> consumers = new ArrayList<>();
  final SiblingConsumers siblings = new SiblingConsumers();
  Job job;

  /** The consumer whose call the job's one thread is in. */
  SimulatedConsumer inCall;

  boolean alive = true;
  boolean killed;
  boolean stopping;
  int turns;

  /** What the job's current step has waited for the agent. */
  long waited;

  private final Deque<Runnable> coreQueue = new ArrayDeque<>();
  private List<Runnable> heldBack;

  Jvm(World world, String name) {
    this.world = world;
    this.name = name;
    this.startedAt = world.clock.now();
    this.invariants = new JvmInvariants(this);
    FindingSinks sinks = new FindingSinks();
    sinks.add(invariants);
    this.readers =
        world.settings == null
            ? null
            : new Readers(
                () -> world.settings, sinks, this, (place, timer) -> new SimulatedLedger(this));
  }

  ReaderHandle open(ReaderSpec spec, Fetcher fetcher) {
    return readers.open(spec, fetcher, settings -> new SimulatedCluster(this), () -> false);
  }

  void trace(Supplier<String> line) {
    world.trace(() -> name + " " + line.get());
  }

  /** Holds up the calling thread, while all else goes on. */
  void sleep(long millis) {
    List<Runnable> ofThisThread = heldBack;
    heldBack = null;
    world.clock.pass(millis);
    heldBack = ofThisThread;
    requireAlive();
  }

  @Override
  public double chance() {
    return world.noise.nextDouble();
  }

  @Override
  public long now() {
    return world.clock.now();
  }

  @Override
  public Runnable onCore(long delayMillis, Runnable task) {
    boolean[] cancelled = {false};
    if (heldBack != null) {
      heldBack.add(task);
    } else if (delayMillis > 0) {
      later(
          delayMillis,
          () -> {
            if (!cancelled[0]) {
              task.run();
            }
          });
    } else {
      coreQueue.add(task);
      later(
          world.noise.nextInt(20) == 0 ? world.noise.nextInt(30) : 0,
          () -> coreQueue.remove().run());
    }
    return () -> cancelled[0] = true;
  }

  /** A task begins late, and its answer arrives later still, so that it may be out of date. */
  @Override
  public Executor worker(String kind) {
    Script.Fault slow =
        kind.equals("ledger") ? Script.Fault.LEDGER_SLOW : Script.Fault.CLUSTER_SLOW;
    Deque<Runnable> queue = new ArrayDeque<>();
    return task -> {
      queue.add(task);
      if (queue.size() == 1) {
        workOff(queue, slow);
      }
    };
  }

  @Override
  public boolean await(BooleanSupplier condition, long millis) {
    long from = now();
    boolean holds = world.clock.runUntil(() -> !alive || condition.getAsBoolean(), millis);
    waited += Math.min(millis, now() - from);
    requireAlive();
    return holds;
  }

  /** The clock tests a condition after every task. */
  @Override
  public void signal() {}

  private void workOff(Deque<Runnable> queue, Script.Fault slow) {
    later(
        latency(slow),
        () -> {
          List<Runnable> answers = new ArrayList<>();
          heldBack = answers;
          queue.element().run();
          heldBack = null;
          later(
              latency(slow),
              () -> {
                answers.forEach(answer -> onCore(0, answer));
                queue.remove();
                if (!queue.isEmpty()) {
                  workOff(queue, slow);
                }
              });
        });
  }

  private long latency(Script.Fault slow) {
    return 1 + world.noise.nextInt(world.has(slow) ? 4_000 : 20);
  }

  private void later(long millis, Runnable task) {
    world.clock.after(
        millis,
        () -> {
          if (alive) {
            task.run();
          }
        });
  }

  private void requireAlive() {
    if (!alive) {
      throw new Killed();
    }
  }
}
