package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingJson;
import dev.rollcall.model.findings.Level;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.StandingFindings;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** How one stream of this JVM stands now, without the history that a findings file keeps. */
@RequiredArgsConstructor
final class LiveStream {
  /** With more, a finding's rows would crowd out the state, which has the same numbers. */
  private static final int MAX_PARTITIONS = 5_000;

  final Origin origin;
  private final Instant opened;
  private final StandingFindings standing = new StandingFindings();
  private final Map<String, Instant> foundAt = new HashMap<>();
  private @Nullable StreamSnapshot state;
  private Instant stateTime = Instant.MIN;
  private @Nullable Instant checked;
  private @Nullable Instant closed;

  /** The state that explains a new finding comes with the check's end, after the finding. */
  private boolean stateIsNews = true;

  void found(Finding finding, Instant time) {
    standing.put(finding);
    foundAt.put(finding.key(), time);
    stateIsNews = true;
  }

  void resolved(Finding finding) {
    standing.remove(finding);
    foundAt.remove(finding.key());
    stateIsNews = true;
  }

  /** Returns whether it is more than progress. */
  boolean recorded(StreamSnapshot newer, Instant time) {
    boolean news =
        stateIsNews
            || newer.urgent()
            || state == null
            || !outlineOf(state).equals(outlineOf(newer));
    state = newer;
    stateTime = time;
    stateIsNews = false;
    return news;
  }

  /** Returns whether it is more than progress. It makes up for a place that was named late. */
  boolean checked(List<Finding> findings, Instant time) {
    Set<String> before = new HashSet<>(foundAt.keySet());
    for (Finding gone : standing.absentFrom(findings)) {
      standing.remove(gone);
      foundAt.remove(gone.key());
    }
    for (Finding finding : findings) {
      if (standing.lacks(finding, (told, now) -> told.message().equals(now.message()))) {
        foundAt.put(finding.key(), time);
      }
      standing.put(finding);
    }
    boolean news = checked == null || !before.equals(foundAt.keySet());
    checked = time;
    return news;
  }

  void closed(Instant time) {
    closed = time;
  }

  boolean hasEnded() {
    return closed != null;
  }

  boolean saysNothing() {
    return state == null && standing.all().isEmpty();
  }

  boolean hasTrouble() {
    return standing.all().stream().anyMatch(found -> found.level() != Level.INFO);
  }

  LiveStream copy() {
    LiveStream copy = new LiveStream(origin, opened);
    standing.all().forEach(copy.standing::put);
    copy.foundAt.putAll(foundAt);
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
    for (Finding found : standing.all()) {
      Map<String, Object> fields = FindingJson.of(found);
      if (found.partitions().size() > MAX_PARTITIONS) {
        fields.remove("partitions");
      }
      lines.add(EventLine.of("found", origin, foundAt.getOrDefault(found.key(), opened), fields));
    }
    if (state != null) {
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
