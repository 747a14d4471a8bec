package dev.rollcall.sinks;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.rollcall.findings.Finding;
import dev.rollcall.findings.Origin;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** One findings file's lines. It sees to it that the file alone tells which findings stand. */
final class Journal {
  /** Signs of life tell two runs at once from a run and its successor. */
  private static final Duration HEARTBEAT = Duration.ofMinutes(5);

  /** The numbers of a finding that stands for weeks go on moving. */
  private static final Duration REFRESH = Duration.ofHours(1);

  private static final String RUN = Long.toHexString(ThreadLocalRandom.current().nextLong());

  private final String path;
  private final SharedFile file;
  private final Map<Origin, Told> told = new WeakHashMap<>();

  /** What the file holds about one stream. */
  private static final class Told {
    final Map<String, Finding> standing = new HashMap<>();
    Instant nextHeartbeat = Instant.MIN;
    Instant nextRefresh = Instant.MIN;
  }

  Journal(String path) {
    this.path = path;
    this.file = new SharedFile(new File(path));
  }

  boolean isAt(String other) {
    return path.equals(other);
  }

  void opened(Origin origin, Instant time) throws IOException {
    append("opened", origin, time, Collections.emptyMap());
  }

  void found(Origin origin, Finding finding, Instant time) throws IOException {
    // If the write fails, the next check must not take the older wording for this one.
    toldOf(origin).standing.remove(finding.key());
    append("found", origin, time, FindingJson.of(finding));
    toldOf(origin).standing.put(finding.key(), finding);
  }

  void resolved(Origin origin, Finding finding, Instant time) throws IOException {
    append("resolved", origin, time, FindingJson.identityOf(finding));
    toldOf(origin).standing.remove(finding.key());
  }

  /** Makes up for what a file misses if it was named late, rotated, or unwritable for a while. */
  void checked(Origin origin, List<Finding> standing, Instant time) throws IOException {
    Told stream = toldOf(origin);
    Map<String, Finding> stale = new HashMap<>(stream.standing);
    boolean refresh = !time.isBefore(stream.nextRefresh);
    if (refresh) {
      stream.nextRefresh = time.plus(REFRESH);
    }
    for (Finding finding : standing) {
      Finding written = stale.remove(finding.key());
      if (written == null || isOutdated(written, finding, refresh)) {
        found(origin, finding, time);
      }
    }
    for (Finding finding : stale.values()) {
      resolved(origin, finding, time);
    }
    if (!time.isBefore(stream.nextHeartbeat)) {
      append("checked", origin, time, Collections.emptyMap());
      stream.nextHeartbeat = time.plus(HEARTBEAT);
    }
  }

  void closed(Origin origin, Instant time) throws IOException {
    told.remove(origin);
    append("closed", origin, time, Collections.emptyMap());
  }

  /** A consumer has no positions at its first check, so its partitions' rows come later. */
  private static boolean isOutdated(Finding written, Finding now, boolean refresh) {
    return (written.partitions().isEmpty() && !now.partitions().isEmpty())
        || (refresh && !FindingJson.of(written).equals(FindingJson.of(now)));
  }

  private Told toldOf(Origin origin) {
    forgetIfRotated();
    return told.computeIfAbsent(origin, first -> new Told());
  }

  private void forgetIfRotated() {
    if (file.wasRotated()) {
      told.clear();
    }
  }

  private void append(String event, Origin origin, Instant time, Map<String, Object> details)
      throws IOException {
    Map<String, Object> line = new LinkedHashMap<>();
    line.put("version", FindingJson.VERSION);
    line.put("event", event);
    line.put("time", time.toString());
    line.put("job", origin.job());
    line.put("run", RUN);
    line.put("stream", origin.stream());
    line.putAll(details);
    forgetIfRotated();
    file.appendLine(JSON.std.asString(line));
  }
}
