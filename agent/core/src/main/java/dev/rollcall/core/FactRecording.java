package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.rules.Reason;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.snapshot.ReaderFacts;
import dev.rollcall.model.snapshot.TopicFacts;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Records what it takes to run the core on a reader again. {@link DryRunReader} reads it. */
final class FactRecording {
  private FactRecording() {}

  static ReaderFacts of(ReaderState reader) {
    ReaderSpec spec = reader.spec;
    ReaderFacts facts = new ReaderFacts();
    facts.style = spec.readerType.name();
    facts.caller = spec.caller.stored();
    facts.gaps = spec.gaps == null ? null : spec.gaps.name();
    facts.reset = spec.resetFails ? "none" : spec.resetSkips ? "latest" : "earliest";
    recordSettings(reader.core.settings, facts.settings);
    recordFetcher(reader.size, facts);
    return facts;
  }

  static TopicFacts of(TopicState topic) {
    Settings settings = topic.reader.core.settings;
    TopicFacts facts = new TopicFacts();
    facts.named = settings.mustReadWhole(topic.name);
    facts.choosesStarts =
        !topic.held.isEmpty()
            && topic.held.values().stream().allMatch(held -> held.added || held.choice != null);
    facts.failedStarts = topic.progress.failedBefore();
    Reason refusal = topic.missing.obstacle();
    facts.refusal = refusal == null ? null : refusal.stored();
    facts.transactional =
        topic.held.keySet().stream().anyMatch(number -> topic.samples.of(number).transactional());
    TopicLimits limits = topic.limits();
    if (limits != null) {
      recordLimits(limits, settings, facts);
    }
    return facts;
  }

  private static void recordSettings(Settings settings, Map<String, String> text) {
    text.put("mode", settings.mode().keyword());
    text.put("start", settings.startsAtLatest() ? "latest" : "earliest");
    text.put("discovery.interval", settings.discoveryMillis() + "ms");
    text.put(
        "fetch", settings.asksToRaiseFetch() ? "raise" : settings.checksFetch() ? "warn" : "off");
    if (settings.fetchLimit() > 0) {
      text.put("fetch.limit", Long.toString(settings.fetchLimit()));
    }
  }

  private static void recordFetcher(SizeState size, ReaderFacts facts) {
    Fetcher fetcher = size.fetcher;
    facts.client = fetcher.kind().name();
    facts.oldClient = fetcher.isOld();
    facts.canRaise = fetcher.canRaise();
    facts.sizes.put(fetcher.property(), Long.toString(size.ownFetchSize));
    for (String name : Arrays.asList("fetch.max.bytes", "queued.max.message.chunks")) {
      if (fetcher.number(name, -1) >= 0) {
        facts.sizes.put(name, Long.toString(fetcher.number(name, -1)));
      }
    }
    facts.receiverThreads = fetcher.receiverThreads();
    FetchingJvms workers = fetcher.workers();
    if (workers != null) {
      facts.workers = workers.kind().name();
      facts.heapBytes = workers.heapBytes();
      facts.coresPerExecutor = workers.coresPerExecutor();
    }
  }

  private static void recordLimits(TopicLimits limits, Settings settings, TopicFacts facts) {
    Retention retention = limits.retention();
    facts.cleanup = limits.cleanup().name();
    facts.retentionMillis = orNull(retention.millis());
    facts.retentionBytes = orNull(retention.bytes());
    facts.limit = limits.limit();
    facts.limitFromCluster =
        limits.limit() > 0
            && settings.fetchLimit() == 0
            && !limits.source().equals(settings.brokerConfig());
    facts.replicated = limits.replicated();
    facts.oldBrokers = limits.broker().isOld();
    facts.requestSize = limits.broker().requestSize();
    facts.replicaFetchSize = limits.broker().replicaFetchSize();
    facts.responseSize = limits.broker().responseSize();
  }

  private static @Nullable Long orNull(OptionalLong value) {
    return value.isPresent() ? Long.valueOf(value.getAsLong()) : null;
  }
}
