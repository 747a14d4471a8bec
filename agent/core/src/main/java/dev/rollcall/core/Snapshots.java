package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.sizes.FetchSizes;
import dev.rollcall.core.step.Reason;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Retention;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.ReaderFacts;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicFacts;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Copies a reader's state for the findings file, with all that a dry run needs to rebuild it. */
final class Snapshots {
  private Snapshots() {}

  static StreamSnapshot of(ReaderState reader) {
    StreamSnapshot snapshot = new StreamSnapshot();
    ReaderSpec spec = reader.context.spec();
    snapshot.cluster = spec.cluster;
    snapshot.subscribes = spec.readerType.subscribes();
    snapshot.facts.style = spec.readerType.name();
    snapshot.facts.caller = spec.caller().stored();
    snapshot.facts.gaps = Optional.ofNullable(spec.gaps()).map(GapSupport::name).orElse(null);
    snapshot.facts.reset = spec.resetFails ? "none" : spec.resetSkips ? "latest" : "earliest";
    snapshot.facts.lacksLastingLedger = spec.lacksLastingLedger(reader.context.settings());
    addSettings(reader.context.settings(), snapshot.facts.settings);
    addFetcher(reader.sizes, snapshot.facts);
    reader.topics.values().forEach(topic -> snapshot.topics.add(of(reader, topic)));
    snapshot.formerTopics.addAll(reader.formerTopics.values());
    return snapshot;
  }

  static TopicSnapshot of(ReaderState reader, TopicState topic) {
    HeldTopic held = topic.held;
    TopicInfo known = held.known();
    TopicSnapshot snapshot = new TopicSnapshot();
    snapshot.topic = held.name();
    snapshot.excluded = held.settings().excludes(held.name());
    snapshot.share = Objects.toString(held.share(), null);
    snapshot.count = known == null ? 0 : known.count();
    snapshot.partitions = partitionsOf(topic);
    snapshot.withheld.addAll(held.withheld().keySet());
    snapshot.facts = factsOf(topic);
    snapshot.account = topic.history.snapshot(held);
    snapshot.account.since = held.reader().joinedAt();
    snapshot.account.slot = topic.ledger.slot();
    snapshot.account.recovered = held.spec().isRecovered() && !held.type().checkpointsAdded();
    snapshot.account.needs = AgentNeeds.of(reader, topic);
    snapshot.lag = topic.lag.snapshot(topic.lagInput());
    return snapshot;
  }

  private static List<PartitionSnapshot> partitionsOf(TopicState topic) {
    List<PartitionSnapshot> partitions = new ArrayList<>();
    Map<Integer, Long> positions = topic.held.positions();
    Set<Integer> numbers = new TreeSet<>(topic.held.held().keySet());
    numbers.addAll(topic.missing.unread());
    numbers.addAll(topic.others.unread());
    for (int number : numbers) {
      PartitionSnapshot partition = new PartitionSnapshot();
      HeldPartition held = topic.held.held().get(number);
      partition.partition = number;
      if (held != null) {
        partition.reading =
            held.isAdded() ? PartitionSnapshot.Reading.ADDED : PartitionSnapshot.Reading.OWN;
        partition.position = positions.get(number);
      }
      Bounds log = topic.held.log(number);
      if (log != null) {
        partition.start = log.start();
        partition.end = log.end();
      }
      partitions.add(partition);
    }
    return partitions;
  }

  private static TopicFacts factsOf(TopicState topic) {
    HeldTopic held = topic.held;
    TopicFacts facts = new TopicFacts();
    facts.named = held.settings().mustReadWhole(held.name());
    facts.choosesStarts =
        !held.held().isEmpty()
            && held.held().values().stream()
                .allMatch(each -> each.isAdded() || each.choice() != null);
    facts.failedStarts = held.progress().failedBefore();
    facts.refusal = Optional.ofNullable(topic.missing.obstacle()).map(Reason::stored).orElse(null);
    facts.transactional = topic.samples.areTransactional(held.held().keySet());
    if (held.limits != null) {
      addLimits(held.limits, held.settings(), facts);
    }
    return facts;
  }

  private static void addSettings(Settings settings, Map<String, String> text) {
    text.put("mode", settings.mode().keyword());
    text.put("start", settings.startsAtLatest() ? "latest" : "earliest");
    text.put("discovery.interval", settings.discoveryMillis() + "ms");
    text.put(
        "fetch", settings.asksToRaiseFetch() ? "raise" : settings.checksFetch() ? "warn" : "off");
    if (settings.fetchLimit() > 0) {
      text.put("fetch.limit", Long.toString(settings.fetchLimit()));
    }
  }

  private static void addFetcher(FetchSizes sizes, ReaderFacts facts) {
    Fetcher fetcher = sizes.fetcher();
    facts.client = fetcher.kind().name();
    facts.oldClient = fetcher.isOld();
    facts.canRaise = fetcher.canRaise();
    facts.sizes.put(fetcher.property(), Long.toString(sizes.ownFetchSize()));
    for (String name : Arrays.asList("fetch.max.bytes", "queued.max.message.chunks")) {
      if (fetcher.number(name, -1) >= 0) {
        facts.sizes.put(name, Long.toString(fetcher.number(name, -1)));
      }
    }
    facts.raisedTo = fetcher.fetchSize() > sizes.ownFetchSize() ? fetcher.fetchSize() : 0;
    facts.receiverThreads = fetcher.receiverThreads();
    FetchingJvms workers = fetcher.workers();
    if (workers != null) {
      facts.workers = workers.kind().name();
      facts.heapBytes = workers.heapBytes();
      facts.coresPerExecutor = workers.coresPerExecutor();
    }
  }

  private static void addLimits(TopicLimits limits, Settings settings, TopicFacts facts) {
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
