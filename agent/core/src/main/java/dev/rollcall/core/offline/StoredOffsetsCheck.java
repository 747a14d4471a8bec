package dev.rollcall.core.offline;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Core;
import dev.rollcall.core.Event;
import dev.rollcall.core.Output;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BeganReading;
import dev.rollcall.core.ReaderEvent.Closed;
import dev.rollcall.core.ReaderEvent.Joined;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.history.LedgerResponse;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/**
 * Runs the core once on a job of which only the stored offsets, and perhaps the ledger, are seen.
 */
@RequiredArgsConstructor
public final class StoredOffsetsCheck implements Request.Handler {
  private final ReaderType type;
  private final Settings settings;
  private final TopicInfo topic;
  private final TopicLimits limits;
  private final LedgerResponse ledger;

  /** Looks up the timestamps that a response's request wants, and adds them to it. */
  private final Consumer<LookupResponse> addTimestamps;

  private final Deque<Event> answers = new ArrayDeque<>();

  /** What the agent would say of such a reader, sizes aside. The worst first. */
  @Getter private List<Finding> findings = Collections.emptyList();

  @Getter private LagSnapshot lag = new LagSnapshot();

  /** What was seen of each partition's oldest unread record. */
  @Getter private Map<Partition, LogSample> firstRecords = Collections.emptyMap();

  private boolean lookedUp;

  /** The job starts the topic at these offsets, and has this name in the ledger. */
  public void run(Map<Partition, Long> offsets, String job) {
    Core core = new Core(settings, () -> 0);
    KafkaSettings none = new KafkaSettings(Collections.emptyMap());
    boolean mindsGaps = type.readsInBatches() && !type.checkpointsAdded();
    ReaderSpec spec =
        new ReaderSpec(type, "", "", job, none)
            .batches(0, mindsGaps ? GapSupport.OFF : null, false)
            .markOffline();
    Output output =
        core.step(
            topic.askedAt,
            Event.of(
                spec,
                new Joined(none.fetcher(Fetcher.Kind.KAFKA_CONSUMER, false, 0, null)),
                new Subscribed(Collections.singleton(topic.topic)),
                new Assigned(offsets.keySet(), Collections.emptyMap()),
                new Opened(offsets),
                new BeganReading()));
    output.requests.forEach(request -> request.sendTo(this));
    while (!answers.isEmpty()) {
      output = core.step(topic.askedAt, answers.remove()).orThrow();
      output.requests.forEach(request -> request.sendTo(this));
      findings = Objects.requireNonNull(output.statuses.get(spec)).findings;
    }
    ReaderStatus last =
        Objects.requireNonNull(
            core.step(topic.askedAt, Event.of(spec, new Closed())).orThrow().statuses.get(spec));
    lag = Objects.requireNonNull(last.snapshot).topics.get(0).lag;
  }

  @Override
  public void lookUp(LookupRequest request) {
    if (lookedUp) {
      return;
    }
    lookedUp = true;
    LookupResponse response = new LookupResponse(request);
    TopicInfo info = response.add(topic.topic, topic.layout);
    info.bounds.putAll(topic.bounds);
    addTimestamps.accept(response);
    firstRecords = Partitions.of(topic.topic, info.firstRecords);
    answers.add(new Event.Answered(response));
    answers.add(new Event.LimitsAnswered(request, Collections.singletonMap(topic.topic, limits)));
  }

  @Override
  public void loadEntry(Request.LoadEntry request) {
    answers.addFirst(new Event.Told(request.reader(), new LedgerLoaded(request.topic(), ledger)));
  }
}
