package dev.rollcall.readers.consumer;

import dev.rollcall.boot.Hooks;
import dev.rollcall.boot.settings.Mode;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.SeekTarget;
import dev.rollcall.model.Detour;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.readers.observed.Frameworks;
import dev.rollcall.readers.runtime.Readers;
import dev.rollcall.readers.runtime.SystemThreads;
import dev.rollcall.support.reflect.RebalanceListener;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.TopicPartitions;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** What the hooks in {@code KafkaConsumer} call. It turns the job's objects into plain values. */
public final class Consumers implements Hooks.ConsumerHooks {
  public final CommitFilter commits = new CommitFilter();

  private final Readers readers;
  private final Frameworks frameworks;
  private final SiblingConsumers siblings = new SiblingConsumers();
  private final WeakTable<Known> known = new WeakTable<>();

  public Consumers(Readers readers, Frameworks frameworks) {
    this.readers = readers;
    this.frameworks = frameworks;
  }

  @Override
  public void created(Object consumer, Object configOrMap) {
    Object config = ConsumerOverloads.configOf(consumer, configOrMap);
    if (config != null) {
      known.put(consumer, new Known(SystemThreads.isOwn() ? null : config));
    }
  }

  @Override
  public @Nullable Object assigning(Object consumer, @Nullable Object partitions) {
    Known entry = ofTheJob(consumer, partitions);
    if (entry == null || partitions == null || entry.reader instanceof SubscribingConsumer) {
      return partitions;
    }
    if (entry.reader == null) {
      AssigningConsumer assignment = new AssigningConsumer(readers, entry.control(), siblings);
      commits.follow(consumer, assignment);
      entry.reader = assignment;
    }
    Set<Partition> assigned = new HashSet<>(TopicPartitions.readAll(partitions));
    return entry.control().with(partitions, ((AssigningConsumer) entry.reader).assigning(assigned));
  }

  @Override
  public void subscribing(Object consumer, @Nullable Object topics) {
    Known entry = ofTheJob(consumer, topics);
    if (entry == null || topics == null) {
      return;
    }
    ConsumerReader before = entry.reader;
    Set<String> names = new TreeSet<>();
    String pattern = topics instanceof Collection ? null : (String) Reflect.call(topics, "pattern");
    if (pattern == null) {
      ((Collection<?>) topics).forEach(name -> names.add(String.valueOf(name)));
    }
    Object wanted = pattern == null ? names : pattern;
    entry.listens = false;
    if (pattern == null && names.isEmpty()) {
      unsubscribed(consumer);
    } else if (before instanceof SubscribingConsumer
        ? !wanted.equals(entry.subscribedTo)
        : before == null || before.own.isEmpty()) {
      SubscribingConsumer now =
          new SubscribingConsumer(
              readers, entry.control(), names, pattern == null ? null : compile(topics, pattern));
      if (before instanceof SubscribingConsumer) {
        now.inherit((SubscribingConsumer) before);
      }
      entry.subscribedTo = wanted;
      entry.replace(now);
    }
  }

  @Override
  public @Nullable Object listening(Object consumer, @Nullable Object listener) {
    Known entry = active(consumer);
    return entry != null && entry.reader instanceof SubscribingConsumer && listener != null
        ? listenerAround(listener, entry)
        : listener;
  }

  /** From 3.7 on, the overloads without a listener do not pass through those with one. */
  @Override
  public void subscribed(Object consumer, Object topics) {
    Known entry = active(consumer);
    if (entry != null && entry.reader instanceof SubscribingConsumer && !entry.listens) {
      entry.control().call("subscribe", topics, listenerAround(null, entry));
    }
  }

  @Override
  public void unsubscribed(Object consumer) {
    Known entry = known.get(consumer);
    if (entry != null && entry.reader instanceof AssigningConsumer) {
      // Jobs that move from partition to partition do this often, so the reader stays.
      ((AssigningConsumer) entry.reader).assigning(Collections.emptySet());
    } else if (entry != null) {
      entry.replace(null);
    }
  }

  @Override
  public void polling(Object consumer, boolean waits) {
    Known entry = known.get(consumer);
    if (entry == null) {
      metLate(consumer);
      return;
    }
    ConsumerReader reader = entry.reader;
    if (reader != null && reader.needsAttention()) {
      reader.beforePoll(waits);
    }
  }

  /** Returns the result that the job gets. */
  @Override
  public Object polled(Object consumer, Object fetched) {
    Map<?, ?> byPartition = ConsumerInternals.recordsOf(fetched);
    ConsumerReader reader =
        byPartition.isEmpty() && !readers.settings().asksToRaiseFetch() ? null : readerOf(consumer);
    if (reader != null) {
      reader.loneFetch.pollEnded();
    }
    if (reader == null || !reader.begun || byPartition.isEmpty()) {
      return fetched;
    }
    Map<Partition, OffsetRange> returned = ReflectedConsumer.rangesOf(byPartition);
    Map<Partition, Detour> detours = reader.detoursAmong(returned.keySet());
    Object result = fetched;
    if (!detours.isEmpty()) {
      result = ReflectedConsumer.cutToSlices(fetched, detours);
      returned = ReflectedConsumer.rangesOf(ConsumerInternals.recordsOf(result));
    }
    Object kept =
        reader.releases.removeFrom(returned.keySet())
            ? ReflectedConsumer.only(result, returned.keySet())
            : result;
    WatchedPoll watchedPoll = reader.watchedPollFor(returned);
    Object given = watchedPoll == null ? kept : ReflectedConsumer.watching(kept, watchedPoll);
    reader.afterPoll(returned, watchedPoll);
    return given;
  }

  @Override
  public void closing(Object consumer) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null) {
      reader.closing();
    }
  }

  @Override
  public void storing(Object consumer) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null) {
      reader.storing();
    }
  }

  @Override
  public void askingByTime(Object consumer, @Nullable Object times) {
    Known entry = ofTheJob(consumer, times == null ? null : ((Map<?, ?>) times).keySet());
    if (entry != null && times != null) {
      entry.control().askedByTime().addAll(TopicPartitions.readAll(((Map<?, ?>) times).keySet()));
    }
  }

  @Override
  public Object pollThrew(Object consumer, Object timeout, Throwable failure) {
    Known entry = active(consumer);
    ConsumerReader reader = entry == null ? null : entry.reader;
    if (entry == null || reader == null) {
      return failure;
    }
    reader.loneFetch.pollEnded();
    String name = failure.getClass().getSimpleName();
    Object offsets =
        name.equals("RecordTooLargeException")
            ? Reflect.callOrNull(failure, "recordTooLargePartitions")
            : null;
    if (offsets != null) {
      Map<Partition, Long> tooLarge = TopicPartitions.readOffsets((Map<?, ?>) offsets);
      if (reader.triesAgain(tooLarge)) {
        return entry.control().pollAgain(timeout);
      }
      reader.pollFailed(tooLarge);
    } else if (name.equals("OffsetOutOfRangeException")) {
      reader.pollFailed(Collections.emptyMap());
    }
    return failure;
  }

  @Override
  public void seeking(Object consumer, @Nullable Object partition, long offset) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null && partition != null && offset >= 0) {
      reader.seeking(TopicPartitions.read(partition), offset);
    }
  }

  @Override
  public void seekingSomewhere(
      Object consumer, @Nullable Object partition, @Nullable Object offset) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null && partition != null && offset != null && !ConsumerOverloads.isInnerSeek()) {
      Partition sought = TopicPartitions.read(partition);
      long target = (Long) Reflect.call(offset, "offset");
      reader.seeking(sought, reader.detours.cover(sought, target) ? target : SeekTarget.UNKNOWN);
    }
  }

  @Override
  public void seekingToBeginning(Object consumer, @Nullable Object partitions) {
    seekingAll(consumer, partitions, SeekTarget.LOG_START);
  }

  @Override
  public void seekingToEnd(Object consumer, @Nullable Object partitions) {
    seekingAll(consumer, partitions, SeekTarget.LOG_END);
  }

  /** The mark is a {@link SeekTarget}. No partitions means all. */
  private void seekingAll(Object consumer, @Nullable Object partitions, long mark) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null && partitions != null) {
      List<Partition> named = TopicPartitions.readAll(partitions);
      (named.isEmpty() ? reader.held() : named).forEach(p -> reader.seeking(p, mark));
    }
  }

  @Override
  public @Nullable Object pausing(Object consumer, @Nullable Object partitions) {
    return pauseOrResume(consumer, partitions, true);
  }

  @Override
  public @Nullable Object resuming(Object consumer, @Nullable Object partitions) {
    return pauseOrResume(consumer, partitions, false);
  }

  private @Nullable Object pauseOrResume(
      Object consumer, @Nullable Object partitions, boolean pauses) {
    Known entry = active(consumer);
    if (entry == null || !(entry.reader instanceof AssigningConsumer) || partitions == null) {
      return partitions;
    }
    AssigningConsumer assignment = (AssigningConsumer) entry.reader;
    List<Partition> named = TopicPartitions.readAll(partitions);
    ReflectedConsumer control = entry.control();
    return pauses
        ? control.with(partitions, assignment.pausing(named))
        : control.with(
            control.without(partitions, assignment.withheld), assignment.resuming(named));
  }

  @Override
  public @Nullable Object committing(Object consumer, @Nullable Object offsets) {
    ConsumerReader reader = readerOf(consumer);
    if (reader != null) {
      reader.committing();
    }
    return reader instanceof AssigningConsumer
        ? CommitFilter.allowedBy((AssigningConsumer) reader, offsets)
        : offsets;
  }

  /**
   * The entry stays until the consumer is collected, so a stray poll is not taken for a new one.
   */
  @Override
  public void closed(Object consumer) {
    Known entry = known.put(consumer, new Known(null));
    if (entry != null) {
      entry.replace(null);
    }
  }

  private Object listenerAround(@Nullable Object jobsListener, Known entry) {
    entry.listens = true;
    return RebalanceListener.around(
        jobsListener,
        entry.control().type,
        (SubscribingConsumer) Objects.requireNonNull(entry.reader));
  }

  private static Pattern compile(Object given, String pattern) {
    try {
      return given instanceof Pattern ? (Pattern) given : Pattern.compile(pattern);
    } catch (PatternSyntaxException brokersOwnDialect) {
      return Pattern.compile(".*");
    }
  }

  private void metLate(Object consumer) {
    if (readers.settings().mode() == Mode.OFF) {
      return;
    }
    known.put(consumer, new Known(null));
    if (Callers.current() == Caller.FRAMEWORK) {
      frameworks.seen(consumer, null, null);
    } else if (!SystemThreads.isOwn()) {
      readers.metTooLate(consumer.getClass().getClassLoader());
    }
  }

  private @Nullable Known ofTheJob(Object consumer, @Nullable Object wanted) {
    Known entry = known.get(consumer);
    if (entry == null || entry.config == null) {
      return null;
    }
    Caller caller = entry.reader == null ? Callers.current() : entry.control().caller;
    if (caller == Caller.FRAMEWORK) {
      Object config = entry.config;
      entry.config = null;
      frameworks.seen(consumer, config, wanted);
      return null;
    }
    if (entry.control == null) {
      entry.control =
          new ReflectedConsumer(
              readers, consumer, (Map<?, ?>) Reflect.call(entry.config, "originals"));
    }
    entry.control.caller = caller;
    return entry.control.insideOwnCall ? null : entry;
  }

  /** The entry of a consumer that is read with, unless the call is the agent's own. */
  private @Nullable Known active(Object consumer) {
    Known entry = known.get(consumer);
    return entry == null || entry.reader == null || entry.control().insideOwnCall ? null : entry;
  }

  private @Nullable ConsumerReader readerOf(Object consumer) {
    Known entry = active(consumer);
    return entry == null ? null : entry.reader;
  }

  /** It must not refer to its consumer, which is its weak key. */
  private static final class Known {
    /** Null for a consumer that is left alone. */
    @Nullable Object config;

    @Nullable ReflectedConsumer control;

    volatile @Nullable ConsumerReader reader;
    @Nullable Object subscribedTo;
    boolean listens;

    Known(@Nullable Object config) {
      this.config = config;
    }

    ReflectedConsumer control() {
      return Objects.requireNonNull(control);
    }

    void replace(@Nullable ConsumerReader next) {
      ConsumerReader before = reader;
      reader = next;
      if (before != null) {
        before.close();
      }
    }
  }
}
