package dev.rollcall.core;

import dev.rollcall.core.rules.Caller;
import dev.rollcall.core.rules.GapSupport;
import dev.rollcall.core.rules.ReaderType;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.core.rules.SizeVerdict;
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
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stands in for one recorded reader of one topic, and for its adapter, in a {@link DryRun}. */
public final class DryRunReader {
  public final ReaderSpec spec;
  public final ReaderFacts facts;
  public final TopicSnapshot topic;

  /** What the agent has done since the topic grew, by partition. */
  public final Map<Integer, AssignmentChange> moves = new TreeMap<>();

  /** Its own partitions and the added ones. */
  public final Set<Integer> held = new TreeSet<>();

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
            .calledBy(Caller.ofStored(facts.caller));
    held.addAll(offsetsOf(Reading.OWN, 0).keySet());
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
  void start(ReaderState reader, int count) {
    String name = topic.topic;
    Map<Partition, Long> ends = Partitions.of(name, offsetsOf(Reading.OWN, DryRun.RECORDS));
    if (spec.readerType.subscribes()) {
      reader.subscribed(Collections.singleton(name));
    }
    if (!spec.readerType.hidesAssignment()) {
      reader.assigned(ends.keySet(), sizeFor(count));
      reader.opened(topic.facts.choosesStarts ? ends : Collections.emptyMap());
      reader.positioned(ends);
    }
    for (Reason obstacle : Reason.values()) {
      if (obstacle.stored().equals(topic.facts.refusal)) {
        Objects.requireNonNull(reader.topics.get(name)).missing.recorded(obstacle);
      }
    }
    reader.beganReading();
  }

  /** A reader that is out of the agent's reach has taken its settings along. */
  void started(ReaderState reader) {
    if (spec.readerType.hidesAssignment()) {
      kafka.forbidRaise();
      reader.size.fetcher = fetcher();
    }
  }

  /** Any member of a group may be the one that gets the new partitions. */
  void grown(ReaderState reader, int from, int count) {
    moves.clear();

    if (spec.readerType.subscribes()) {
      List<Partition> gained = new ArrayList<>();
      for (int number = from; number < count; number++) {
        gained.add(new Partition(topic.topic, number));
        held.add(number);
      }
      if (!spec.readerType.hidesAssignment()) {
        reader.assigned(gained, sizeFor(count));
        reader.opened(Collections.emptyMap());
      }
    }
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

  void published(ReaderStatus published) {
    status = published;
  }

  void applyPlan(ReaderState reader) {
    SizeVerdict raise = status.raise;
    if (raise != null) {
      kafka.raise(fetcher().property(), raise.raiseTo(), () -> {});
      reader.fetcherChanged(fetcher(), Objects.requireNonNull(raise.raised()));
    }
    if (!status.moves.isEmpty()) {
      status.moves.forEach((partition, move) -> moves.put(partition.number(), move));
      reader.moved(status.moves, Collections.emptyMap());
      held.clear();
      Optional.ofNullable(reader.topics.get(topic.topic))
          .ifPresent(state -> held.addAll(state.held.keySet()));
    }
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
