package dev.rollcall.core.offline;

import dev.rollcall.core.ReaderEvent;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BeganReading;
import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.Joined;
import dev.rollcall.core.ReaderEvent.Moved;
import dev.rollcall.core.ReaderEvent.Noticed;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.RefusedEarlier;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.sizes.SizeVerdict;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.LedgerEntry;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.ReaderFacts;
import dev.rollcall.model.snapshot.TopicFacts;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Stands in for one recorded reader of one topic, and for its adapter, in a {@link DryRun}. */
public final class DryRunReader {
  /** What each partition holds. A new one has got it before anybody has looked. */
  static final long RECORDS = 1_000;

  public final ReaderSpec spec;
  public final ReaderFacts facts;
  public final TopicSnapshot topic;

  /** What the agent has done since the topic grew, by partition. */
  public final Map<Integer, AssignmentChange> moves = new TreeMap<>();

  ReaderStatus status = new ReaderStatus();
  private final KafkaSettings kafka;

  /**
   * @throws IllegalArgumentException if the facts name a kind that this release does not know
   */
  public DryRunReader(ReaderFacts facts, TopicSnapshot topic) {
    this.facts = facts;
    this.topic = topic;
    Map<String, String> settings = new HashMap<>(facts.sizes);
    settings.put("auto.offset.reset", facts.reset);
    kafka = new KafkaSettings(settings);
    if (!facts.canRaise) {
      kafka.forbidRaise();
    }
    spec =
        new ReaderSpec(ReaderType.valueOf(facts.style), "", "", "", kafka)
            .batches(0, facts.gaps == null ? null : GapSupport.valueOf(facts.gaps), false)
            .calledBy(Caller.ofStored(facts.caller))
            .inDriver(null, facts.lacksLastingLedger)
            .markDryRun();
  }

  public Fetcher fetcher() {
    FetchingJvms workers =
        facts.workers == null
            ? null
            : new FetchingJvms(
                FetchingJvms.Kind.valueOf(facts.workers),
                facts.heapBytes,
                0,
                facts.coresPerExecutor);
    return kafka.fetcher(
        Fetcher.Kind.valueOf(facts.client), facts.oldClient, facts.receiverThreads, workers);
  }

  /** Before any raise. */
  public long ownFetchSize() {
    return Long.parseLong(facts.sizes.getOrDefault(fetcher().property(), "0"));
  }

  /** Whether it ends at a partition that it has no offset for. */
  public boolean failsWithoutOffset() {
    return spec.resetFails;
  }

  /** The first of the findings with this code that stand now. */
  public Optional<Finding> finding(Code code) {
    return findings().stream().filter(finding -> finding.code() == code).findFirst();
  }

  public List<Finding> findings() {
    return new ArrayList<>(status.findings);
  }

  /**
   * The job starts with what it had of a topic that has so many partitions, and has read it all.
   */
  List<ReaderEvent> start(int count) {
    String name = topic.topic;
    Map<Partition, Long> ends = Partitions.of(name, offsetsOf(Reading.OWN, RECORDS));
    List<ReaderEvent> events = new ArrayList<>();
    events.add(new Joined(fetcher()));
    if (spec.readerType.subscribes()) {
      events.add(new Subscribed(Collections.singleton(name)));
    }
    if (!spec.readerType.hidesAssignment()) {
      events.add(new Assigned(ends.keySet(), sizeFor(count)));
      events.add(new Opened(topic.facts.choosesStarts ? ends : Collections.emptyMap()));
      events.add(new Positioned(ends));
    }
    for (Reason obstacle : Reason.values()) {
      if (obstacle.stored().equals(topic.facts.refusal)) {
        events.add(new RefusedEarlier(name, obstacle));
      }
    }
    events.add(new BeganReading());
    return events;
  }

  /** A reader that is out of the agent's reach has taken its settings along. */
  List<ReaderEvent> started() {
    if (!spec.readerType.hidesAssignment()) {
      return Collections.emptyList();
    }
    kafka.forbidRaise();
    return Collections.singletonList(new FetcherChanged(fetcher()));
  }

  /** Any member of a group may be the one that gets the new partitions. */
  List<ReaderEvent> grown(int from, int count) {
    moves.clear();
    if (!spec.readerType.subscribes() || spec.readerType.hidesAssignment()) {
      return Collections.emptyList();
    }
    List<Partition> gained =
        IntStream.range(from, count)
            .mapToObj(number -> new Partition(topic.topic, number))
            .collect(Collectors.toList());
    return Arrays.asList(new Assigned(gained, sizeFor(count)), new Opened(Collections.emptyMap()));
  }

  /** What the agent remembered of earlier runs, or of this one. */
  LedgerEntry entry(int count) {
    TopicFacts known = topic.facts;
    return new LedgerEntry(
            count,
            null,
            Collections.emptyMap(),
            offsetsOf(Reading.ADDED, LedgerEntry.NO_OFFSET),
            Collections.emptySet(),
            known.failedStarts,
            0)
        .withAddedByDefault(!known.named && topic.share == null);
  }

  List<ReaderEvent> applyPlan() {
    List<ReaderEvent> events = new ArrayList<>();
    SizeVerdict raise = status.raise;
    if (raise != null) {
      kafka.raise(fetcher().property(), raise.raiseTo(), () -> {});
      events.add(new FetcherChanged(fetcher()));
      events.add(new Noticed(Objects.requireNonNull(raise.raised())));
    }
    if (!status.moves.isEmpty()) {
      status.moves.forEach((partition, move) -> moves.put(partition.number(), move));
      events.add(new Moved(status.moves, Collections.emptyMap()));
    }
    return events;
  }

  private Map<String, Integer> sizeFor(int count) {
    return spec.readerType.subscribes()
        ? Collections.singletonMap(topic.topic, count)
        : Collections.emptyMap();
  }

  private Map<Integer, Long> offsetsOf(Reading reading, long offset) {
    Map<Integer, Long> offsets = new TreeMap<>();
    topic.partitions.stream()
        .filter(partition -> partition.reading == reading)
        .forEach(partition -> offsets.put(partition.partition, offset));
    return offsets;
  }
}
