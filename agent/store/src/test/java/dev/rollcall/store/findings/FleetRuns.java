package dev.rollcall.store.findings;

import dev.rollcall.model.snapshot.PartitionSnapshot;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs of jobs, as the lines that they write to a store. */
final class FleetRuns {
  private FleetRuns() {}

  /** Partition 0 of the topic, of which the run processed this range. */
  static StreamSnapshot state(String name, long from, long until) {
    TopicSnapshot topic = new TopicSnapshot();
    topic.topic = name;
    topic.count = 1;
    topic.partitions.add(new PartitionSnapshot());
    topic.partitions.get(0).reading = PartitionSnapshot.Reading.OWN;
    topic.account.since = from;
    topic.account.processed.add(List.of(0L, from, until));
    StreamSnapshot state = new StreamSnapshot();
    state.cluster = "kafka-1:9092";
    state.topics.add(topic);
    return state;
  }

  static List<String> lines(
      String job, String run, Instant time, StreamSnapshot state, boolean ends) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String event : List.of("opened", "state", "checked", "closed").subList(0, ends ? 4 : 3)) {
      lines.add(
          EventLine.of(
              event,
              job,
              run,
              "stream-0",
              time,
              event.equals("state") ? Map.of(event, state) : Map.of()));
    }
    return lines;
  }
}
