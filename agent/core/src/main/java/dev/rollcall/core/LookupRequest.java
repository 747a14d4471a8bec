package dev.rollcall.core;

import dev.rollcall.model.Partition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** One check: what to ask a cluster on behalf of all readers that share a connection. */
public final class LookupRequest {
  public final Object connection;
  public final Set<String> topics = new TreeSet<>();

  /** The topics whose commits are needed, by group. */
  public final Map<String, Set<String>> commits = new TreeMap<>();

  /** Patterns whose topics are not known yet. They take a listing of all topics. */
  public final List<Pattern> patterns = new ArrayList<>();

  /** Whether a listing should confirm that a topic is absent. */
  public boolean confirmsAbsence;

  /** Names in the settings that may be slips. It is only asked whether they are topics. */
  public final Set<String> doubtedNames = new TreeSet<>();

  final List<ReaderState> readers = new ArrayList<>();
  final List<TimestampRequest> times = new ArrayList<>();

  /** The answer is newer than the events up to this step. */
  final long step;

  final long askedAt;

  LookupRequest(Object connection, long step, long askedAt) {
    this.connection = connection;
    this.step = step;
    this.askedAt = askedAt;
  }

  /** The records whose times are needed, given the answer's bounds. Mostly there are none. */
  public Map<Partition, Long> toLookAt(LookupResponse answer) {
    Map<Partition, Long> offsets = new HashMap<>();
    times.forEach(wanted -> wanted.addOffsets(answer, offsets));
    return offsets;
  }

  /** A pattern leaves Kafka's own topics out, unless the job says otherwise. */
  public static boolean matches(Pattern pattern, String topic) {
    return pattern.matcher(topic).matches() && !topic.startsWith("__");
  }
}
