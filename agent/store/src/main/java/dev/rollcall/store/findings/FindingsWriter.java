package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.StandingFindings;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** One findings file's lines. It sees to it that the file alone tells which findings stand. */
final class FindingsWriter {
  /** Signs of life tell two runs at once from a run and its successor. */
  private static final Duration HEARTBEAT = Duration.ofMinutes(5);

  /** The numbers of a finding that stands for weeks go on moving. */
  private static final Duration REFRESH = Duration.ofHours(1);

  /** A finding does not wait for the look-ups that give these. */
  private static final List<String> TIMES =
      Arrays.asList("oldestUnreadAt", "expiresAt", "lostFrom", "lostUntil");

  private final String path;
  private final SharedFile file;
  private final Map<Origin, Told> told = new WeakHashMap<>();

  /** What the file holds about one stream. */
  private static final class Told {
    final StandingFindings standing = new StandingFindings();
    final StateWriteThrottle pace = new StateWriteThrottle();

    /** The newest state, which may not be in the file yet. */
    @Nullable StreamSnapshot state;

    Instant nextHeartbeat = Instant.MIN;
    Instant nextRefresh = Instant.MIN;
  }

  FindingsWriter(String path) {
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
    toldOf(origin).standing.remove(finding);
    append("found", origin, time, FindingJson.of(finding));
    toldOf(origin).standing.put(finding);
    // The state must not lag behind what a finding says.
    toldOf(origin).pace.hurry();
  }

  void resolved(Origin origin, Finding finding, Instant time) throws IOException {
    append("resolved", origin, time, FindingJson.identityOf(finding));
    toldOf(origin).standing.remove(finding);
  }

  /** Makes up for what a file misses if it was named late, rotated, or unwritable for a while. */
  void checked(Origin origin, List<Finding> standing, Instant time) throws IOException {
    Told stream = toldOf(origin);
    List<Finding> gone = stream.standing.absentFrom(standing);
    boolean refresh = !time.isBefore(stream.nextRefresh);
    if (refresh) {
      stream.nextRefresh = time.plus(REFRESH);
    }
    for (Finding finding : standing) {
      if (stream.standing.lacks(finding, (written, now) -> !isOutdated(written, now, refresh))) {
        found(origin, finding, time);
      }
    }
    for (Finding finding : gone) {
      resolved(origin, finding, time);
    }
    if (!time.isBefore(stream.nextHeartbeat)) {
      append("checked", origin, time, Collections.emptyMap());
      stream.nextHeartbeat = time.plus(HEARTBEAT);
    }
  }

  void recorded(Origin origin, StreamSnapshot state, Instant time) throws IOException {
    Told stream = toldOf(origin);
    stream.state = state;
    if (stream.pace.isDue(state, time)) {
      append("state", origin, time, Collections.singletonMap("state", state));
      stream.pace.written(state, time);
    }
  }

  void closed(Origin origin, Instant time) throws IOException {
    Told stream = told.get(origin);
    if (stream != null && stream.state != null) {
      stream.pace.hurry();
      recorded(origin, stream.state, time);
    }
    told.remove(origin);
    append("closed", origin, time, Collections.emptyMap());
  }

  /** A consumer has no positions at its first check, so its partitions' rows come later. */
  private static boolean isOutdated(Finding written, Finding now, boolean refresh) {
    return (written.partitions().isEmpty() && !now.partitions().isEmpty())
        // A backlog that has been read has no oldest record any more.
        || (now.code() == Code.PARTITIONS_ADDED
            && written.numbers().containsKey("oldestUnreadAt")
            && !now.numbers().containsKey("oldestUnreadAt"))
        || TIMES.stream()
            .anyMatch(
                time -> now.numbers().containsKey(time) && !written.numbers().containsKey(time))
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
    forgetIfRotated();
    file.appendLine(EventLine.of(event, origin, time, details));
  }
}
