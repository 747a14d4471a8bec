package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.findings.Finding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What one reader's steps have returned that outlasts them: findings that stay, and requests. */
final class Outbox {
  private final Map<String, Finding> notices = new LinkedHashMap<>();
  private final Map<String, Finding> doubts = new LinkedHashMap<>();
  private final List<Request> requests = new ArrayList<>();

  void add(Decision decision) {
    notices.keySet().removeAll(decision.retracted);
    decision.notices.forEach(this::notice);
    decision.doubts.forEach(this::doubt);
    decision.requests.forEach(this::request);
  }

  void notice(Finding finding) {
    notices.put(finding.key(), finding);
  }

  void doubt(Finding finding) {
    doubts.put(finding.key(), finding);
  }

  void request(Request request) {
    requests.add(request);
  }

  List<Request> takeRequests() {
    List<Request> taken = new ArrayList<>(requests);
    requests.clear();
    return taken;
  }

  Collection<Finding> notices() {
    return notices.values();
  }

  /** A user who excludes a topic hears no more of it, but for what was done to it. */
  List<Finding> doubts(Settings settings) {
    return doubts.values().stream()
        .filter(doubt -> doubt.topic() == null || !settings.excludes(doubt.topic()))
        .collect(Collectors.toList());
  }
}
