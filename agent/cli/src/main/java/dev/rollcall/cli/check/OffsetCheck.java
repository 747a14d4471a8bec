package dev.rollcall.cli.check;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.cli.offsets.StoredOffsets;
import dev.rollcall.cli.offsets.StoredOffsets.Kind;
import dev.rollcall.core.history.LedgerRules;
import dev.rollcall.core.lag.LagRules;
import dev.rollcall.core.lag.LagWords;
import dev.rollcall.core.offline.StoredOffsetsCheck;
import dev.rollcall.core.step.StartOffset;
import dev.rollcall.kafka.Cluster;
import dev.rollcall.kafka.Lookup;
import dev.rollcall.model.ListedEntry;
import dev.rollcall.model.LogSample;
import dev.rollcall.model.Partition;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Partitions;
import dev.rollcall.model.TopicLayout;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.lookup.TopicInfo;
import dev.rollcall.model.snapshot.LagSnapshot;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One job's offsets for one topic, beside the cluster and the ledger, judged by the core. */
final class OffsetCheck {
  final String topic;
  final SortedMap<Partition, Long> stored;

  /** How far the agent has read the partitions that the offsets lack. */
  final SortedMap<Partition, Long> fromLedger = new TreeMap<>();

  /** Where the job stands in each partition of its share that has a leader. */
  final List<PartitionState> states = new ArrayList<>();

  final List<Finding> findings = new ArrayList<>();

  /** Null for a topic that is missing, and where only sizes are checked. */
  @Nullable LagSnapshot lag;

  /** What was seen of each partition's oldest unread record. */
  Map<Partition, LogSample> firstRecords = Collections.emptyMap();

  private final Settings settings;

  /** Both are null for a topic that is missing. */
  private final @Nullable TopicInfo info;

  private final @Nullable TopicLimits limits;

  /** Why the offsets cannot be completed without a risk, as a sentence. */
  private @Nullable String obstacle;

  OffsetCheck(
      String topic,
      @Nullable StoredOffsets job,
      @Nullable TopicInfo info,
      @Nullable TopicLimits limits,
      Settings settings) {
    this.topic = topic;
    this.settings = settings;
    this.info = info;
    this.limits = limits;
    stored =
        job == null
            ? new TreeMap<>()
            : job.offsets()
                .subMap(new Partition(topic, 0), new Partition(topic, Integer.MAX_VALUE));
    if (info == null) {
      cannotComplete(CheckFindings.noTopic(topic));
    } else if (job != null && stored.isEmpty()) {
      cannotComplete(CheckFindings.noOffsets(topic));
    }
    placeJob();
  }

  void judge(StoredOffsets job, CheckLedger ledger, CheckOptions options, Cluster cluster) {
    if (info == null || limits == null || stored.isEmpty()) {
      return;
    }
    TopicLayout layout = info.layout;
    CheckLedger.Match match = ledger.match(job, topic, layout);
    boolean fits = useLedger(job, match, info, options.namesLedger());
    Map<Partition, Long> offsets = new HashMap<>(stored);
    offsets.putAll(fromLedger);
    // The agent would withhold the others.
    offsets.keySet().removeIf(partition -> !isInShare(partition.number()));
    StoredOffsetsCheck core =
        new StoredOffsetsCheck(
            options.readerType(job.kind()),
            settings,
            info,
            limits,
            match.answer(fits),
            response -> Lookup.addTimestamps(response, cluster));
    core.run(offsets, job.job());
    lag = core.lag();
    firstRecords = core.firstRecords();
    findings.replaceAll(ofLedger -> withTimes(ofLedger, ofLedger.partitions()));
    // The result has its own words for an OK, and only a store is a list of partitions.
    core.findings().stream()
        .filter(finding -> finding.code() != Code.STREAM_OK)
        .filter(finding -> job.kind() == Kind.STORE || finding.code() != Code.PARTITIONS_UNREAD)
        .forEach(findings::add);
    if (job.kind() != Kind.STORE) {
      List<PartitionState> unread =
          states.stream().filter(state -> state.offset() == null).collect(Collectors.toList());
      CheckFindings.withoutOffset(job, topic, layout.count(), states)
          .ifPresent(finding -> findings.add(withTimes(finding, unread)));
    }
    Set<Integer> leaderless =
        IntStream.range(0, layout.count())
            .boxed()
            .filter(this::isInShare)
            .collect(Collectors.toSet());
    states.forEach(state -> leaderless.remove(state.partition().number()));
    if (!leaderless.isEmpty()) {
      Finding finding = CheckFindings.noLeader(topic, leaderless);
      findings.add(finding);
      leaderless.removeIf(number -> stored.containsKey(new Partition(topic, number)));
      obstacle = leaderless.isEmpty() ? obstacle : finding.message();
    }
  }

  /** One of the command's own findings, with the age of what waits in these partitions. */
  Finding withTimes(Finding finding, List<PartitionState> waiting) {
    return info == null || limits == null
        ? finding
        : LagWords.amend(
            finding, LagRules.measure(waiting, firstRecords, limits.retention()), info.askedAt);
  }

  /** Where the partitions without a stored offset go on. */
  Map<Partition, Long> missingStarts() {
    if (obstacle != null) {
      throw new CommandFailure(
          "The offsets of " + topic + " cannot be completed, so none are printed. " + obstacle);
    }
    Map<Partition, Long> starts = new HashMap<>();
    for (PartitionState state : states) {
      if (!stored.containsKey(state.partition())) {
        starts.put(
            state.partition(),
            StartOffset.choose(state.bounds(), null, state.offset(), false).offset());
      }
    }
    return starts;
  }

  /** Returns whether the entry fits these offsets. */
  private boolean useLedger(
      StoredOffsets job, CheckLedger.Match match, TopicInfo known, boolean askedFor) {
    ListedEntry listed = match.entry;
    if (listed == null) {
      if (match.doubt != null) {
        doubt(CheckFindings.noEntry(topic, match.doubt), askedFor, lacksAny());
      }
      return false;
    }
    Map<Integer, Long> offsets =
        Partitions.byTopic(stored).getOrDefault(topic, Collections.emptyMap());
    String whyContradicted =
        LedgerRules.whyContradicted(listed.entry(), known.layout, known.bounds);
    String whyUnfit =
        whyContradicted != null
            ? whyContradicted
            : LedgerRules.whyOutdated(listed.entry(), offsets, settings.shareOf(topic));
    boolean ahead = CheckLedger.isAhead(listed, job, topic);
    if (whyUnfit != null) {
      doubt(
          CheckFindings.unfitEntry(topic, whyUnfit, listed),
          askedFor,
          ahead || hasLostRows(listed));
      return false;
    }
    Map<Partition, Long> behind = new TreeMap<>();
    CheckLedger.resumed(listed.entry(), offsets, topic)
        .forEach(
            (partition, offset) -> {
              Long own = stored.get(partition);
              if (own == null && isInShare(partition.number())) {
                fromLedger.put(partition, offset);
              } else if (own != null && own < offset) {
                behind.put(partition, offset);
              }
            });
    if (!fromLedger.isEmpty()) {
      placeJob();
      findings.add(CheckFindings.onlyInLedger(topic, listed, fromLedger, states));
      boolean storeIsAhead =
          Partitions.of(topic, listed.entry().own()).entrySet().stream()
              .anyMatch(own -> stored.getOrDefault(own.getKey(), 0L) > own.getValue());
      if (storeIsAhead && job.kind() == Kind.STORE) {
        findings.add(CheckFindings.ledgerTrails(topic));
      }
    }
    if (!behind.isEmpty()) {
      cannotComplete(CheckFindings.staleRows(topic, listed, behind));
    }

    if (ahead && !listed.entry().boundaries().ended()) {
      findings.add(CheckFindings.notEnded(topic, listed));
    }
    return true;
  }

  /** A ledger that nobody asked for changes no exit status, but it does stop a completion. */
  private void doubt(Finding finding, boolean askedFor, boolean matters) {
    if (askedFor) {
      findings.add(finding);
    }
    if (matters) {
      obstacle = finding.message() + " " + finding.fix();
    }
  }

  private void cannotComplete(Finding finding) {
    findings.add(finding);
    obstacle = finding.message();
  }

  private boolean lacksAny() {
    return states.stream().anyMatch(state -> state.offset() == null);
  }

  private boolean hasLostRows(ListedEntry listed) {
    return listed.entry().own().keySet().stream()
        .anyMatch(number -> isInShare(number) && !stored.containsKey(new Partition(topic, number)));
  }

  private void placeJob() {
    states.clear();
    if (info == null) {
      return;
    }
    info.bounds.forEach(
        (number, log) -> {
          Partition partition = new Partition(topic, number);
          Long offset = stored.getOrDefault(partition, fromLedger.get(partition));
          if (offset != null || isInShare(number)) {
            states.add(new PartitionState(partition, offset, log));
          }
        });
  }

  boolean hasShare() {
    return settings.shareOf(topic) != null;
  }

  private boolean isInShare(int number) {
    Share share = settings.shareOf(topic);
    return share == null || share.contains(number);
  }
}
