package dev.rollcall.faults;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.NamedRanges;
import dev.rollcall.harness.RunningJob;
import dev.rollcall.harness.Topic;
import dev.rollcall.harness.Workspace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Checks a job's runs against the producer's list, and finds the cause of each repeat. */
final class Audit {
  /** Why a record that was processed may come once more. */
  enum Cause {
    INTERRUPTED,
    UNRECORDED
  }

  private final Load load;
  private final Supplier<Predicate<RecordMetadata>> ledger;
  private final Path findings;
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Cause> mayRepeat = new HashMap<>();
  private final Map<Cause, Integer> repeats = new EnumMap<>(Cause.class);
  private final List<Repeat> withoutCause = new ArrayList<>();

  /** The records that existed at a kill, and so may have been in flight. */
  private final Set<String> unreadAtAKill = new HashSet<>();

  private record Repeat(String key, Path log) {}

  /**
   * The ledger says, when asked, which records it does not cover at that moment. A job that writes
   * no findings file has nothing named.
   */
  Audit(Load load, Supplier<Predicate<RecordMetadata>> ledger, Path findings) {
    this.findings = findings;
    this.load = load;
    this.ledger = ledger;
  }

  /** Takes in a run that has ended, before the next one starts. */
  void add(RunningJob run) {
    List<String> records = run.records();
    for (String key : records) {
      Cause cause = mayRepeat.remove(key);
      if (cause != null) {
        repeats.merge(cause, 1, Integer::sum);
      } else if (!seen.add(key)) {
        withoutCause.add(new Repeat(key, run.log().getFileName()));
      }
    }
    int inFinishedBatches = run.batches().stream().mapToInt(Integer::intValue).sum();
    Predicate<RecordMetadata> unrecorded = ledger.get();
    for (int i = 0; i < records.size(); i++) {
      String key = records.get(i);
      if (i >= inFinishedBatches) {
        mayRepeat.put(key, Cause.INTERRUPTED);
      } else if (unrecorded.test(load.placeOf(key))) {
        mayRepeat.put(key, Cause.UNRECORDED);
      }
    }
  }

  /** A JVM of the job has just been killed. */
  void killed() {
    unreadAtAKill.addAll(load.sent());
    unreadAtAKill.removeAll(seen);
  }

  /** Holds what the agent's own {@code audit} says of the ended runs against their output. */
  Comparison compare(Workspace workspace, List<Topic> topics) {
    Set<String> interrupted = new HashSet<>(mayRepeat.keySet());
    interrupted.removeIf(key -> mayRepeat.get(key) != Cause.INTERRUPTED);
    AuditRun audit = AuditRun.of(workspace, findings);
    return new Comparison(audit, topics, load.acknowledged(), seen, interrupted, unreadAtAKill);
  }

  /** The ranges that {@code audit} calls skipped or unknown, as a setting. */
  String rangesToReplay(Workspace workspace, List<Topic> topics) {
    AuditRun audit = AuditRun.of(workspace, findings);
    List<String> ranges = new ArrayList<>();
    topics.forEach(
        topic ->
            List.of("skipped", "unknown")
                .forEach(kind -> ranges.addAll(audit.asSetting(topic, kind))));
    return String.join(",", ranges);
  }

  /** The acknowledged records that no run so far has processed. */
  List<String> unread() {
    return load.acknowledged().keySet().stream().filter(key -> !seen.contains(key)).toList();
  }

  /** Those of them that no finding names. */
  List<String> missing() {
    NamedRanges named = NamedRanges.missed(findings);
    return unread().stream().filter(key -> !isIn(named, key)).toList();
  }

  /** The repeats that have no cause, and that no finding names. */
  List<String> unexplained() {
    NamedRanges named = NamedRanges.repeated(findings);
    return withoutCause.stream()
        .filter(repeat -> !isIn(named, repeat.key))
        .map(repeat -> repeat.key + " in " + repeat.log)
        .toList();
  }

  int namedRepeats() {
    return withoutCause.size() - unexplained().size();
  }

  int repeats(Cause cause) {
    return repeats.getOrDefault(cause, 0);
  }

  private boolean isIn(NamedRanges ranges, String key) {
    RecordMetadata place = load.placeOf(key);
    return ranges.contains(place.topic(), place.partition(), place.offset());
  }
}
