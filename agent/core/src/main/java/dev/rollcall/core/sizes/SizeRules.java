package dev.rollcall.core.sizes;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Judges a stream's fetch size against its topics' limits, its heap and its cores. */
public final class SizeRules {
  private SizeRules() {}

  /** Whether a record above the fetch size stops this job. With 0.10.1 on both sides, it cannot. */
  public static boolean canBlock(Fetcher fetcher, TopicLimits limits) {
    return fetcher.isOld() || limits.broker().isOld();
  }

  /**
   * Judges one stream.
   *
   * @param partitionsRead how many partitions it reads of each topic
   * @param blocking records that were found not to fit
   * @param rememberedRecordSize the fetch size that a record needed in an earlier run, or 0
   */
  public static SizeVerdict judge(
      Fetcher fetcher,
      Map<String, TopicLimits> limits,
      Map<String, Integer> partitionsRead,
      boolean readsAllAtOnce,
      List<LargeRecord> blocking,
      long rememberedRecordSize,
      Settings settings) {
    long partitions = partitionsRead.values().stream().mapToLong(Integer::longValue).sum();
    List<Finding> findings = new ArrayList<>();
    long raiseTo = 0;
    Finding raised = null;
    if (settings.checksFetch()) {
      Map<String, TopicLimits> judged = new TreeMap<>(limits);
      judged.keySet().removeIf(settings::excludes);
      List<LargeRecord> large = new ArrayList<>(blocking);
      large.removeIf(record -> settings.excludes(record.partition().topic()));
      large.removeIf(record -> fits(record, fetcher.fetchSize()));
      long limit = judged.values().stream().mapToLong(TopicLimits::limit).max().orElse(0);
      long record =
          large.stream().mapToLong(LargeRecord::sizeNeeded).reduce(rememberedRecordSize, Math::max);
      // Every client reads its fetch size as an int.
      long needed = Math.min(Math.max(limit, record), Integer.MAX_VALUE);
      boolean unbounded =
          fetcher.isOld() || judged.values().stream().anyMatch(known -> known.broker().isOld());
      long response = fetcher.isOld() ? smallestResponse(judged.values()) : 0;
      FetchFindings fetch =
          new FetchFindings(
              fetcher,
              needed,
              settings,
              Capacity.whyNotForAll(fetcher, needed, partitions, unbounded, response));
      boolean mayRaise = settings.raisesFetch() && fetcher.canRaise();
      boolean onDemand = fetcher.fetchesAlone(settings);
      if (mayRaise && !onDemand && fetcher.fetchSize() < needed) {
        raiseTo = needed;
        raised = fetch.raised(record > limit);
      }
      long size = Math.max(raiseTo, fetcher.fetchSize());
      findings.addAll(fetch.largeRecords(large, raiseTo));
      judged.forEach(
          (topic, known) -> {
            (onDemand ? fetch.againstHeap(topic, known) : fetch.againstLimit(topic, known, size))
                .ifPresent(findings::add);
            findings.addAll(SizeChain.brokerLinks(topic, known));
            if (fetcher.isOld()) {
              SizeChain.oldClientLink(topic, known).ifPresent(findings::add);
            }
          });
      if (!onDemand) {
        Capacity.response(fetcher, partitions, response).ifPresent(findings::add);
      }
      Capacity.heap(fetcher, size, partitions, unbounded).ifPresent(findings::add);
      findings.addAll(fetch.ignoredSettings());
    }

    Capacity.parallelism(fetcher, readsAllAtOnce ? partitions : 0).ifPresent(findings::add);
    return new SizeVerdict(Collections.unmodifiableList(findings), raiseTo, raised);
  }

  private static long smallestResponse(Collection<TopicLimits> limits) {
    return limits.stream()
        .mapToLong(known -> known.broker().responseSize())
        .filter(size -> size > 0)
        .min()
        .orElse(0);
  }

  static boolean fits(LargeRecord record, long fetchSize) {
    return record.sizeNeeded() > 0 && record.sizeNeeded() <= fetchSize;
  }
}
