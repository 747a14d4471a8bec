package dev.rollcall.findings;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The findings that hold for one stream. It passes on only what is new. It is thread-safe, and
 * calls the sink outside its lock, since a job's logger may itself use Kafka.
 */
public final class Board {
  private static final String EVENTS = "events";

  private final Origin origin;
  private final FindingSink sink;
  private final Map<String, Map<String, Finding>> scopes = new LinkedHashMap<>();

  public Board(Origin origin, FindingSink sink) {
    this.origin = origin;
    this.sink = sink;
  }

  /** Says that these, and no others, now hold in a scope, such as one topic's partitions. */
  public void settle(String scope, Collection<Finding> findings) {
    Map<String, Finding> now = new LinkedHashMap<>();
    findings.forEach(finding -> now.put(finding.key(), finding));
    Map<String, Finding> before;
    synchronized (this) {
      before = now.isEmpty() ? scopes.remove(scope) : scopes.put(scope, now);
    }
    Map<String, Finding> said = before == null ? Collections.emptyMap() : before;
    for (Finding finding : said.values()) {
      if (!now.containsKey(finding.key())) {
        sink.resolved(origin, finding);
      }
    }
    for (Finding finding : now.values()) {
      if (!finding.saysTheSameAs(said.get(finding.key()))) {
        sink.found(origin, finding);
      }
    }
  }

  /** Settles a scope with one finding, or with none. */
  public void settle(String scope, @Nullable Finding finding) {
    settle(scope, finding == null ? Collections.emptyList() : Collections.singletonList(finding));
  }

  /** Tells of something that happened. It stands until the stream ends. */
  public void announce(Finding event) {
    Finding before;
    synchronized (this) {
      before = scopes.computeIfAbsent(EVENTS, s -> new LinkedHashMap<>()).put(event.key(), event);
    }
    if (!event.saysTheSameAs(before)) {
      sink.found(origin, event);
    }
  }

  /** All that holds, the worst first. */
  public synchronized List<Finding> standing() {
    List<Finding> all = new ArrayList<>();
    scopes.values().forEach(scope -> all.addAll(scope.values()));
    all.sort(Comparator.comparing(Finding::level).reversed());
    return all;
  }

  /** Whether nothing is wrong now. A warning about what was mended does not count. */
  public synchronized boolean isClear() {
    for (Map.Entry<String, Map<String, Finding>> scope : scopes.entrySet()) {
      Level tolerated = scope.getKey().equals(EVENTS) ? Level.WARN : Level.INFO;
      if (scope.getValue().values().stream().anyMatch(f -> f.level().compareTo(tolerated) > 0)) {
        return false;
      }
    }
    return true;
  }
}
