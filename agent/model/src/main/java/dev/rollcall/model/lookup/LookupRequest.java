package dev.rollcall.model.lookup;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import lombok.RequiredArgsConstructor;
import lombok.ToString;

/** What one check asks a cluster, for some of the readers that share a connection. */
@RequiredArgsConstructor
@ToString(exclude = "connection")
public final class LookupRequest {
  /** It may hold a login, so it is never printed. */
  public final Object connection;

  /** The response is newer than the core's events up to this step. */
  public final long step;

  public final long askedAt;
  public final Set<String> topics = new TreeSet<>();

  /** The topics whose commits are needed, by group. */
  public final Map<String, Set<String>> commits = new TreeMap<>();

  /** Patterns whose topics are not known yet. They take a listing of all topics. */
  public final List<Pattern> patterns = new ArrayList<>();

  /** Whether a listing should confirm that a topic is absent. */
  public boolean confirmsAbsence;

  /** Names in the settings that may be slips. It is only asked whether they are topics. */
  public final Set<String> doubtedNames = new TreeSet<>();

  public final List<TimestampRequest> timestamps = new ArrayList<>();

  /** A pattern leaves Kafka's own topics out, unless the job says otherwise. */
  public static boolean matches(Pattern pattern, String topic) {
    return pattern.matcher(topic).matches() && !topic.startsWith("__");
  }
}
