package dev.rollcall.core;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The findings that hold for one reader. */
final class ActiveFindings {
  private final Map<String, List<Finding>> conditions = new LinkedHashMap<>();
  private final Map<String, Finding> events = new LinkedHashMap<>();
  private final Map<String, UnaryOperator<Finding>> amendments = new HashMap<>();

  /** Says that these, and no others, now hold in a scope, such as one topic's partitions. */
  void set(String scope, List<Finding> findings) {
    if (findings.isEmpty()) {
      clear(scope);
    } else {
      conditions.put(scope, findings);
    }
  }

  void set(String scope, @Nullable Finding finding) {
    set(scope, finding == null ? Collections.emptyList() : Collections.singletonList(finding));
  }

  void clear(String scope) {
    conditions.remove(scope);
  }

  /** Tells of something that happened. It stands until the reader ends. */
  void announce(@Nullable Finding event) {
    if (event != null) {
      events.put(event.key(), event);
    }
  }

  /** Takes back an event whose effect has been undone. */
  void retract(Code code, String topic, String subject) {
    events
        .values()
        .removeIf(
            event ->
                event.code() == code
                    && topic.equals(event.topic())
                    && event.subject().equals(subject));
  }

  /** Whether a condition with this code holds now. */
  boolean holds(Code code) {
    return conditions.values().stream().flatMap(List::stream).anyMatch(f -> f.code() == code);
  }

  /** Has each finding about this topic pass through here on its way out. */
  void amend(String topic, UnaryOperator<Finding> amendment) {
    amendments.put(topic, amendment);
  }

  List<Finding> about(String topic, Code code) {
    List<Finding> some = asSaid();
    some.removeIf(finding -> finding.code() != code || !topic.equals(finding.topic()));
    return some;
  }

  /** The worst first. */
  List<Finding> all() {
    List<Finding> all = asSaid();
    all.replaceAll(
        finding -> amendments.getOrDefault(finding.topic(), same -> same).apply(finding));
    all.sort(Comparator.comparing(Finding::level).reversed());
    return all;
  }

  private List<Finding> asSaid() {
    List<Finding> all = new ArrayList<>(events.values());
    conditions.values().forEach(all::addAll);
    return all;
  }

  /** Whether nothing is wrong now. A warning about what was mended does not count. */
  boolean isClear() {
    return events.values().stream().noneMatch(event -> event.level() == Level.ERROR)
        && conditions.values().stream()
            .flatMap(List::stream)
            .allMatch(f -> f.level() == Level.INFO);
  }
}
