package dev.rollcall.benchmark;

import dev.rollcall.harness.Jdk;
import java.util.Locale;

/** One line of the printed table. */
record Line(
    String measure, String java, String figure, String beside, String target, String verdict) {
  static final String HEADER =
      "| Measure | Java | Rollcall | Beside it | Target | Verdict |\n|---|---|---|---|---|---|";

  Line(String measure, Jdk jdk, String figure, String beside, String target, boolean holds) {
    this(measure, String.valueOf(jdk.version()), figure, beside, target, verdict(holds));
  }

  static String verdict(boolean holds) {
    return holds ? "holds" : "**missed**";
  }

  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  String markdown() {
    return "| " + String.join(" | ", measure, java, figure, beside, target, verdict) + " |";
  }
}
