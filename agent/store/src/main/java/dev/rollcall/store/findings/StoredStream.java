package dev.rollcall.store.findings;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.snapshot.SnapshotJson;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One stream's lines in a job's node. They are kept as they are, whichever release wrote them. */
final class StoredStream {
  final List<String> lines = new ArrayList<>();
  final String run;
  final String name;
  final Instant opened;
  Instant heard;
  boolean hasEnded;
  boolean hasVerdict;
  boolean hasTrouble;
  @Nullable StreamSnapshot state;
  Instant stateTime;

  private StoredStream(Map<String, Object> first) {
    run = String.valueOf(first.get("run"));
    name = String.valueOf(first.get("stream"));
    opened = timeOf(first);
    heard = opened;
    stateTime = opened;
  }

  /** Each stream begins at an "opened" line. A line that cannot be read is left out. */
  static List<StoredStream> parse(List<String> lines) {
    List<StoredStream> streams = new ArrayList<>();
    for (String line : lines) {
      try {
        Map<String, Object> fields = JSON.std.mapFrom(line);
        if ("opened".equals(fields.get("event"))) {
          streams.add(new StoredStream(fields));
        }
        streams.get(streams.size() - 1).add(line, fields);
      } catch (IOException | RuntimeException damaged) {
        // To keep it would make every report of the fleet complain for ever.
      }
    }
    return streams;
  }

  private void add(String line, Map<String, Object> fields) {
    Instant time = timeOf(fields);
    Object event = fields.get("event");
    Object recorded = fields.get("state");
    if (recorded != null) {
      state = SnapshotJson.from(recorded);
      stateTime = time;
    }
    heard = time.isAfter(heard) ? time : heard;
    hasEnded |= "closed".equals(event);
    hasVerdict |= "checked".equals(event) || "found".equals(event);
    hasTrouble |= "found".equals(event) && !Level.INFO.name().equals(fields.get("level"));
    lines.add(line);
  }

  private static Instant timeOf(Map<String, Object> fields) {
    return Instant.parse(String.valueOf(fields.get("time")));
  }

  String identity() {
    return run + " " + name + " " + opened;
  }

  /** Streams that are equal in this did the same work, so the later one stands for the earlier. */
  Set<String> work() {
    Set<String> work = new TreeSet<>();
    if (state != null) {
      for (TopicSnapshot topic : state.topics) {
        StringBuilder part = new StringBuilder(accountKey(state, topic));
        if (!state.subscribes) {
          topic.partitions.forEach(
              each -> part.append(' ').append(each.partition).append(each.reading));
        }
        work.add(part.toString());
      }
    }
    return work;
  }

  Set<String> accountKeys() {
    Set<String> keys = new TreeSet<>();
    StreamSnapshot known = state;
    if (known != null) {
      known.topics.forEach(topic -> keys.add(accountKey(known, topic)));
    }
    return keys;
  }

  private static String accountKey(StreamSnapshot state, TopicSnapshot topic) {
    return state.cluster + " " + topic.topic + " " + topic.account.slot;
  }
}
