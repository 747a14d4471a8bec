package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** How one stream of this JVM stands now, without the history that a findings file keeps. */
@RequiredArgsConstructor
final class LiveStream {
  /** With more, a stream's rows would crowd its findings out of the node. */
  static final int MAX_PARTITIONS = 5_000;

  final Origin origin;
  private final Instant opened;
  private final Map<String, Found> standing = new LinkedHashMap<>();
  private @Nullable StreamSnapshot state;
  private Instant stateTime = Instant.MIN;
  private @Nullable Instant checked;
  private @Nullable Instant closed;

  /** The state that explains a new finding comes with the check's end, after the finding. */
  private boolean stateIsNews = true;

  @RequiredArgsConstructor
  private static final class Found {
    final Finding finding;
    final Instant time;
  }

  void found(Finding finding, Instant time) {
    standing.put(finding.key(), new Found(finding, time));
    stateIsNews = true;
  }

  void resolved(Finding finding) {
    standing.remove(finding.key());
    stateIsNews = true;
  }

  /** Returns whether it is more than progress. */
  boolean recorded(StreamSnapshot newer, Instant time) {
    boolean news = stateIsNews || state == null || !outlineOf(state).equals(outlineOf(newer));
    state = newer;
    stateTime = time;
    stateIsNews = false;
    return news;
  }

  /** Returns whether it is more than progress. It makes up for a place that was named late. */
  boolean checked(List<Finding> findings, Instant time) {
    Map<String, Found> before = new LinkedHashMap<>(standing);
    standing.clear();
    for (Finding finding : findings) {
      Found known = before.get(finding.key());
      boolean same = known != null && known.finding.message().equals(finding.message());
      standing.put(finding.key(), new Found(finding, known != null && same ? known.time : time));
    }
    boolean news = checked == null || !before.keySet().equals(standing.keySet());
    checked = time;
    return news;
  }

  void closed(Instant time) {
    closed = time;
  }

  boolean hasEnded() {
    return closed != null;
  }

  boolean hasTrouble() {
    return standing.values().stream().anyMatch(found -> found.finding.level() != Level.INFO);
  }

  LiveStream copy() {
    LiveStream copy = new LiveStream(origin, opened);
    copy.standing.putAll(standing);
    copy.state = state;
    copy.stateTime = stateTime;
    copy.checked = checked;
    copy.closed = closed;
    return copy;
  }

  /** The fewest lines of a findings file that tell the same. The first is always "opened". */
  List<String> lines() throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add(EventLine.of("opened", origin, opened, Collections.emptyMap()));
    for (Found found : standing.values()) {
      Map<String, Object> fields = FindingJson.of(found.finding);
      if (found.finding.partitions().size() > MAX_PARTITIONS) {
        fields.remove("partitions");
      }
      lines.add(EventLine.of("found", origin, found.time, fields));
    }
    if (state != null
        && state.topics.stream().mapToInt(topic -> topic.partitions.size()).sum()
            <= MAX_PARTITIONS) {
      lines.add(EventLine.of("state", origin, stateTime, Collections.singletonMap("state", state)));
    }
    if (checked != null) {
      lines.add(EventLine.of("checked", origin, checked, Collections.emptyMap()));
    }
    if (closed != null) {
      lines.add(EventLine.of("closed", origin, closed, Collections.emptyMap()));
    }
    return lines;
  }

  private static List<String> outlineOf(StreamSnapshot state) {
    return state.topics.stream()
        .map(topic -> topic.topic + " " + topic.count + " " + topic.partitions.size())
        .collect(Collectors.toList());
  }
}
