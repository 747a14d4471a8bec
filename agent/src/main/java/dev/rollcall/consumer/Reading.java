package dev.rollcall.consumer;

import dev.rollcall.cluster.JobClient;
import dev.rollcall.findings.Origin;
import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.Start;
import dev.rollcall.rules.Style;
import dev.rollcall.rules.Workers;
import dev.rollcall.settings.Mode;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.Plan;
import dev.rollcall.watch.Reader;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Traits;
import dev.rollcall.watch.Watches;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A consumer from its {@code assign} or {@code subscribe} on. Its watch begins when it polls. */
abstract class Reading implements Reader {
  final Watches watches;
  final Class<?> consumerClass;
  final TopicPartitions keys;
  final Holdings holdings = new Holdings();

  private final WeakReference<Object> consumer;
  private final JobClient client;
  private final CatchUp catchUp = new CatchUp();
  private final KafkaSettings kafka;
  private volatile Map<Partition, Long> positions = Collections.emptyMap();
  private volatile boolean needsAttention = true;
  private volatile @Nullable StreamWatch watch;
  private boolean changed;
  private boolean positionsWanted;
  private boolean insideOwnCall;

  Reading(Watches watches, Object consumer, KafkaSettings kafka) {
    this.watches = watches;
    this.consumer = new WeakReference<>(consumer);
    this.consumerClass =
        Objects.requireNonNull(
            Reflect.ancestor(consumer.getClass(), ".clients.consumer.KafkaConsumer"));
    this.keys = TopicPartitions.beside(consumerClass);
    this.kafka = kafka;
    this.client = JobClient.consumer(consumerClass, kafka.asMap());
  }

  abstract Traits traits();

  /** Whether this poll shows that the consumer reads, and does not just look up offsets. */
  abstract boolean showsItReads(boolean pollWaits);

  /** The job is about to seek; a negative offset is one of {@link Holdings}' marks. */
  abstract void seeking(Partition partition, long offset);

  /** Whether the job expects no records now. */
  boolean isPaused() {
    return false;
  }

  /** Runs on each poll that has something to do, once the watch has begun. */
  void polling(StreamWatch running) {}

  /** This is all that a poll costs while nothing changes. */
  final boolean needsAttention() {
    StreamWatch running = watch;
    return needsAttention || (running != null && running.changes().arePending());
  }

  final void beforePoll(boolean pollWaits) {
    StreamWatch running = watch;
    if (running == null) {
      if (!showsItReads(pollWaits) || watches.settings().mode() == Mode.OFF) {
        return;
      }
      running = begin();
      running.enforce();
      running.renewPatience();
    }
    needsAttention = false;
    takeInChange(running);
    polling(running);
    if (catchUp.isDue()) {
      catchUp.advance(running, holdings, positionsOf(catchUp.starts().keySet()));
    }
    applyChanges(running);
    if (positionsWanted || !catchUp.isActive()) {
      positions = positionsOf(holdings.held());
      positionsWanted = false;
    }
    if (catchUp.isActive()) {
      needsAttention = true;
    }
  }

  final StreamWatch begin() {
    if (!ConsumerInternals.canSetFetchSize(consumer())) {
      kafka.forbidRaise();
    }
    String stream = watches.nextName("consumer");
    String group = kafka.group();
    Origin origin =
        watches.origin(Watches.mainClass(), group, stream, consumerClass.getClassLoader());
    StreamWatch opened = watches.open(origin, traits(), holdings, this);
    watch = opened;
    changed = false;
    watches.begin(opened);
    opened.await();
    return opened;
  }

  final @Nullable StreamWatch watch() {
    return watch;
  }

  final Traits traits(Style style) {
    return new Traits(style, client, kafka);
  }

  final void holdingsChanged() {
    changed = true;
    needsAttention = true;
  }

  final void takeInChange(StreamWatch running) {
    if (changed) {
      changed = false;
      running.holdingsChanged();
      running.renewPatience();
    }
  }

  final void applyChanges(StreamWatch running) {
    if (running.changes().arePending()) {
      running
          .changes()
          .applyRaise(
              (name, bytes) -> ConsumerInternals.setFetchSize(consumer(), Math.toIntExact(bytes)));
      if (!isPaused()) {
        running.changes().applyPlan(this::apply);
      }
    }
  }

  /** Sends the partitions that are catching up back to where the agent started them. */
  final void restartAdded() {
    catchUp.starts().forEach(this::seek);
  }

  /** Whether the hook that is firing was set off by the agent's own call. */
  final boolean isInsideOwnCall() {
    return insideOwnCall;
  }

  final void call(String method, Object... arguments) {
    insideOwnCall = true;
    try {
      Reflect.run(consumer(), method, arguments);
    } finally {
      insideOwnCall = false;
    }
  }

  /** Calls a method that takes a collection of partitions, or in 0.9 an array. */
  final void callWith(String method, Collection<Partition> partitions) {
    List<Object> theirs = keys.append(Collections.emptyList(), partitions);
    Object argument = Reflect.canCall(consumer(), method, theirs) ? theirs : keys.toArray(theirs);
    call(method, argument);
  }

  final List<Object> assignment() {
    return new ArrayList<>((Collection<?>) Reflect.call(consumer(), "assignment"));
  }

  final void close() {
    StreamWatch running = watch;
    watches.forget(holdings);
    if (running != null) {
      running.close(watches.deadline());
    }
  }

  @Override
  public final Map<Partition, Long> positions() {
    return positions;
  }

  @Override
  public final Fetcher fetcher() {
    Workers jvm = new Workers(Workers.Kind.PLAIN_JVM, Runtime.getRuntime().maxMemory(), 0, 0);
    return kafka.fetcher(Fetcher.Kind.KAFKA_CONSUMER, client.isOld(), 0, jvm);
  }

  @Override
  public final boolean isGone() {
    return consumer.get() == null;
  }

  @Override
  public final void refreshPositions() {
    positionsWanted = true;
    needsAttention = true;
  }

  /** The partitions that the agent has just started somewhere. */
  void moved(Set<Partition> partitions) {}

  private void apply(Plan plan) {
    Map<Partition, Long> offsets = plan.offsets(positionsOf(plan.skips().keySet()));
    Map<Partition, Start> starts = plan.starts();
    List<Object> before = assignment();
    boolean widens = !plan.additions().isEmpty();
    try {
      if (widens) {
        call("assign", keys.append(before, plan.additions().keySet()));
      }
      starts.keySet().retainAll(offsets.keySet());
      starts.forEach(this::seek);
    } catch (RuntimeException failure) {
      if (widens) {
        call("assign", before);
      }
      throw failure;
    }
    catchUp.follow(plan.additions());
    catchUp.follow(plan.rewinds());
    moved(starts.keySet());
    needsAttention = true;
  }

  /** The log's start may move before the first fetch, so the consumer is left to look it up. */
  private void seek(Partition partition, Start start) {
    if (start.source() == Start.Source.LOG_START) {
      callWith("seekToBeginning", Collections.singleton(partition));
    } else {
      call("seek", keys.write(partition), start.offset());
    }
  }

  private Map<Partition, Long> positionsOf(Collection<Partition> partitions) {
    return ConsumerInternals.positions(consumer(), partitions, keys);
  }

  private Object consumer() {
    return Objects.requireNonNull(consumer.get(), "the consumer is gone");
  }
}
