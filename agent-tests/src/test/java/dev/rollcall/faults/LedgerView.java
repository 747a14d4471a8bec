package dev.rollcall.faults;

import dev.rollcall.harness.LedgerPlace;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Says what a ledger holds. */
record LedgerView(LedgerPlace place) {
  private static final int OWN_PARTITIONS = 2;

  /** Matches the records of added partitions that lie beyond what the ledger holds now. */
  Predicate<RecordMetadata> unrecorded() {
    Map<String, Long> recorded = new HashMap<>();
    place.entries().forEach(entry -> readInto(recorded, entry));
    return record ->
        record.partition() >= OWN_PARTITIONS
            && record.offset() >= recorded.getOrDefault(record.topic() + record.partition(), 0L);
  }

  /** Whether the agent would only report at the next start, if the job ended now. */
  boolean wouldBrake() {
    return place.entries().stream().anyMatch(entry -> entry.contains("\nfailed-starts=2\n"));
  }

  private static void readInto(Map<String, Long> recorded, String entry) {
    Map<String, String> values =
        entry
            .lines()
            .map(line -> line.split("=", 2))
            .filter(pair -> pair.length == 2)
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    Matcher run = Pattern.compile("(\\d+):(\\S+)").matcher(values.getOrDefault("added", ""));
    while (run.find()) {
      int partition = Integer.parseInt(run.group(1));
      for (String offset : run.group(2).split(",", -1)) {
        recorded.put(values.get("topic") + partition++, Long.valueOf(offset));
      }
    }
  }
}
