package dev.rollcall.core.offline;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Core;
import dev.rollcall.core.Event;
import dev.rollcall.core.Output;
import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.LargeRecordsFound;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.LogsSampled;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.BrokerLimits;
import dev.rollcall.model.Cleanup;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.TopicFacts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the core on the recorded readers of one topic in one JVM. It plays the cluster, the ledger
 * and the clock, and answers each request at once.
 */
public final class DryRun implements Request.Handler {
  /** No time passes in a dry run. */
  private static final long NOW = 0;

  private static final int MAX_ROUNDS = 20;

  private final Map<ReaderSpec, DryRunReader> readers = new LinkedHashMap<>();
  private final Deque<Event> answers = new ArrayDeque<>();
  private final Core core;
  private final String topic;
  private final TopicFacts facts;
  private Settings settings;
  private int count;
  private long limit;

  /** Starts the readers, the first of which gets what is added, on the topic as it is. */
  public DryRun(List<DryRunReader> recorded, Settings settings, TopicFacts facts, int count) {
    this.core = new Core(settings, () -> 0);
    this.topic = recorded.get(0).topic.topic;
    this.settings = settings;
    this.facts = facts;
    this.count = count;
    this.limit = facts.limit;
    recorded.forEach(reader -> readers.put(reader.spec, reader));
    tellAll(reader -> reader.start(count));
    check();
    tellAll(DryRunReader::started);
  }

  public void growTo(int partitions) {
    int before = count;
    count = Math.max(count, partitions);
    tellAll(reader -> reader.grown(before, count));
    check();
  }

  /** From now on the cluster tells this limit, and the agent has these settings. */
  public void limitTo(long bytes, Settings changed) {
    limit = bytes;
    settings = changed;
    step(Collections.singletonList(new Event.SettingsChanged(changed)));
    check();
  }

  @Override
  public void lookUp(LookupRequest request) {
    LookupResponse response = new LookupResponse(request);
    TopicInfo info = response.add(topic, new TopicLayout(count, null));
    IntStream.range(0, count)
        .forEach(number -> info.bounds.put(number, new Bounds(0, DryRunReader.RECORDS)));
    answers.add(new Event.Answered(response));
    answers.add(new Event.LimitsAnswered(request, Collections.singletonMap(topic, limits())));
  }

  @Override
  public void findLargeRecords(Request.FindLargeRecords request) {
    answer(request.reader(), new LargeRecordsFound(Collections.emptyList(), null));
  }

  /** New partitions are taken to be written as the old ones are. */
  @Override
  public void sampleLogs(Request.SampleLogs request) {
    OptionalLong unknown = OptionalLong.empty();
    LogSample.Gaps gaps = facts.transactional ? LogSample.Gaps.FOUND : LogSample.Gaps.NONE;
    LogSample sample = new LogSample(gaps, facts.transactional, unknown, unknown, unknown);
    Map<Partition, LogSample> samples = new HashMap<>();
    request.from().keySet().forEach(partition -> samples.put(partition, sample));
    answer(request.reader(), new LogsSampled(topic, samples));
  }

  @Override
  public void loadEntry(Request.LoadEntry request) {
    LedgerResponse loaded = new LedgerResponse();
    loaded.entry = readerOf(request.reader()).entry(count);
    answer(request.reader(), new LedgerLoaded(topic, loaded));
  }

  private void check() {
    tellAll(reader -> Collections.singletonList(new CheckAgain()));
    for (int round = 0; round < MAX_ROUNDS; round++) {
      for (int left = MAX_ROUNDS * readers.size(); left > 0 && !answers.isEmpty(); left--) {
        step(Collections.singletonList(answers.remove()));
      }
      if (readers.values().stream().anyMatch(reader -> reader.status.hasPlan())) {
        tellAll(DryRunReader::applyPlan);
      } else if (answers.isEmpty()) {
        return;
      }
    }
    throw new IllegalStateException("the core does not come to rest");
  }

  private void tellAll(Function<DryRunReader, List<ReaderEvent>> eventsOf) {
    List<Event> events = new ArrayList<>();
    readers.forEach(
        (spec, reader) ->
            eventsOf.apply(reader).forEach(event -> events.add(new Event.Told(spec, event))));
    step(events);
  }

  private void step(List<Event> events) {
    Output output = core.step(NOW, events).orThrow();
    output.requests.forEach(request -> request.sendTo(this));
    output.statuses.forEach((spec, status) -> readerOf(spec).status = status);
  }

  private void answer(ReaderSpec reader, ReaderEvent event) {
    answers.add(new Event.Told(reader, event));
  }

  private TopicLimits limits() {
    long given = settings.fetchLimit();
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
