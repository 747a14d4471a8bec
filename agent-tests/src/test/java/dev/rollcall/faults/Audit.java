package dev.rollcall.faults;

import dev.rollcall.harness.Await;
import dev.rollcall.harness.RunningJob;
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
  private final Set<String> seen = new HashSet<>();
  private final Map<String, Cause> mayRepeat = new HashMap<>();
  private final Map<Cause, Integer> repeats = new EnumMap<>(Cause.class);
  private final List<String> unexplained = new ArrayList<>();

  /** The ledger says, when asked, which records it does not cover at that moment. */
  Audit(Load load, Supplier<Predicate<RecordMetadata>> ledger) {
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
        unexplained.add(key + " in " + run.log().getFileName());
      }
    }
    int inFinishedBatches = run.batches().stream().mapToInt(Integer::intValue).sum();
    Predicate<RecordMetadata> unrecorded = ledger.get();
    for (int i = 0; i < records.size(); i++) {
      String key = records.get(i);
      if (i >= inFinishedBatches) {
        mayRepeat.put(key, Cause.INTERRUPTED);
      } else if (unrecorded.test(placeOf(key))) {
        mayRepeat.put(key, Cause.UNRECORDED);
      }
    }
  }

  /** The acknowledged records that no run so far has processed. */
  List<String> missing() {
    return load.acknowledged().keySet().stream().filter(key -> !seen.contains(key)).toList();
  }

  List<String> unexplained() {
    return unexplained;
  }

  int repeats(Cause cause) {
    return repeats.getOrDefault(cause, 0);
  }

  /** A job can be ahead of the producer, if a broker died before it sent the acknowledgement. */
  private RecordMetadata placeOf(String key) {
    Await.until("the acknowledgement of " + key, () -> load.acknowledged().containsKey(key));
    return load.acknowledged().get(key);
  }
}
