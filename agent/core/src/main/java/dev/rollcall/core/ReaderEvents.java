package dev.rollcall.core;

import dev.rollcall.core.ReaderEvent.AddedAtJobsOffset;
import dev.rollcall.core.ReaderEvent.Assigned;
import dev.rollcall.core.ReaderEvent.BatchFailed;
import dev.rollcall.core.ReaderEvent.BatchSubmitted;
import dev.rollcall.core.ReaderEvent.BatchSucceeded;
import dev.rollcall.core.ReaderEvent.BeganReading;
import dev.rollcall.core.ReaderEvent.CheckAgain;
import dev.rollcall.core.ReaderEvent.Closed;
import dev.rollcall.core.ReaderEvent.Commits;
import dev.rollcall.core.ReaderEvent.Consumed;
import dev.rollcall.core.ReaderEvent.DetoursEnded;
import dev.rollcall.core.ReaderEvent.DetoursPlanned;
import dev.rollcall.core.ReaderEvent.DetoursWritten;
import dev.rollcall.core.ReaderEvent.FetchedAlone;
import dev.rollcall.core.ReaderEvent.FetcherChanged;
import dev.rollcall.core.ReaderEvent.FirstRecords;
import dev.rollcall.core.ReaderEvent.FoundByTime;
import dev.rollcall.core.ReaderEvent.Hindered;
import dev.rollcall.core.ReaderEvent.Inherited;
import dev.rollcall.core.ReaderEvent.JumpedOnDetour;
import dev.rollcall.core.ReaderEvent.JvmEnding;
import dev.rollcall.core.ReaderEvent.LargeRecordsFound;
import dev.rollcall.core.ReaderEvent.LedgerLoaded;
import dev.rollcall.core.ReaderEvent.LedgerWritten;
import dev.rollcall.core.ReaderEvent.LogsSampled;
import dev.rollcall.core.ReaderEvent.MoveFailed;
import dev.rollcall.core.ReaderEvent.Moved;
import dev.rollcall.core.ReaderEvent.Noticed;
import dev.rollcall.core.ReaderEvent.Opened;
import dev.rollcall.core.ReaderEvent.PassesExpired;
import dev.rollcall.core.ReaderEvent.Paused;
import dev.rollcall.core.ReaderEvent.PollFailed;
import dev.rollcall.core.ReaderEvent.Positioned;
import dev.rollcall.core.ReaderEvent.RangesComplete;
import dev.rollcall.core.ReaderEvent.RangesGiven;
import dev.rollcall.core.ReaderEvent.RangesTaken;
import dev.rollcall.core.ReaderEvent.Refused;
import dev.rollcall.core.ReaderEvent.RefusedEarlier;
import dev.rollcall.core.ReaderEvent.Reopened;
import dev.rollcall.core.ReaderEvent.Replayed;
import dev.rollcall.core.ReaderEvent.Resumed;
import dev.rollcall.core.ReaderEvent.Revoked;
import dev.rollcall.core.ReaderEvent.Rewound;
import dev.rollcall.core.ReaderEvent.Sought;
import dev.rollcall.core.ReaderEvent.StartsByReset;
import dev.rollcall.core.ReaderEvent.StoredWhileOpening;
import dev.rollcall.core.ReaderEvent.Subscribed;
import dev.rollcall.core.ReaderEvent.TakenOver;
import dev.rollcall.core.ReaderEvent.Unlisted;
import dev.rollcall.core.ReaderEvent.WaitTimedOut;
import dev.rollcall.core.ReaderEvent.WentOn;
import dev.rollcall.core.history.Positions;
import dev.rollcall.core.partitions.PartitionFindings;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** What each event does to a reader. It only notes facts, and decides nothing. */
@RequiredArgsConstructor
final class ReaderEvents {
  private static final Map<Class<?>, BiConsumer<ReaderEvents, ReaderEvent>> HANDLERS =
      new HashMap<>();

  static {
    on(BeganReading.class, (to, event) -> to.beganReading());
    on(CheckAgain.class, (to, event) -> to.checkAgain());
    on(WaitTimedOut.class, (to, event) -> to.waitTimedOut());
    on(WentOn.class, (to, event) -> to.wentOn());
    on(Hindered.class, (to, event) -> to.reader.outbox.doubt(event.finding()));
    on(JvmEnding.class, (to, event) -> to.allPositions(Positions::jvmEnding));
    on(Commits.class, (to, event) -> to.allPositions(Positions::commits));
    on(StartsByReset.class, (to, event) -> to.allPositions(Positions::startsByReset));
    on(Closed.class, (to, event) -> to.closed());

    on(Subscribed.class, (to, event) -> event.topics().forEach(to.reader::topic));
    on(Assigned.class, ReaderEvents::assigned);
    on(
        Inherited.class,
        (to, event) -> to.holdingsChange(event.partitions(), TopicEvents::inherited));
    on(Unlisted.class, (to, event) -> to.holdingsChange(event.partitions(), TopicEvents::unlisted));
    on(Resumed.class, ReaderEvents::resumed);
    on(Revoked.class, ReaderEvents::revoked);
    on(TakenOver.class, ReaderEvents::takenOver);
    on(Rewound.class, (to, event) -> to.all(TopicEvents::rewound));
    on(
        Refused.class,
        (to, event) ->
            to.holdingsChange(
                event.partitions(), (topic, numbers) -> topic.refused(numbers, event.why())));
    on(
        RefusedEarlier.class,
        (to, event) -> to.reader.topic(event.topic()).missing.recall(event.why()));
    on(Paused.class, (to, event) -> to.all(event.forLong(), TopicEvents::paused));

    on(Opened.class, (to, event) -> to.opened(event.choices()));
    on(Reopened.class, (to, event) -> to.holdingsChange(event.partitions(), TopicEvents::reopened));
    on(
        Sought.class,
        (to, event) -> to.topic(event.partition().topic()).sought(event.partition().number()));
    on(StoredWhileOpening.class, (to, event) -> to.all(TopicEvents::storedWhileOpening));
    on(RangesGiven.class, ReaderEvents::rangesGiven);
    on(RangesTaken.class, (to, event) -> to.rangesTaken());
    on(RangesComplete.class, (to, event) -> to.reader.context.namedAllRanges = true);

    on(
        FirstRecords.class,
        (to, event) -> to.eachHeld(event.offsets(), (held, offset) -> held.firstRecord = offset));
    on(
        Positioned.class,
        (to, event) -> to.eachHeld(event.positions(), (held, offset) -> held.position = offset));
    on(Consumed.class, (to, event) -> to.each(event.ranges(), TopicEvents::consumed));
    on(PollFailed.class, ReaderEvents::pollFailed);
    on(BatchSubmitted.class, (to, event) -> to.each(event.ranges(), TopicEvents::batchSubmitted));
    on(BatchSucceeded.class, ReaderEvents::batchSucceeded);
    on(BatchFailed.class, ReaderEvents::batchFailed);
    on(PassesExpired.class, (to, event) -> to.each(event.gone(), TopicEvents::passesExpired));

    on(DetoursPlanned.class, (to, event) -> to.each(event.detours(), TopicEvents::detoursPlanned));
    on(Replayed.class, (to, event) -> to.each(event.ranges(), TopicEvents::replayed));
    on(JumpedOnDetour.class, (to, event) -> to.each(event.jumps(), TopicEvents::jumpedOnDetour));
    on(DetoursEnded.class, ReaderEvents::detoursEnded);
    on(
        DetoursWritten.class,
        (to, event) -> to.ifKnown(event.topic(), topic -> topic.detoursWritten(event.detours())));
    on(Moved.class, ReaderEvents::moved);
    on(MoveFailed.class, (to, event) -> to.reader.check.moveFailed(event.cause()));
    on(AddedAtJobsOffset.class, ReaderEvents::addedAtJobsOffset);
    on(FetcherChanged.class, ReaderEvents::fetcherChanged);
    on(FetchedAlone.class, ReaderEvents::fetchedAlone);
    on(Noticed.class, (to, event) -> to.reader.outbox.notice(event.finding()));

    on(
        LargeRecordsFound.class,
        (to, event) -> to.largeRecordsFound(event.records(), event.failure()));
    on(
        LogsSampled.class,
        (to, event) -> to.ifKnown(event.topic(), topic -> topic.logsSampled(event.samples())));
    on(
        FoundByTime.class,
        (to, event) ->
            to.ifKnown(
                event.search().topic(),
                topic -> topic.foundByTime(event.search(), event.offsets())));
    on(
        LedgerLoaded.class,
        (to, event) -> to.ifKnown(event.topic(), topic -> topic.ledgerLoaded(event.response())));
    on(
        LedgerWritten.class,
        (to, event) -> to.ifKnown(event.topic(), topic -> topic.ledgerWritten(event.failure())));
  }

  private final ReaderState reader;

  private static <E extends ReaderEvent> void on(
      Class<E> type, BiConsumer<ReaderEvents, E> handler) {
    HANDLERS.put(type, (to, event) -> handler.accept(to, type.cast(event)));
  }

  static boolean handles(Class<?> type) {
    return HANDLERS.containsKey(type);
  }

  void takeIn(ReaderEvent event) {
    Objects.requireNonNull(HANDLERS.get(event.getClass())).accept(this, event);
  }

  void answered(LookupResponse response) {
    ReaderContext context = reader.context;
    Pattern pattern = context.spec().pattern();
    // A broker that has just started lists no topic at all.
    if (!response.listing.isEmpty()) {
      sawTopics(response.listing);
    }
    if (pattern != null) {
      response.listing.stream()
          .filter(name -> LookupRequest.matches(pattern, name))
          .forEach(reader::topic);
    }
    for (TopicState topic : reader.checked()) {
      if (response.request.topics.contains(topic.name())
          || response.topics.containsKey(topic.name())) {
        new TopicEvents(topic).answered(response);
      }
    }
    context.answeredStep = response.request.step;
    context.clusterFailed = response.failure != null;
    reader.check.answered(reader.topics.keySet(), response.failure);
    if (!context.clusterFailed
        && reader.checked().stream().noneMatch(topic -> topic.held.isAbsent())) {
      reader.check.answeredWhole(context.now());
    }
  }

  void limitsAnswered(long step, @Nullable Map<String, TopicLimits> limits) {
    Map<Partition, Long> blockable = limits == null ? null : new HashMap<>();
    if (limits != null && blockable != null) {
      for (TopicState topic : reader.checked()) {
        topic.held.limits = limits.getOrDefault(topic.name(), topic.held.limits);
        blockable.putAll(
            reader.sizes.blockableOffsets(
                topic.held, topic.missing.unread(), reader.decision.moves));
      }
    }
    Optional<Request> search =
        reader.sizes.search(reader.context, reader.checkedViews(), step, blockable);
    if (search.isPresent()) {
      reader.outbox.request(search.get());
    } else {
      largeRecordsFound(Collections.emptyList(), null);
    }
  }

  void boundsAnswered(Map<Partition, Bounds> bounds) {
    each(bounds, TopicEvents::boundsRefreshed);
  }

  private void beganReading() {
    reader.context.beganStep = reader.context.step();
    reader.holdingsChanged();
    checkAgain();
  }

  private void checkAgain() {
    reader.check.await(reader.context.step());
  }

  private void waitTimedOut() {
    if (reader.decision.waiting && !reader.context.clusterFailed) {
      reader.check.timedOut(reader.topics.keySet(), reader.context.settings());
    }
  }

  private void wentOn() {
    reader.context.hasGoneOn = true;
    all(topic -> topic.wentOn(reader.check.lacksAnAnswer()));
  }

  private void closed() {
    reader.topics.values().forEach(reader::leave);
    all(TopicEvents::closed);
  }

  private void assigned(Assigned event) {
    Map<String, Integer> sizes = event.topicSizes();
    if (!reader.context.everAssigned && !sizes.isEmpty()) {
      sawTopics(sizes.keySet());
      sizes.forEach((name, count) -> topic(name).sawCount(count));
    }
    reader.context.everAssigned = true;
    Map<String, Set<Integer>> gained = Partitions.numbersByTopic(event.gained());
    gained.keySet().forEach(reader::topic);
    reader.holdingsChanged();
    reader
        .topics
        .keySet()
        .forEach(
            name ->
                topic(name)
                    .assigned(
                        gained.getOrDefault(name, Collections.emptySet()),
                        sizes.getOrDefault(name, 0)));
  }

  private void resumed(Resumed event) {
    reader.holdingsChanged();
    each(event.offsets(), TopicEvents::resumed);
  }

  private void revoked(Revoked event) {
    holdingsChange(event.partitions(), TopicEvents::revoked);
    for (TopicState topic : new ArrayList<>(reader.topics.values())) {
      if (!topic.held.type().subscribes() && topic.held.heldOrWithheld().isEmpty()) {
        reader.formerTopics.put(topic.name(), Snapshots.of(reader, topic));
        topic.withdraw();
        reader.leave(topic);
        reader.topics.remove(topic.name());
      }
    }
  }

  private void takenOver(TakenOver event) {
    event
        .partitions()
        .forEach(
            each ->
                topic(each.topic())
                    .takenOver(each.number(), event.positions().getOrDefault(each, 0L)));
  }

  private void opened(Map<Partition, Long> choices) {
    reader.holdingsChanged();
    all(choices, TopicEvents::opened);
  }

  private void rangesGiven(RangesGiven event) {
    Map<Partition, Long> starts = startsOf(event.ranges());
    assigned(new Assigned(starts.keySet(), Collections.emptyMap()));
    opened(starts);
    each(
        event.ranges(),
        (topic, ranges) -> {
          if (topic.rangesGiven(ranges)) {
            reader.sizes.startsAnew();
            checkAgain();
          }
        });
    reader.context.waitsWithRanges = true;
  }

  private void rangesTaken() {
    reader.context.waitsWithRanges = false;
    all(TopicEvents::rangesTaken);
  }

  private void pollFailed(PollFailed event) {
    reader.sizes.refused(event.tooLarge());
    reader.sizes.suspect(reader.checkedViews(), event.tooLarge());
    checkAgain();
  }

  private void batchSucceeded(BatchSucceeded event) {
    reader.context.hadGoodBatch = true;
    reader.context.lastBatchFailed = false;
    each(event.ranges(), (topic, ranges) -> topic.batchSucceeded(ranges, event.resumable()));
    Partitions.numbersByTopic(event.atTheirEnd())
        .forEach((name, numbers) -> ifKnown(name, topic -> topic.reachedEnd(numbers)));
  }

  private void batchFailed(BatchFailed event) {
    reader.context.lastBatchFailed = true;
    each(event.ranges(), TopicEvents::batchFailed);
    if (event.firstTime()) {
      reader.sizes.suspect(reader.checkedViews(), startsOf(event.ranges()));
      checkAgain();
    }
  }

  private void detoursEnded(DetoursEnded event) {
    Partitions.numbersByTopic(event.partitions())
        .forEach(
            (name, numbers) -> ifKnown(name, topic -> topic.detoursEnded(numbers, event.how())));
  }

  private void moved(Moved event) {
    Map<String, Map<Integer, Long>> left = Partitions.byTopic(event.left());
    Partitions.byTopic(event.moves())
        .forEach(
            (name, moves) ->
                Optional.ofNullable(reader.topics.get(name))
                    .ifPresent(
                        topic ->
                            new AppliedMoves(topic)
                                .note(moves, left.getOrDefault(name, Collections.emptyMap()))));
    if (!AssignmentChange.of(AssignmentChange.Kind.WITHHOLD, event.moves()).isEmpty()) {
      // The next batch or poll waits for the rest of the share.
      checkAgain();
    }
    reader.check.moved();
    reader.holdingsChanged();
    reader.judgeSizes();
  }

  private void addedAtJobsOffset(AddedAtJobsOffset event) {
    Partition partition = event.partition();
    reader.topic(partition.topic()).held.add(partition.number());
    reader.outbox.notice(PartitionFindings.addedForSeek(partition));
    reader.holdingsChanged();
  }

  private void fetchedAlone(FetchedAlone event) {
    reader.sizes.fetchedAlone(event.record(), event.wasRefused()).ifPresent(reader.outbox::notice);
    reader.judgeSizes();
  }

  private void fetcherChanged(FetcherChanged event) {
    reader.sizes.fetcherChanged(event.fetcher());
    reader.judgeSizes();
  }

  private void largeRecordsFound(List<LargeRecord> records, @Nullable String failure) {
    records.forEach(
        record ->
            ifKnown(
                record.partition().topic(), topic -> topic.needsFetchSize(record.sizeNeeded())));
    reader.check.ended(reader.sizes.found(records, failure));
    reader.judgeSizes();
  }

  private void sawTopics(Set<String> names) {
    if (reader.context.topicsAtStart == null) {
      Set<String> seen = new HashSet<>(names);
      reader.topics.values().stream()
          .filter(topic -> topic.held.known() != null)
          .forEach(topic -> seen.add(topic.name()));
      reader.context.topicsAtStart = seen;
    }
  }

  private static Map<Partition, Long> startsOf(Map<Partition, OffsetRange> ranges) {
    Map<Partition, Long> starts = new HashMap<>();
    ranges.forEach((partition, range) -> starts.put(partition, range.from()));
    return starts;
  }

  private TopicEvents topic(String name) {
    return new TopicEvents(reader.topic(name));
  }

  private void ifKnown(String name, Consumer<TopicEvents> note) {
    if (reader.topics.containsKey(name)) {
      note.accept(topic(name));
    }
  }

  private void all(Consumer<TopicEvents> note) {
    reader.topics.keySet().forEach(name -> note.accept(topic(name)));
  }

  private void allPositions(Consumer<Positions> note) {
    reader.topics.values().forEach(topic -> note.accept(topic.history.positions()));
  }

  /** Every topic hears of it, also one that has no value. */
  private <V> void all(Map<Partition, V> values, BiConsumer<TopicEvents, Map<Integer, V>> note) {
    Map<String, Map<Integer, V>> byTopic = Partitions.byTopic(values);
    reader
        .topics
        .keySet()
        .forEach(
            name -> note.accept(topic(name), byTopic.getOrDefault(name, Collections.emptyMap())));
  }

  private <V> void each(Map<Partition, V> values, BiConsumer<TopicEvents, Map<Integer, V>> note) {
    Partitions.byTopic(values)
        .forEach((name, some) -> ifKnown(name, topic -> note.accept(topic, some)));
  }

  private void eachHeld(Map<Partition, Long> offsets, BiConsumer<HeldPartition, Long> note) {
    offsets.forEach(
        (partition, offset) -> {
          TopicState topic = reader.topics.get(partition.topic());
          HeldPartition held = topic == null ? null : topic.held.held().get(partition.number());
          if (held != null) {
            note.accept(held, offset);
          }
        });
  }

  private void holdingsChange(
      Collection<Partition> partitions, BiConsumer<TopicEvents, Set<Integer>> note) {
    Partitions.numbersByTopic(partitions)
        .forEach((name, numbers) -> note.accept(topic(name), numbers));
    reader.holdingsChanged();
  }
}
