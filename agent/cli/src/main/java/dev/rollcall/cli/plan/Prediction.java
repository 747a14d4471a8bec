package dev.rollcall.cli.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import lombok.RequiredArgsConstructor;
import lombok.Setter;

/** What one change does to one JVM's readers of one topic. Its texts are whole sentences. */
@RequiredArgsConstructor
final class Prediction {
  final Outcome outcome;
  final String why;

  /** Rollcall's settings that prevent it, as far as they concern this topic. */
  final Map<String, String> settings = new TreeMap<>();

  /** What else the change puts at risk. */
  final List<String> warnings = new ArrayList<>();

  /** What to do if there are no such settings. */
  @Setter String advice = "";

  /** What to know if there are. */
  @Setter String remark = "";

  static Prediction worstOf(Collection<Prediction> predictions) {
    return Collections.min(predictions, Comparator.comparing(each -> each.outcome));
  }
}
