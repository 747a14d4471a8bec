package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Level;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.model.snapshot.TopicSnapshot;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** One stream's lines in a store. They are kept as they are, whichever release wrote them. */
final class StoredStream {
  final List<String> lines = new ArrayList<>();
  final StreamStatus status;

  private StoredStream(FindingsLine first) {
    status = new StreamStatus(first.job, first.run, first.stream);
  }

  /** A line that cannot be read is left out. */
  static List<StoredStream> parse(List<String> lines) {
    return parse(lines, new ArrayList<>());
  }

  private static List<StoredStream> parse(List<String> lines, List<String> kindsLeftOut) {
    List<StoredStream> streams = new ArrayList<>();
    for (String line : lines) {
      try {
        FindingsLine read = FindingsLine.parse(line, 0, 0);
        if (!kindsLeftOut.contains(read.kind)) {
          append(streams, read, line);
        }
      } catch (FindingsLine.UnreadableException damaged) {
        // The lines of a store are checked before they come here.
      }
    }
    return streams;
  }

  /** Each stream begins at an "opened" line. */
  static void append(List<StoredStream> streams, FindingsLine read, String line) {
    if (read.kind.equals("opened") || streams.isEmpty()) {
      streams.add(new StoredStream(read));
    }
    streams.get(streams.size() - 1).status.add(read);
    streams.get(streams.size() - 1).lines.add(line);
  }

  StoredStream without(String... kinds) {
    return parse(lines, Arrays.asList(kinds)).stream().findFirst().orElse(this);
  }

  /** Whether it is only the account of streams that are gone. */
  boolean isFolded() {
    return status.run.equals(EarlierRuns.RUN);
  }

  boolean hasTrouble() {
    return status.everFound().stream().anyMatch(found -> found.level != Level.INFO);
  }

  /** Two keys may have folded different streams under one name and time. */
  String identity() {
    return isFolded() ? lines.toString() : status.run + " " + status.name + " " + status.first;
  }

  /** Streams that are equal in this did the same work, so the later one stands for the earlier. */
  Set<String> work() {
    Set<String> work = new TreeSet<>(status.topics);
    StreamSnapshot state = status.state();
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
    StreamSnapshot known = status.state();
    if (known != null) {
      known.topics.forEach(topic -> keys.add(accountKey(known, topic)));
    }
    return keys;
  }

  private static String accountKey(StreamSnapshot state, TopicSnapshot topic) {
    return state.cluster + " " + topic.topic + " " + topic.account.slot;
  }
}
