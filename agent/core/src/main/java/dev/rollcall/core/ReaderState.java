package dev.rollcall.core;

import dev.rollcall.core.rules.PartitionFindings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One reader. Its public methods are the events that concern it alone: facts, never requests. */
public final class ReaderState {
  final Core core;
  final ReaderSpec spec;
  final Map<String, TopicState> topics = new TreeMap<>();
  final ActiveFindings findings = new ActiveFindings();
  public final GivenRanges ranges = new GivenRanges(this);
  final SizeState size;
  final long joinedAt;
  Decision decision;

  /** Whether it has shown that it reads, and does not just look up offsets. */
  boolean reading;

  boolean everAssigned;
  boolean hadGoodBatch;
  private boolean lastBatchFailed;

  /** The topics that existed when it started. Any other is new in all its partitions. */
  @Nullable Set<String> topicsAtStart;

  private final Verdict verdict = new Verdict(this);

  ReaderState(Core core, ReaderSpec spec, Fetcher fetcher) {
    this.core = core;
    this.spec = spec;
    this.size = new SizeState(this, fetcher);
    this.joinedAt = core.now;
    this.decision = new Decision(core.settings, core.now, 0, false);
  }

  public void subscribed(Collection<String> names) {
    names.forEach(this::topic);
  }

  public void beganReading() {
    reading = true;
    // The first of a family to read is the one that gets its added partitions.
    core.readers.remove(spec);
    core.readers.put(spec, this);
    core.holdingsChanged(this);
    checkAgain();
  }

  /** It got these partitions. The sizes are those that its own client then knew the topics by. */
  public void assigned(Collection<Partition> gained, Map<String, Integer> topicSizes) {
    if (!everAssigned && !topicSizes.isEmpty()) {
      sawTopics(topicSizes.keySet());
      topicSizes.forEach((name, count) -> topic(name).starts.sawCount(count));
    }
    everAssigned = true;
    Map<String, Set<Integer>> byTopic = Partitions.numbersByTopic(gained);
    byTopic.keySet().forEach(this::topic);
    topics.forEach(
        (name, topic) ->
            topic.assigned(
                byTopic.getOrDefault(name, Collections.emptySet()),
                topicSizes.getOrDefault(name, 0)));
    core.holdingsChanged(this);
  }

  /** The job now assigns these added partitions itself. It stood at these positions in them. */
  public void takenOver(Collection<Partition> partitions, Map<Partition, Long> positions) {
    for (Partition partition : partitions) {
      TopicState topic = topic(partition.topic());
      topic.handOvers.takenOver(
          partition.number(),
          Objects.requireNonNull(topic.held.get(partition.number())),
          positions.get(partition));
    }
  }

  /** While it takes partitions over, the job has sent its others back too. */
  public void rewound() {
    topics.values().forEach(topic -> topic.handOvers.rewound());
  }

  /** The job did not go along with these added partitions, and has them no longer. */
  public void refused(Collection<Partition> partitions, Reason why) {
    Partitions.numbersByTopic(partitions)
        .forEach((name, numbers) -> topic(name).refused(numbers, why));
    core.holdingsChanged(this);
  }

  /** All the added partitions that the job has paused while it reads on, and if for long. */
  public void paused(Map<Partition, Boolean> forLong) {
    Map<String, Map<Integer, Boolean>> byTopic = Partitions.byTopic(forLong);
    topics.forEach(
        (name, topic) -> topic.missing.paused = byTopic.getOrDefault(name, Collections.emptyMap()));
  }

  /** It goes on reading these from an earlier subscription. */
  public void inherited(Collection<Partition> partitions) {
    partitions.forEach(
        p ->
            topic(p.topic())
                .held
                .put(p.number(), new HeldPartition(HeldPartition.Phase.READING, core.step)));
  }

  public void revoked(Collection<Partition> partitions) {
    Partitions.numbersByTopic(partitions).forEach((name, numbers) -> topic(name).revoked(numbers));
    if (!spec.readerType.subscribes()) {
      topics.values().stream().filter(t -> t.narrowing.hasNone()).forEach(TopicState::withdraw);
      topics.values().removeIf(topic -> topic.narrowing.hasNone());
    }
    core.holdingsChanged(this);
  }

  /** The job has made its choices, and is about to read. */
  public void opened(Map<Partition, Long> choices) {
    Map<String, Map<Integer, Long>> byTopic = Partitions.byTopic(choices);
    topics.forEach(
        (name, topic) -> topic.starts.opened(byTopic.getOrDefault(name, Collections.emptyMap())));
    core.holdingsChanged(this);
  }

  /** The job has thrown its first poll away, and chooses its starts only now. */
  public void reopened(Collection<Partition> partitions) {
    Partitions.numbersByTopic(partitions)
        .forEach((name, numbers) -> topic(name).starts.reopened(numbers));
  }

  /** The job has moved a partition that it was already reading. */
  public void sought(Partition partition) {
    topic(partition.topic()).starts.sought(partition.number());
  }

  /** The job goes on, whatever is still undecided. */
  public void wentOn() {
    topics.values().forEach(topic -> topic.starts.wentOn());
  }

  /** The job's listener has committed, or has read a position that it may store. */
  public void storedWhileOpening() {
    topics
        .values()
        .forEach(
            topic ->
                topic
                    .held
                    .values()
                    .forEach(
                        held ->
                            held.storedWhileOpening |= held.phase == HeldPartition.Phase.OPENING));
  }

  public void waitTimedOut() {
    verdict.waitTimedOut();
  }

  public void firstRecords(Map<Partition, Long> offsets) {
    forEachHeld(offsets, (held, offset) -> held.firstRecord = offset);
  }

  /** The next offsets that it will read. */
  public void positioned(Map<Partition, Long> positions) {
    forEachHeld(positions, (held, offset) -> held.position = offset);
  }

  /** A consumer is done with these offsets. */
  public void read(Map<Partition, List<ConsumedRange>> consumedRanges) {
    forEach(consumedRanges, (topic, byNumber) -> byNumber.forEach(topic::read));
  }

  /** A batch is about to be handed to the executors. */
  public void batchSubmitted(Map<Partition, OffsetRange> ranges) {
    forEach(ranges, (topic, byNumber) -> topic.boundaries.submitted(byNumber));
  }

  /**
   * Every output of a batch has succeeded.
   *
   * @param resumable whether every output saw it, and no batch before it has failed
   * @param atTheirEnd the paced partitions that it read up to their log's end
   */
  public void batchSucceeded(
      Map<Partition, OffsetRange> ranges, boolean resumable, Set<Partition> atTheirEnd) {
    hadGoodBatch = true;
    lastBatchFailed = false;
    forEach(ranges, (topic, byNumber) -> topic.batchSucceeded(byNumber, resumable));
    Partitions.numbersByTopic(atTheirEnd)
        .forEach((name, numbers) -> ifKnown(name, topic -> topic.changes.caughtUp(numbers)));
  }

  /** A batch has failed, or could not be made. The first time, the job waits for a verdict. */
  public void batchFailed(Map<Partition, OffsetRange> ranges, boolean firstTime) {
    lastBatchFailed = true;
    Map<Partition, Long> from = new HashMap<>();
    ranges.forEach((partition, range) -> from.put(partition, range.from()));
    forEach(
        ranges,
        (topic, byNumber) -> {
          topic.progress.failed(byNumber.keySet());
          byNumber.forEach(topic.account::skipped);
        });
    if (firstTime) {
      size.suspect(from);
      checkAgain();
    }
  }

  /**
   * A poll has failed. The client may have said that the records at these offsets are too large.
   */
  public void blockedAt(Map<Partition, Long> offsets) {
    size.know(offsets);
    size.suspect(offsets);
    checkAgain();
  }

  /** The job waits for a whole new check. */
  public void checkAgain() {
    verdict.awaitCheck();
  }

  /** The job's thread has made these moves. The positions are those that it left. */
  public void moved(Map<Partition, AssignmentChange> moves, Map<Partition, Long> left) {
    Map<String, Map<Integer, Long>> positions = Partitions.byTopic(left);
    forEach(
        moves,
        (topic, some) ->
            topic.changes.applied(
                some, positions.getOrDefault(topic.name, Collections.emptyMap())));
    findings.clear(Verdict.MOVING);
    core.holdingsChanged(this);
    size.judge();
  }

  /** The job has an offset for a partition that was about to be added, and has it now. */
  public void addedAtJobsOffset(Partition partition) {
    topic(partition.topic()).hold(partition.number());
    findings.announce(PartitionFindings.addedForSeek(partition));
    core.holdingsChanged(this);
  }

  public void moveFailed(Throwable failure) {
    verdict.moveFailed(failure);
  }

  /** Its fetch size has changed, or can no longer be changed. */
  public void fetcherChanged(Fetcher fetcher, Finding outcome) {
    size.fetcherChanged(fetcher, outcome);
  }

  /** Something about the reader keeps the agent from its work for good. */
  public void hindered(Finding finding) {
    findings.set(finding.key(), finding);
  }

  public void largeRecordsFound(List<LargeRecord> records, @Nullable String failure) {
    size.found(records, failure);
  }

  public void logsSampled(String topic, Map<Partition, LogSample> samples) {
    ifKnown(
        topic,
        known ->
            known.samples.answered(
                Partitions.byTopic(samples).getOrDefault(topic, Collections.emptyMap())));
  }

  public void foundByTime(TimeSearch search, Map<Partition, Long> offsets) {
    ifKnown(search.topic, topic -> topic.byTime.answered(search, offsets));
  }

  public void ledgerAnswered(String topic, LedgerResponse answer) {
    ifKnown(topic, known -> known.ledger.answered(answer));
  }

  public void ledgerWritten(String topic, @Nullable String failure) {
    ifKnown(topic, known -> known.ledger.written(failure));
  }

  /** What was found keeps standing: a job that ends has not thereby been mended. */
  public void closed() {
    core.holdingsChanged(this);
    core.readers.remove(spec);
    topics.values().forEach(TopicState::closed);
    if (reading) {
      core.effects.publish(spec, verdict.lastWords());
    }
  }

  void addTo(LookupRequest request) {
    request.readers.add(this);
    core.misspelt.addTo(request, this);
    if (topicsAtStart == null && spec.pattern != null) {
      request.patterns.add(spec.pattern);
    }
    request.confirmsAbsence |= topicsAtStart == null;
    checked().forEach(topic -> topic.addTo(request));
  }

  void answered(LookupRequest request, LookupResponse answer) {
    Pattern pattern = spec.pattern;
    // A broker that has just started lists no topic at all.
    if (!answer.listing.isEmpty()) {
      sawTopics(answer.listing);
    }
    if (pattern != null) {
      answer.listing.stream()
          .filter(name -> LookupRequest.matches(pattern, name))
          .forEach(this::topic);
    }
    for (TopicState topic : checked()) {
      if (request.topics.contains(topic.name) || answer.layouts.containsKey(topic.name)) {
        topic.answered(request, answer);
      }
    }
    verdict.answered(request, answer.failure);
  }

  void checkEnded(long step) {
    verdict.checkEnded(step);
  }

  boolean hasFailed() {
    return lastBatchFailed;
  }

  ReaderStatus decide() {
    decision = verdict.decide();
    return decision.status;
  }

  /** The topics that the user has not ruled out. */
  List<TopicState> checked() {
    List<TopicState> checked = new ArrayList<>(topics.values());
    checked.removeIf(topic -> core.settings.excludes(topic.name));
    return checked;
  }

  <V> void forEach(Map<Partition, V> values, BiConsumer<TopicState, Map<Integer, V>> note) {
    Partitions.byTopic(values)
        .forEach((name, some) -> ifKnown(name, topic -> note.accept(topic, some)));
  }

  private void forEachHeld(Map<Partition, Long> offsets, BiConsumer<HeldPartition, Long> note) {
    offsets.forEach(
        (partition, offset) -> {
          TopicState topic = topics.get(partition.topic());
          HeldPartition held = topic == null ? null : topic.held.get(partition.number());
          if (held != null) {
            note.accept(held, offset);
          }
        });
  }

  private void sawTopics(Set<String> names) {
    if (topicsAtStart == null) {
      Set<String> seen = new HashSet<>(names);
      topics.values().stream()
          .filter(topic -> topic.snapshot != null)
          .forEach(topic -> seen.add(topic.name));
      topicsAtStart = seen;
    }
  }

  private void ifKnown(String name, Consumer<TopicState> use) {
    TopicState topic = topics.get(name);
    if (topic != null) {
      use.accept(topic);
    }
  }

  private TopicState topic(String name) {
    return topics.computeIfAbsent(name, any -> new TopicState(this, name));
  }
}
