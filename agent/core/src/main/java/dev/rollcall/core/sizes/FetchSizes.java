package dev.rollcall.core.sizes;

import dev.rollcall.core.reader.StreamFindings;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.core.step.ReaderView;
import dev.rollcall.core.step.Request;
import dev.rollcall.core.step.TopicView;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/**
 * Compares a reader's fetch size with its topics' limits, and looks for a record that blocks it.
 * The topics that it is given are those that the user has not ruled out.
 */
public final class FetchSizes {
  /** After a stall, so many checks come early, since large records seldom come alone. */
  private static final int QUICK_CHECKS = 10;

  @Getter private Fetcher fetcher;

  /** The size that the job itself has set, whatever was raised since. */
  @Getter private final long ownFetchSize;

  /** As of the last judgement. They stay while a search for large records is out. */
  @Getter private final List<Finding> conditions = new ArrayList<>();

  private final Map<Partition, Long> suspects = new HashMap<>();
  private final Map<String, LargeRecord> blocking = new TreeMap<>();

  /** The steps of the checks whose search is still out. */
  private final Deque<Long> searches = new ArrayDeque<>();

  private Map<Partition, Long> lastOffsets = Collections.emptyMap();

  /** Those of them that the reader has not moved from since the check before. */
  private final Map<Partition, Long> unmoved = new TreeMap<>();

  private final Set<String> refusedByClient = new HashSet<>();

  /** The largest size with which a consumer has had to fetch a partition alone, or 0. */
  @Getter private long largestLoneFetch;

  private int quickChecksLeft;
  private @Nullable SizeVerdict verdict;
  private @Nullable String searchFailure;
  private long judgedRecordSize;
  private boolean ranBefore;
  private boolean jobFailed;

  public FetchSizes(Fetcher fetcher) {
    this.fetcher = fetcher;
    this.ownFetchSize = fetcher.fetchSize();
  }

  /** The reader is about to start at other offsets, so they are looked at as its first were. */
  public void startsAnew() {
    ranBefore = false;
  }

  /** Notes offsets that the job failed to read on from. */
  public void suspect(List<? extends TopicView> topics, Map<Partition, Long> from) {
    if (limitsOf(topics).anyMatch(limits -> SizeRules.canBlock(fetcher, limits))) {
      suspects.putAll(from);
    }
  }

  /** Notes records that the client itself refused. */
  public void refused(Map<Partition, Long> offsets) {
    offsets.forEach(
        (partition, offset) -> {
          LargeRecord record = new LargeRecord(partition, offset, 0);
          refusedByClient.add(keyOf(record));
          blocking.putIfAbsent(keyOf(record), record);
        });
  }

  /** Returns the notice of it, if a large record is known to have been the cause. */
  public Optional<Finding> fetchedAlone(LargeRecord passed, boolean wasRefused) {
    boolean wasFound = blocking.remove(keyOf(passed)) != null;
    unmoved.remove(passed.partition());
    quickChecksLeft = wasRefused ? quickChecksLeft : QUICK_CHECKS;
    if (!wasRefused && !wasFound) {
      return Optional.empty();
    }
    largestLoneFetch = Math.max(largestLoneFetch, passed.sizeNeeded());
    return Optional.of(FetchFindings.fetchedAlone(fetcher, passed, largestLoneFetch));
  }

  public boolean expectsAStall() {
    return quickChecksLeft > 0;
  }

  /** Where a consumer may be held up with no exception, each with the size to try. */
  public List<LargeRecord> stalled(ReaderView reader, List<? extends TopicView> topics) {
    List<LargeRecord> stalled = new ArrayList<>();
    if (fetcher.fetchesAlone(reader.settings()) && !(unmoved.isEmpty() && blocking.isEmpty())) {
      long limit = largestLimit(topics);
      long otherwise =
          limit == 0 ? fetcher.largestFetch() : Math.min(limit, fetcher.largestFetch());
      blocking
          .values()
          .forEach(
              record ->
                  stalled.add(
                      record.sizeNeeded() > 0
                          ? record
                          : new LargeRecord(record.partition(), record.offset(), otherwise)));
      // A record that is passed before the search has seen it could not be told of.
      if (searches.isEmpty()) {
        unmoved.forEach(
            (partition, offset) -> stalled.add(new LargeRecord(partition, offset, otherwise)));
      }
      stalled.removeIf(
          record ->
              record.sizeNeeded() <= fetcher.fetchSize()
                  || record.sizeNeeded() > fetcher.largestFetch());
    }
    return stalled;
  }

  public void fetcherChanged(Fetcher changed) {
    if (changed.fetchSize() > fetcher.fetchSize()) {
      blocking.values().removeIf(record -> record.sizeNeeded() <= changed.fetchSize());
    }
    fetcher = changed;
  }

  /**
   * Ends a check with a search at the offsets that the job starts at, has failed at, or has not
   * moved from. If there is nothing to ask, the caller goes on to {@link #found}.
   *
   * @param offsets those of {@link #blockableOffsets}, or null if the cluster has failed
   */
  public Optional<Request> search(
      ReaderView reader,
      List<? extends TopicView> topics,
      long step,
      @Nullable Map<Partition, Long> offsets) {
    Map<Partition, Long> from = new HashMap<>();
    boolean scans = false;
    if (offsets != null) {
      blocking
          .values()
          .removeIf(record -> offsets.getOrDefault(record.partition(), -1L) > record.offset());
      jobFailed = !suspects.isEmpty();
      from.putAll(jobFailed ? suspects : offsets);
      from.entrySet()
          .removeIf(
              at -> !jobFailed && ranBefore && !at.getValue().equals(lastOffsets.get(at.getKey())));
      scans =
          jobFailed
              || (raises(reader)
                  && !fetcher.isRaisedOnDemand()
                  && !ranBefore
                  && limitsOf(topics).anyMatch(limits -> limits.limit() == 0));
      unmoved.clear();
      unmoved.putAll(offsets);
      unmoved.entrySet().retainAll(lastOffsets.entrySet());
      refusedByClient.retainAll(blocking.keySet());
      quickChecksLeft = Math.max(0, quickChecksLeft - 1);
      suspects.clear();
      lastOffsets = offsets;
      ranBefore = true;
    }
    searches.add(step);
    return from.isEmpty() && searches.size() == 1
        ? Optional.empty()
        : Optional.of(
            new Request.FindLargeRecords(reader.spec(), from, fetcher.fetchSize(), scans));
  }

  /** The next check looks at the offsets as the first did. */
  public void forgetRequests() {
    ranBefore &= searches.isEmpty();
    searches.clear();
  }

  /** Returns the step of the check that this ends. */
  public long found(List<LargeRecord> records, @Nullable String failure) {
    records.forEach(record -> blocking.put(keyOf(record), record));
    searchFailure = failure;
    return searches.remove();
  }

  public void judge(ReaderView reader, List<? extends TopicView> topics) {
    judgedRecordSize = recordSizeOf(topics);
    if (!searches.isEmpty() || reader.spec().isOffline()) {
      return;
    }
    Map<String, TopicLimits> judged = new TreeMap<>();
    Map<String, Integer> partitionsRead = new TreeMap<>();
    for (TopicView topic : topics) {
      TopicLimits limits = topic.limits();
      TopicInfo known = topic.known();
      if (limits != null && known != null) {
        judged.put(topic.name(), limits);
        partitionsRead.put(
            topic.name(), topic.held().isEmpty() ? known.count() : topic.held().size());
      }
    }
    List<LargeRecord> records = new ArrayList<>(blocking.values());
    // One that the raise clears away before it has done any harm is no ERROR.
    records.removeIf(record -> raises(reader) && willBePassed(record));
    // The ranges of several calls are not read at once.
    boolean readsAllAtOnce = !reader.spec().readerType.readsRanges();
    verdict =
        SizeRules.judge(
            fetcher,
            judged,
            partitionsRead,
            readsAllAtOnce,
            records,
            judgedRecordSize,
            reader.settings());
    conditions.clear();
    if (searchFailure != null) {
      conditions.add(StreamFindings.noSearch(searchFailure));
    }
    if (!judged.isEmpty()) {
      conditions.addAll(verdict.findings());
    }
  }

  /** The raise to offer, if any. The ledger may just have told of a large record. */
  public @Nullable SizeVerdict decide(ReaderView reader, List<? extends TopicView> topics) {
    if (recordSizeOf(topics) > judgedRecordSize) {
      judge(reader, topics);
    }
    return verdict != null && verdict.raiseTo() > fetcher.fetchSize() && raises(reader)
        ? verdict
        : null;
  }

  /** The largest record that one of the topics accepts, or 0 if that is not known. */
  public static long largestLimit(List<? extends TopicView> topics) {
    return limitsOf(topics).mapToLong(TopicLimits::limit).max().orElse(0);
  }

  /** Where the reader stands in one topic, or is about to, with a backlog that could stop it. */
  public Map<Partition, Long> blockableOffsets(
      TopicView topic, Set<Integer> unread, Map<Partition, AssignmentChange> plan) {
    Map<Partition, Long> offsets = new HashMap<>();
    TopicLimits limits = topic.limits();
    TopicInfo known = topic.known();
    if (known == null
        || limits == null
        || !topic.settings().checksFetch()
        || topic.spec().isOffline()
        || !SizeRules.canBlock(fetcher, limits)) {
      return offsets;
    }
    boolean hidden = topic.type().hidesAssignment();
    Map<Integer, Long> at = topic.positions();
    if (hidden) {
      at.putAll(topic.commits());
    }
    known.bounds.forEach(
        (number, log) -> {
          boolean fromStart =
              hidden ? !topic.spec().resetSkips : unread.contains(number) && raises(topic.reader());
          AssignmentChange move = plan.get(topic.partition(number));
          long offset =
              move != null
                  ? move.start.offset()
                  : at.getOrDefault(number, fromStart ? log.start() : -1);
          if (offset >= log.start() && offset < log.end()) {
            offsets.put(topic.partition(number), offset);
          }
        });
    return offsets;
  }

  private boolean willBePassed(LargeRecord record) {
    return fetcher.isRaisedOnDemand()
        ? record.sizeNeeded() <= fetcher.largestFetch() && !refusedByClient.contains(keyOf(record))
        : !jobFailed && record.sizeNeeded() > 0;
  }

  private static String keyOf(LargeRecord record) {
    return record.partition() + "@" + record.offset();
  }

  private boolean raises(ReaderView reader) {
    return reader.settings().raisesFetch() && fetcher.canRaise();
  }

  private static long recordSizeOf(List<? extends TopicView> topics) {
    return topics.stream()
        .filter(topic -> topic.limits() != null && topic.known() != null)
        .mapToLong(topic -> topic.progress().recordSize())
        .max()
        .orElse(0);
  }

  private static Stream<TopicLimits> limitsOf(List<? extends TopicView> topics) {
    return topics.stream().map(TopicView::limits).filter(Objects::nonNull);
  }
}
