package dev.rollcall.model.findings;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import lombok.RequiredArgsConstructor;

/**
 * The findings that one stream's sinks have heard of. It passes on only what is new, and calls the
 * sink outside its lock, since a job's logger may itself use Kafka.
 */
@RequiredArgsConstructor
public final class Board {
  private final Origin origin;
  private final FindingSink sink;
  private final Map<String, Finding> said = new ConcurrentHashMap<>();

  /** Says that these, and no others, now hold. */
  public void replace(Collection<Finding> findings) {
    Map<String, Finding> gone = new TreeMap<>(said);
    findings.forEach(finding -> gone.remove(finding.key()));
    said.keySet().removeAll(gone.keySet());
    gone.values().forEach(finding -> sink.resolved(origin, finding));
    findings.forEach(this::announce);
  }

  public void announce(Finding finding) {
    if (!finding.saysTheSameAs(said.put(finding.key(), finding))) {
      sink.found(origin, finding);
    }
  }
}
