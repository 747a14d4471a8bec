package dev.rollcall.cli.plan;

import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Words;
import dev.rollcall.store.findings.FindingsLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Predicts what one change does to one holding, and finds the fewest settings that prevent it. */
abstract class Forecast {
  /** The subjects of {@code CHECK_FAILED} that do not keep the agent from a repair. */
  private static final Pattern HARMLESS =
      Pattern.compile("ledger-.*|start|rebalance|delay|record|setting .*");

  static final String AFTER = "After the change, ";

  final RecordedReaders recordedReaders;

  Forecast(RecordedReaders recordedReaders) {
    this.recordedReaders = recordedReaders;
  }

  /** Runs the core with these settings. */
  abstract Prediction with(Map<String, String> settings);

  /** The settings that may help, those first that are best done without. */
  abstract Map<String, String> remedies();

  final Prediction predict() {
    try {
      if (recordedReaders.leastCount > Fleet.MAX_PARTITIONS) {
        throw new IllegalArgumentException("it has too many partitions");
      }
      return predictOrFail();
    } catch (RuntimeException unusable) {
      String why = "What was recorded of " + recordedReaders.topic + " cannot be replayed (";
      return new Prediction(Outcome.UNKNOWN, why + Words.cause(unusable) + ").")
          .advice("Plan with the release of Rollcall that the job runs.");
    }
  }

  private Prediction predictOrFail() {
    Prediction asItIs = with(recordedReaders.settings());
    if (asItIs.outcome == Outcome.REPAIRED) {
      for (FindingsLine failure : recordedReaders.standing(Code.CHECK_FAILED)) {
        if (!HARMLESS.matcher(failure.subject).matches()) {
          String why = "It depends on Rollcall, which cannot do its work now. " + failure.message;
          return new Prediction(Outcome.UNKNOWN, why).advice(failure.fix);
        }
      }
    } else if (!asItIs.outcome.copes()) {
      prescribe(asItIs);
    }
    return asItIs;
  }

  private void prescribe(Prediction prediction) {
    Map<String, String> needed = remedies();
    needed.entrySet().removeAll(recordedReaders.settings().entrySet());
    if (needed.isEmpty()) {
      return;
    }
    Prediction atBest = changing(needed);
    if (!atBest.outcome.copes()) {
      // The first obstacle may be the mode, which is then not the one to speak of.
      prediction.advice(atBest.advice.isEmpty() ? prediction.advice : atBest.advice);
      return;
    }
    for (String name : new ArrayList<>(needed.keySet())) {
      Map<String, String> fewer = new HashMap<>(needed);
      fewer.remove(name);
      Prediction without = fewer.isEmpty() ? prediction : changing(fewer);
      if (without.outcome.copes()) {
        needed.remove(name);
        atBest = without;
      }
    }
    prediction.settings.putAll(needed);
    prediction.warnings.addAll(atBest.warnings);
    recordedReaders.standing(Code.CHECK_FAILED).stream()
        .filter(failure -> failure.subject.startsWith("setting "))
        .forEach(failure -> prediction.warnings.add(failure.message));
  }

  private Prediction changing(Map<String, String> changed) {
    Map<String, String> settings = recordedReaders.settings();
    settings.putAll(changed);
    return with(settings);
  }

  /** For a reader of which the agent has not learned enough. */
  final Prediction unknown(String what) {
    return recordedReaders
        .excuse()
        .map(event -> new Prediction(Outcome.UNKNOWN, what + " " + event.message).advice(event.fix))
        .orElseGet(() -> new Prediction(Outcome.UNKNOWN, what));
  }
}
