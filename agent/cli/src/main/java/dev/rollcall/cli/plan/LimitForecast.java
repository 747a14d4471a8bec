package dev.rollcall.cli.plan;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.offline.DryRun;
import dev.rollcall.core.offline.DryRunReader;
import dev.rollcall.model.client.Fetcher;
import dev.rollcall.model.client.FetchingJvms;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a record of a new largest size does to a holding. The agent acts on the limit that it can
 * see. The fetch size that comes of that is then judged against the real one.
 */
final class LimitForecast extends Forecast {
  private static final Settings LOOKING_ON =
      new Settings(Collections.singletonMap("mode", "report"));

  private final int from;
  private final int count;
  private final long limit;
  private final boolean isInForce;

  LimitForecast(
      RecordedReaders recordedReaders, int from, int count, long limit, boolean isInForce) {
    super(recordedReaders);
    this.isInForce = isInForce;
    this.from = Math.max(1, from);
    this.count = count;
    this.limit = limit;
  }

  @Override
  Map<String, String> remedies() {
    Map<String, String> remedies = new LinkedHashMap<>();
    // To take a topic off the list of excluded ones would change more than the size.
    if (!recordedReaders.has("exclude")) {
      remedies.put("fetch.limit", Long.toString(limit));
      remedies.put("fetch", "raise");
      remedies.put("mode", "repair");
    }
    return remedies;
  }

  @Override
  Prediction with(Map<String, String> given) {
    Settings settings = RecordedReaders.forDryRun(given);
    List<DryRunReader> readers = recordedReaders.readers();
    DryRun dryRun = new DryRun(readers, settings, recordedReaders.facts, from);
    if (count > from) {
      dryRun.growTo(count);
    }
    if (recordedReaders.facts.limitFromCluster && settings.discoveryMillis() > 0) {
      dryRun.limitTo(limit, settings);
    }
    // A consumer's raise needs no foresight, so it is judged with the job's own settings.
    dryRun.limitTo(
        limit, raisesOnDemand(readers.get(0), settings) ? withoutLimit(given) : LOOKING_ON);
    List<Prediction> predictions = new ArrayList<>();
    readers.forEach(reader -> predictions.add(of(reader, settings)));
    Prediction worst = Prediction.worstOf(predictions);
    for (DryRunReader reader : readers) {
      for (Finding finding : reader.findings()) {
        boolean risk =
            finding.code() == Code.HEAP_AT_RISK || finding.code() == Code.SIZE_CHAIN_BROKEN;
        if (risk && !worst.why.equals(finding.message())) {
          worst.warnings.add(finding.message() + " " + finding.fix());
        }
      }
    }
    return worst;
  }

  private Prediction of(DryRunReader reader, Settings settings) {
    Fetcher fetcher = reader.fetcher();
    String byHand = fetcher.property() + "=" + limit + " in the job's Kafka settings";
    Optional<Finding> cut =
        reader.findings().stream()
            .filter(finding -> finding.code() == Code.SIZE_CHAIN_BROKEN)
            .filter(finding -> finding.subject().equals("fetch.max.bytes"))
            .findFirst();
    Optional<Finding> tooSmall = reader.finding(Code.FETCH_TOO_SMALL);
    if (cut.isPresent()) {
      return new Prediction(Outcome.STOPS, cut.get().message())
          .advice(cut.get().fix() + (tooSmall.isPresent() ? " Set " + byHand + "." : ""));
    }
    FetchingJvms jvms = fetcher.workers();
    if (jvms != null && jvms.heapBytes() > 0 && limit > jvms.heapBytes() / 2) {
      return new Prediction(
              Outcome.STOPS,
              "A record of "
                  + Words.count(limit, "byte")
                  + " and its decoded copy do not fit the heap that fetches, which has "
                  + Words.count(jvms.heapBytes(), "byte")
                  + ".")
          .advice("Give it more heap.");
    }
    if (tooSmall.isPresent() && fetcher.isRaisedOnDemand() && fetcher.canRaise()) {
      return new Prediction(Outcome.STOPS, AFTER + tooSmall.get().message())
          .advice(tooSmall.get().fix());
    }
    if (tooSmall.isPresent()) {
      return new Prediction(Outcome.STOPS, AFTER + stopping(tooSmall.get(), settings))
          .advice("Set " + byHand + ".")
          .remark("In place of the raise, " + byHand + " will do.");
    }
    String record = "a record of " + Words.count(limit, "byte") + " in " + recordedReaders.topic;
    if (reader.ownFetchSize() >= limit) {
      return new Prediction(Outcome.SAFE, "Its " + fetcher.property() + " fits " + record + ".");
    }
    if (!fetcher.isOld() && !recordedReaders.facts.oldBrokers) {
      return recordedReaders.facts.cleanup == null
          ? unknown(
                  "Brokers before 0.10.1 would stop it at "
                      + record
                      + ", and their version is not known.")
              .advice("Set " + byHand + ".")
          : new Prediction(
              Outcome.SAFE,
              "Its client and the brokers pass " + record + " whatever the fetch size.");
    }
    return reader
        .finding(Code.FETCH_BELOW_LIMIT)
        .map(
            narrow -> new Prediction(Outcome.STOPS, narrow.message()).advice("Set " + byHand + "."))
        .orElseGet(() -> repaired(reader, settings, "It would stop at " + record + ". "));
  }

  private Prediction repaired(DryRunReader reader, Settings settings, String otherwise) {
    String property = reader.fetcher().property();
    if (raisesOnDemand(reader, settings)) {
      return new Prediction(
          Outcome.REPAIRED,
          otherwise + "Rollcall fetches such a record alone, with a larger size.");
    }
    if (reader.facts.raisedTo >= limit) {
      return new Prediction(
          Outcome.REPAIRED, otherwise + "Rollcall has raised its " + property + ".");
    }
    return isInForce
        ? new Prediction(
                Outcome.STOPS, otherwise + "Rollcall has not raised its " + property + " so far.")
            .advice("Wait for its next check and batch, and ask again.")
        : new Prediction(
            Outcome.REPAIRED,
            otherwise
                + "Rollcall raises its "
                + property
                + ". Let producers wait until plan --now with this limit exits with 0.");
  }

  private static boolean raisesOnDemand(DryRunReader reader, Settings settings) {
    return reader.fetcher().isRaisedOnDemand()
        && reader.facts.canRaise
        && settings.raisesFetch()
        && !settings.excludes(reader.topic.topic);
  }

  private static Settings withoutLimit(Map<String, String> given) {
    Map<String, String> others = new HashMap<>(given);
    others.remove("fetch.limit");
    return RecordedReaders.forDryRun(others);
  }

  private String stopping(Finding tooSmall, Settings settings) {
    String why = tooSmall.message();
    return settings.raisesFetch()
        ? why + " Rollcall may not learn of the new limit, or can no longer change the size."
        : why;
  }
}
