package dev.rollcall.cli.plan;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.offline.DryRunReader;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.PartitionSnapshot.Reading;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicFacts;
import dev.rollcall.model.snapshot.TopicSnapshot;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * All that one JVM reads of one topic. Its readers are replayed together, as they may be siblings.
 */
@RequiredArgsConstructor
final class RecordedReaders {
  final String job;
  final String cluster;
  final String topic;

  /** The partitions that its readers assign themselves, as far as a share could name them. */
  final SortedSet<Integer> own = new TreeSet<>();

  /** What the cluster said of the topic, or 0 if it was not asked or has not answered. */
  int count;

  /** The partitions that the topic must have at least. */
  int leastCount;

  Instant lastHeard = Instant.MIN;
  TopicFacts facts = new TopicFacts();

  /** The share that suits it, if it has split the topic with other jobs. */
  @Nullable String suggestedShare;

  /** Those other jobs. */
  final List<RecordedReaders> partners = new ArrayList<>();

  private final List<Supplier<DryRunReader>> readers = new ArrayList<>();
  private final Set<List<Object>> kinds = new HashSet<>();
  private final List<FindingsLine> standing = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();

  void add(StreamStatus stream, StreamSnapshot state, TopicSnapshot record) {
    Set<Integer> itsOwn = new TreeSet<>();
    boolean widened = false;
    for (PartitionSnapshot partition : record.partitions) {
      leastCount = Math.max(leastCount, partition.partition + 1);
      widened |= partition.reading == Reading.ADDED;
      if (partition.reading == Reading.OWN && !state.subscribes) {
        itsOwn.add(partition.partition);
      }
    }
    if (Arrays.stream(ReaderType.values())
        .anyMatch(
            readerType ->
                readerType.isChangeable() && readerType.name().equals(state.facts.style))) {
      own.addAll(itsOwn);
    }
    count = Math.max(count, record.count);
    leastCount = Math.max(leastCount, count);
    // A job may make the same short-lived reader thousands of times.
    if (kinds.add(Arrays.asList(state.facts, record.facts, itsOwn))) {
      readers.add(widened ? 0 : readers.size(), () -> new DryRunReader(state.facts, record));
    }
    if (facts.cleanup == null) {
      facts = record.facts;
    }
    if (!stream.last.isBefore(lastHeard)) {
      lastHeard = stream.last;
      settings.clear();
      settings.putAll(state.facts.settings);
      settings.put("topics", record.facts.named ? topic : "");
      settings.put("exclude", record.excluded ? topic : "");
      settings.put("share", record.share == null ? "" : record.share);
    }
    stream.standing().stream()
        .filter(found -> found.topic.isEmpty() || found.topic.equals(topic))
        .forEach(standing::add);
  }

  /** New stand-ins for its readers. */
  List<DryRunReader> readers() {
    return readers.stream().map(Supplier::get).collect(Collectors.toList());
  }

  /** Rollcall's settings as they are, with the lists cut down to this topic. */
  Map<String, String> settings() {
    return new HashMap<>(settings);
  }

  String setting(String name) {
    return settings.getOrDefault(name, "");
  }

  boolean has(String name) {
    return !setting(name).isEmpty();
  }

  /** Whether nothing but luck or a shared ledger keeps it from its partners' partitions. */
  boolean needsShare() {
    return suggestedShare != null && !has("share");
  }

  List<FindingsLine> standing(Code code) {
    return standing.stream()
        .filter(found -> found.code.equals(code.name()))
        .collect(Collectors.toList());
  }

  /** What the agent gave as its reason for not judging it, or for failing to. */
  Optional<FindingsLine> excuse() {
    List<FindingsLine> all = standing(Code.CHECK_FAILED);
    all.addAll(standing(Code.NOT_CHECKED));
    return all.stream().findFirst();
  }

  /** To see what a job does where the agent is kept out, the core looks on and changes nothing. */
  static Settings forDryRun(Map<String, String> given) {
    Map<String, String> settings = new HashMap<>(given);
    if (!settings.getOrDefault("exclude", "").isEmpty() || "off".equals(settings.get("mode"))) {
      settings.put("exclude", "");
      settings.put("mode", "report");
    }
    return new Settings(settings);
  }
}
