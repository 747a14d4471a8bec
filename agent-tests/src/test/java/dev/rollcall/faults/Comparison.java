package dev.rollcall.faults;

import dev.rollcall.harness.AuditRun;
import dev.rollcall.harness.Topic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.clients.producer.RecordMetadata;

/** The agent's {@code audit} of a job that has read to the end, against the producer's list. */
final class Comparison {
  private static final List<String> KINDS =
      List.of("processed", "skipped", "expired", "unknown", "waiting");

  private final int status;
  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<String> untruths = new ArrayList<>();

  Comparison(
      AuditRun audit,
      List<Topic> topics,
      Map<String, RecordMetadata> acknowledged,
      Set<String> output,
      Set<String> interrupted,
      Set<String> maybeInFlight) {
    status = audit.status();
    Map<String, String> kinds = new HashMap<>();
    for (Topic topic : topics) {
      KINDS.forEach(kind -> audit.records(topic, kind).forEach(id -> kinds.put(id, kind)));
    }
    acknowledged.forEach(
        (key, place) -> {
          String id = "%s/%d/%d".formatted(place.topic(), place.partition(), place.offset());
          String kind = kinds.getOrDefault(id, "unlisted");
          boolean wasOutput = output.contains(key);
          String verdict = kind + (wasOutput ? " and output" : " and not output");
          counts.merge(verdict, 1, Integer::sum);
          // The job could not finish its batch, and would have read it again.
          boolean expiredUnfinished = kind.equals("expired") && interrupted.contains(key);
          if (!isTrue(kind, wasOutput && !expiredUnfinished, maybeInFlight.contains(key))) {
            untruths.add(id + " is " + verdict + ", with exit status " + status);
          }
        });
  }

  /** The records of which the audit says something false. */
  List<String> untruths() {
    return untruths;
  }

  /** How many records the job did not output, and the audit has in ranges of this kind. */
  int lost(String kind) {
    return counts.getOrDefault(kind + " and not output", 0);
  }

  @Override
  public String toString() {
    return "exit status " + status + ", " + counts;
  }

  private boolean isTrue(String kind, boolean wasOutput, boolean maybeInFlight) {
    return switch (kind) {
      case "processed" -> wasOutput;
      case "skipped", "expired" -> !wasOutput && status == 1;
      case "unknown" -> wasOutput || maybeInFlight || status != 0;
      default -> false;
    };
  }
}
