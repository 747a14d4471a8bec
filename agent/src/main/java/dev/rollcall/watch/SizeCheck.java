package dev.rollcall.watch;

import dev.rollcall.findings.Board;
import dev.rollcall.findings.Code;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Gauges;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.rules.Fetcher;
import dev.rollcall.rules.SizeRules;
import dev.rollcall.rules.SizeVerdict;
import dev.rollcall.rules.Style;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compares a reader's fetch size with its topics' limits, and looks for a record that blocks it.
 */
final class SizeCheck {
  private static final int SHARE_OF_TIMEOUT_TO_SCAN = 3;

  private final Board board;
  private final Gauges gauges;
  private final Map<Partition, Long> suspects = new ConcurrentHashMap<>();
  private final Map<String, LargeRecord> blocking = new ConcurrentHashMap<>();
  private Map<Partition, Long> lastOffsets = Collections.emptyMap();
  private long lastFetchSize;
  private boolean ranBefore;
  private volatile boolean canBlock;

  SizeCheck(Board board, Gauges gauges) {
    this.board = board;
    this.gauges = gauges;
  }

  /** Notes offsets that the job failed to read on from. Returns whether size may be the cause. */
  boolean suspect(Map<Partition, Long> from) {
    if (canBlock) {
      suspects.putAll(from);
    }
    return canBlock;
  }

  /** Notes records that the client itself refused. Returns whether that is news. */
  boolean know(Map<Partition, Long> offsets) {
    boolean news = false;
    for (Map.Entry<Partition, Long> at : offsets.entrySet()) {
      LargeRecord record = new LargeRecord(at.getKey(), at.getValue(), 0);
      news |= blocking.putIfAbsent(nameOf(record), record) == null;
    }
    return news;
  }

  private static String nameOf(LargeRecord record) {
    return record.partition() + "@" + record.offset();
  }

  /** Judges, and returns the verdict so that a raise can be applied. */
  SizeVerdict run(Look look, Fetcher fetcher, Map<TopicWatch, TopicView> views) throws IOException {
    Settings settings = look.settings;
    Map<String, TopicLimits> limits = new TreeMap<>();
    Map<String, Integer> partitionsRead = new TreeMap<>();
    Map<Partition, Long> offsets = new HashMap<>();
    boolean limitUnknown = false;
    for (TopicView view : views.values()) {
      partitionsRead.put(view.topic, partitionsRead(view));
      TopicLimits known = settings.checksFetch() ? look.limits().get(view.topic) : null;
      if (known != null) {
        limits.put(view.topic, known);
      }
      if (known != null && SizeRules.canBlock(fetcher, known)) {
        limitUnknown |= known.limit() == 0;
        offsets.putAll(Partitions.of(view.topic, offsetsWithBacklog(view)));
      }
    }
    canBlock = limits.values().stream().anyMatch(known -> SizeRules.canBlock(fetcher, known));
    boolean raises = settings.repairs() && settings.asksToRaiseFetch() && fetcher.canRaise();
    boolean jobFailed = !suspects.isEmpty();
    findBlockers(look, fetcher.fetchSize(), offsets, raises && limitUnknown && !ranBefore);

    long remembered = 0;
    for (TopicWatch topic : views.keySet()) {
      remember(topic);
      remembered = Math.max(remembered, topic.progress.recordSize());
    }
    List<LargeRecord> records = new ArrayList<>(blocking.values());
    // One that the raise clears away before it has done any harm is no ERROR.
    records.removeIf(record -> raises && !jobFailed && record.sizeNeeded() > 0);
    SizeVerdict verdict =
        SizeRules.judge(fetcher, limits, partitionsRead, records, remembered, settings);
    board.settle("size", verdict.findings());
    gauges.set(Gauges.Gauge.FETCH_SIZE, fetcher.fetchSize());
    long largest = limits.values().stream().mapToLong(TopicLimits::limit).max().orElse(0);
    gauges.set(Gauges.Gauge.FETCH_LIMIT, largest > 0 ? largest : Gauges.UNKNOWN);
    return verdict;
  }

  private static int partitionsRead(TopicView view) {
    Set<Integer> read = view.holding.held();
    read.addAll(view.offsets.keySet());
    return view.traits.style.subscribes() && read.isEmpty() ? view.layout.count() : read.size();
  }

  private static Map<Integer, Long> offsetsWithBacklog(TopicView view) throws IOException {
    Map<Integer, Long> offsets = new HashMap<>(view.offsets);
    if (view.traits.style == Style.RECEIVER) {
      // Its consumer is out of reach, so its commits are all that shows where it stands.
      offsets.putAll(view.commits());
      if (!view.traits.resetSkips) {
        view.bounds.forEach((partition, log) -> offsets.putIfAbsent(partition, log.start()));
      }
    }
    offsets.entrySet().removeIf(at -> !isInLog(view.bounds.get(at.getKey()), at.getValue()));
    return offsets;
  }

  private static boolean isInLog(@Nullable Bounds log, long offset) {
    return log != null && offset >= log.start() && offset < log.end();
  }

  /** Asks about offsets that the job starts at, has failed at, or has not moved from. */
  private void findBlockers(
      Look look, long fetchSize, Map<Partition, Long> offsets, boolean scans) {
    if (ranBefore && fetchSize != lastFetchSize) {
      blocking.values().removeIf(record -> record.sizeNeeded() <= fetchSize);
    }
    Map<Partition, Long> failedAt = new HashMap<>(suspects);
    suspects.keySet().removeAll(failedAt.keySet());
    Map<Partition, Long> stalled = new HashMap<>(offsets);
    stalled
        .entrySet()
        .removeIf(at -> ranBefore && !at.getValue().equals(lastOffsets.get(at.getKey())));
    blocking.values().removeIf(r -> offsets.getOrDefault(r.partition(), -1L) > r.offset());
    lastFetchSize = fetchSize;
    lastOffsets = offsets;
    ranBefore = true;
    Map<Partition, Long> from = failedAt.isEmpty() ? stalled : failedAt;
    long scanMillis = look.settings.timeoutMillis() / SHARE_OF_TIMEOUT_TO_SCAN;
    Finding failure = null;
    try {
      if (!from.isEmpty()) {
        look.cluster
            .largeRecords(from, fetchSize, scans || !failedAt.isEmpty() ? scanMillis : 0)
            .forEach(record -> blocking.put(nameOf(record), record));
      }
    } catch (IOException unanswered) {
      String message = "Rollcall could not look for a blocking record: " + unanswered.getMessage();
      failure =
          Finding.of(Code.CHECK_FAILED, null, message + ".").subject("record").gist("").build();
    }
    board.settle("record", failure);
  }

  private void remember(TopicWatch topic) {
    for (LargeRecord record : blocking.values()) {
      if (record.partition().topic().equals(topic.topic)) {
        topic.progress.needsFetchSize(record.sizeNeeded());
        topic.page.save();
      }
    }
  }
}
