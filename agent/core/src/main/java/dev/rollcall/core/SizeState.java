package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.rules.SizeRules;
import dev.rollcall.core.rules.SizeVerdict;
import dev.rollcall.core.rules.StreamFindings;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a reader's fetch size with its topics' limits, and looks for a record that blocks it.
 */
final class SizeState {
  final Map<String, TopicLimits> limits = new TreeMap<>();

  private final ReaderState reader;
  private final Map<Partition, Long> suspects = new HashMap<>();
  private final Map<String, LargeRecord> blocking = new TreeMap<>();
  private Map<Partition, Long> lastOffsets = Collections.emptyMap();
  Fetcher fetcher;

  /** The size that the job itself has set, whatever was raised since. */
  final long ownFetchSize;

  private @Nullable SizeVerdict verdict;
  private boolean ranBefore;
  private boolean jobFailed;

  /** The steps of the checks whose search for large records is still out. */
  private final Deque<Long> searches = new ArrayDeque<>();

  SizeState(ReaderState reader, Fetcher fetcher) {
    this.reader = reader;
    this.fetcher = fetcher;
    this.ownFetchSize = fetcher.fetchSize();
  }

  /** The reader is about to start at other offsets, so they are looked at as its first were. */
  void startsAnew() {
    ranBefore = false;
  }

  /** Notes offsets that the job failed to read on from. */
  void suspect(Map<Partition, Long> from) {
    if (limits.values().stream().anyMatch(known -> SizeRules.canBlock(fetcher, known))) {
      suspects.putAll(from);
    }
  }

  /** Notes records that the client itself refused. */
  void know(Map<Partition, Long> offsets) {
    offsets.forEach(
        (partition, offset) ->
            blocking.putIfAbsent(partition + "@" + offset, new LargeRecord(partition, offset, 0)));
  }

  void fetcherChanged(Fetcher changed, Finding outcome) {
    fetcher = changed;
    if (outcome.code() == Code.FETCH_RAISED) {
      reader.findings.announce(outcome);
      blocking.values().removeIf(record -> record.sizeNeeded() <= changed.fetchSize());
    } else {
      reader.hindered(outcome);
    }
    judge();
  }

  /** Asks about offsets that the job starts at, has failed at, or has not moved from. */
  void limitsAnswered(LookupRequest request, @Nullable Map<String, TopicLimits> answer) {
    Map<Partition, Long> from = Collections.emptyMap();
    boolean scans = false;
    if (answer != null) {
      limits.putAll(answer);
      Map<Partition, Long> offsets = blockableOffsets();
      Map<Partition, Long> stalled = new HashMap<>(offsets);
      stalled
          .entrySet()
          .removeIf(at -> ranBefore && !at.getValue().equals(lastOffsets.get(at.getKey())));
      blocking.values().removeIf(r -> offsets.getOrDefault(r.partition(), -1L) > r.offset());
      jobFailed = !suspects.isEmpty();
      from = jobFailed ? new HashMap<>(suspects) : stalled;
      scans =
          jobFailed
              || (raises()
                  && !ranBefore
                  && limits.values().stream().anyMatch(known -> known.limit() == 0));
      suspects.clear();
      lastOffsets = offsets;
      ranBefore = true;
    }
    searches.add(request.step);
    if (from.isEmpty() && searches.size() == 1) {
      found(Collections.emptyList(), null);
    } else {
      reader.core.effects.findLargeRecords(reader.spec, from, fetcher.fetchSize(), scans);
    }
  }

  void found(List<LargeRecord> records, @Nullable String failure) {
    for (LargeRecord record : records) {
      blocking.put(record.partition() + "@" + record.offset(), record);
      TopicState topic = reader.topics.get(record.partition().topic());
      if (topic != null) {
        topic.progress.needsFetchSize(record.sizeNeeded());
      }
    }
    reader.findings.set("record", failure == null ? null : StreamFindings.noSearch(failure));
    reader.checkEnded(searches.remove());
    judge();
  }

  void judge() {
    Map<String, TopicLimits> judged = new TreeMap<>();
    Map<String, Integer> partitionsRead = new TreeMap<>();
    long remembered = 0;
    for (TopicState topic : reader.checked()) {
      TopicLimits known = limits.get(topic.name);
      if (known != null && topic.snapshot != null) {
        judged.put(topic.name, known);
        partitionsRead.put(
            topic.name, topic.held.isEmpty() ? topic.snapshot.count() : topic.held.size());
        remembered = Math.max(remembered, topic.progress.recordSize());
      }
    }
    limits.keySet().retainAll(reader.topics.keySet());
    List<LargeRecord> records = new ArrayList<>(blocking.values());
    // One that the raise clears away before it has done any harm is no ERROR.
    records.removeIf(record -> raises() && !jobFailed && record.sizeNeeded() > 0);
    if (searches.isEmpty() && !reader.spec.offline) {
      verdict =
          SizeRules.judge(
              fetcher, judged, partitionsRead, records, remembered, reader.core.settings);
      List<Finding> findings = new ArrayList<>(verdict.findings());
      // The ranges of several calls are not read at once.
      findings.removeIf(
          each -> each.code() == Code.PARALLELISM && reader.spec.readerType.readsRanges());
      reader.findings.set("size", judged.isEmpty() ? Collections.emptyList() : findings);
    }
  }

  void offer(ReaderStatus status) {
    status.raise =
        verdict != null && verdict.raiseTo() > fetcher.fetchSize() && raises() ? verdict : null;
    long largest = limits.values().stream().mapToLong(TopicLimits::limit).max().orElse(0);
    boolean known = largest > 0 && reader.core.settings.checksFetch();
    status.gauges.put(Gauges.Gauge.FETCH_SIZE, fetcher.fetchSize());
    status.gauges.put(Gauges.Gauge.FETCH_LIMIT, known ? largest : Gauges.UNKNOWN);
  }

  private boolean raises() {
    Settings settings = reader.core.settings;
    return settings.repairs() && settings.asksToRaiseFetch() && fetcher.canRaise();
  }

  /** Where the reader stands, or is about to, with a backlog that could stop it. */
  private Map<Partition, Long> blockableOffsets() {
    Map<Partition, Long> offsets = new HashMap<>();
    for (TopicState topic : reader.checked()) {
      TopicLimits limit = limits.get(topic.name);
      TopicInfo known = topic.snapshot;
      if (known == null
          || limit == null
          || !reader.core.settings.checksFetch()
          || reader.spec.offline
          || !SizeRules.canBlock(fetcher, limit)) {
        continue;
      }
      Map<Integer, Long> at = topic.positions();
      if (topic.readerType().hidesAssignment()) {
        at.putAll(known.commits);
      }
      known.bounds.forEach(
          (number, log) -> {
            boolean fromStart =
                topic.readerType().hidesAssignment()
                    ? !reader.spec.resetSkips
                    : topic.missing.unread.contains(number) && raises();
            AssignmentChange move =
                reader.decision.status.moves.get(new Partition(topic.name, number));
            long offset =
                move != null
                    ? move.start.offset()
                    : at.getOrDefault(number, fromStart ? log.start() : -1);
            if (offset >= log.start() && offset < log.end()) {
              offsets.put(new Partition(topic.name, number), offset);
            }
          });
    }
    return offsets;
  }
}
