package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.snapshot.TopicFacts;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the core on the recorded readers of one topic in one JVM. It plays the cluster, the ledger
 * and the clock, and answers each question at once.
 */
public final class DryRun implements Effects {
  /** What each partition holds. A new one has got it before anybody has looked. */
  static final long RECORDS = 1_000;

  /** No time passes in a replay. */
  private static final long NOW = 0;

  private static final int MAX_ROUNDS = 20;

  private final Map<ReaderSpec, DryRunReader> readers = new LinkedHashMap<>();
  private final Deque<Runnable> answers = new ArrayDeque<>();
  private final Core core;
  private final String topic;
  private final TopicFacts facts;
  private int count;
  private long limit;

  /** Starts the readers, the first of which gets what is added, on the topic as it is. */
  public DryRun(List<DryRunReader> recorded, Settings settings, TopicFacts facts, int count) {
    this.core = new Core(settings, this);
    this.topic = recorded.get(0).topic.topic;
    this.facts = facts;
    this.count = count;
    this.limit = facts.limit;
    for (DryRunReader reader : recorded) {
      readers.put(reader.spec, reader);
      core.join(reader.spec, reader.fetcher(), NOW);
    }
    tellAll((reader, state) -> reader.start(state, count));
    check();
    tellAll(DryRunReader::started);
  }

  public void growTo(int partitions) {
    int before = count;
    count = Math.max(count, partitions);
    tellAll((reader, state) -> reader.grown(state, before, count));
    check();
  }

  /** From now on the cluster tells this limit, and the agent has these settings. */
  public void limitTo(long bytes, Settings settings) {
    limit = bytes;
    core.settingsChanged(settings, NOW);
    check();
  }

  @Override
  public void askCluster(LookupRequest request) {
    LookupResponse answer = new LookupResponse();
    Map<Integer, Bounds> logs = new HashMap<>();
    for (int number = 0; number < count; number++) {
      logs.put(number, new Bounds(0, RECORDS));
    }
    answer.layouts.put(topic, new TopicLayout(count, Collections.emptySet(), null));
    answer.bounds.put(topic, logs);
    answers.add(() -> core.answered(request, answer, NOW));
    answers.add(() -> core.limitsAnswered(request, Collections.singletonMap(topic, limits()), NOW));
  }

  @Override
  public void findLargeRecords(
      ReaderSpec reader, Map<Partition, Long> from, long fetchSize, boolean scans) {
    answer(reader, state -> state.largeRecordsFound(Collections.emptyList(), null));
  }

  /** New partitions are taken to be written as the old ones are. */
  @Override
  public void sampleLogs(ReaderSpec reader, String name, Map<Partition, Long> from) {
    OptionalLong unknown = OptionalLong.empty();
    LogSample.Gaps gaps = facts.transactional ? LogSample.Gaps.FOUND : LogSample.Gaps.NONE;
    LogSample sample = new LogSample(gaps, facts.transactional, unknown, unknown, unknown);
    Map<Partition, LogSample> samples = new HashMap<>();
    from.keySet().forEach(partition -> samples.put(partition, sample));
    answer(reader, state -> state.logsSampled(name, samples));
  }

  @Override
  public void loadEntry(ReaderSpec reader, String place, String job, String name) {
    LedgerResponse loaded = new LedgerResponse();
    loaded.entry = readerOf(reader).entry(count);
    answer(reader, state -> state.ledgerAnswered(name, loaded));
  }

  @Override
  public void publish(ReaderSpec reader, ReaderStatus status) {
    readerOf(reader).published(status);
  }

  private void check() {
    tellAll((reader, state) -> state.checkAgain());
    for (int round = 0; round < MAX_ROUNDS; round++) {
      for (int left = MAX_ROUNDS * readers.size(); left > 0 && !answers.isEmpty(); left--) {
        answers.remove().run();
      }
      if (readers.values().stream().anyMatch(reader -> reader.status.hasPlan())) {
        tellAll(DryRunReader::applyPlan);
      } else if (answers.isEmpty()) {
        return;
      }
    }
    throw new IllegalStateException("the core does not come to rest");
  }

  /** In one step, since each step has all siblings decide anew. */
  private void tellAll(BiConsumer<DryRunReader, ReaderState> event) {
    core.tell(
        readers.keySet().iterator().next(),
        first -> {
          readers.forEach(
              (spec, reader) -> {
                ReaderState state = Objects.requireNonNull(core.readers.get(spec));
                event.accept(reader, state);
                core.holdingsChanged(state);
              });
        },
        NOW);
  }

  private void answer(ReaderSpec reader, Consumer<ReaderState> event) {
    answers.add(() -> core.tell(reader, event, NOW));
  }

  private TopicLimits limits() {
    long given = core.settings.fetchLimit();
    return new TopicLimits(
        given > 0 ? given : limit,
        facts.cleanup == null ? Cleanup.UNKNOWN : Cleanup.valueOf(facts.cleanup),
        new Retention(optional(facts.retentionMillis), optional(facts.retentionBytes)),
        "",
        "",
        facts.replicated,
        new BrokerLimits(
            facts.oldBrokers, facts.requestSize, facts.replicaFetchSize, facts.responseSize));
  }

  private DryRunReader readerOf(ReaderSpec spec) {
    return Objects.requireNonNull(readers.get(spec));
  }

  private static OptionalLong optional(@Nullable Long value) {
    return value == null ? OptionalLong.empty() : OptionalLong.of(value);
  }
}
