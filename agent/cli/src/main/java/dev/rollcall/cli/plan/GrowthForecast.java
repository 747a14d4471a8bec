package dev.rollcall.cli.plan;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Share;
import dev.rollcall.core.offline.DryRun;
import dev.rollcall.core.offline.DryRunReader;
import dev.rollcall.core.reader.Caller;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What more partitions do to a holding. It only puts into words what the core has decided. */
final class GrowthForecast extends Forecast {

  private final String topic;
  private final int from;
  private final int count;

  GrowthForecast(RecordedReaders recordedReaders, int from, int count) {
    super(recordedReaders);
    this.topic = recordedReaders.topic;
    this.from = from;
    this.count = count;
  }

  @Override
  Map<String, String> remedies() {
    Map<String, String> remedies = new LinkedHashMap<>();
    if (recordedReaders.suggestedShare != null) {
      remedies.put("share", recordedReaders.suggestedShare);
    } else if (recordedReaders.has("share") && count > from) {
      String added = count - from == 1 ? "" + from : from + "-" + (count - 1);
      remedies.put("share", recordedReaders.setting("share") + "," + added);
    } else if (!recordedReaders.has("share") && takesMore()) {
      remedies.put("topics", topic);
    }
    remedies.put("start", "earliest");
    if ("0ms".equals(recordedReaders.setting("discovery.interval"))) {
      remedies.put("discovery.interval", "30s");
    }
    remedies.put("exclude", "");
    remedies.put("mode", "repair");
    return remedies;
  }

  /** {@code rollcall.topics} overrides these signs too, but does not remove their cause. */
  private boolean takesMore() {
    return recordedReaders.readers().stream()
        .allMatch(
            reader ->
                reader.topic.facts.refusal == null
                    && !reader.facts.lacksLastingLedger
                    && reader.topic.facts.failedStarts == 0
                    && !reader.facts.caller.equals(Caller.UNKNOWN_LIBRARY.stored()));
  }

  @Override
  Prediction with(Map<String, String> given) {
    if (from == 0) {
      return unknown("The partitions of " + topic + " are not known.");
    }
    Settings settings = RecordedReaders.forDryRun(given);
    List<DryRunReader> readers = recordedReaders.readers();
    new DryRun(readers, settings, recordedReaders.facts, from).growTo(count);
    boolean excluded = !given.getOrDefault("exclude", "").isEmpty();
    List<Prediction> predictions = new ArrayList<>();
    readers.forEach(reader -> predictions.add(of(reader, settings, excluded)));
    return Prediction.worstOf(predictions);
  }

  private Prediction of(DryRunReader reader, Settings settings, boolean excluded) {
    ReaderType readerType = reader.spec.readerType;
    boolean passedOver =
        !recordedReaders.has("exclude") && !recordedReaders.standing(Code.NOT_CHECKED).isEmpty();
    if (!readerType.discovers() && (!readerType.isJudged() || passedOver)) {
      return unknown("Rollcall does not judge which partitions of " + topic + " it reads.");
    }
    Finding unread =
        reader.findings().stream()
            .filter(finding -> finding.code() == Code.PARTITIONS_UNREAD)
            .filter(
                finding -> !finding.subject().equals("growth") || !partnersTakeTheRest(settings))
            .findFirst()
            .orElse(null);
    boolean late = readerType.subscribes() && (unread != null || !reader.moves.isEmpty());
    boolean ownListener = !readerType.readsInBatches() && reader.topic.facts.choosesStarts;
    if (late && unread != null && ownListener) {
      String why = "It chooses its starts itself, and has no offset for the new partitions of ";
      return new Prediction(Outcome.UNKNOWN, why + topic + " unless it seeks there too.");
    }
    if (late && reader.failsWithoutOffset() && unread != null) {
      String why = "With auto.offset.reset=none, it fails when it gets a new partition of ";
      return new Prediction(Outcome.STOPS, why + topic + ".")
          .advice("Set auto.offset.reset=earliest in the job's Kafka settings.");
    }
    if (unread != null) {
      return misses(reader, unread, excluded);
    }
    return reader.moves.isEmpty() ? leftAlone(reader, settings) : moved(reader, settings);
  }

  /** A share is tried together with those that are suggested for the partners. */
  private boolean partnersTakeTheRest(Settings settings) {
    Share own = Objects.requireNonNull(settings.shareOf(topic));
    boolean asItIs = own.toString().equals(recordedReaders.setting("share"));
    Set<Integer> taken = new TreeSet<>(own.among(count));
    for (RecordedReaders partner : recordedReaders.partners) {
      Map<String, Share> theirs =
          Share.parse(asItIs ? partner.setting("share") : String.valueOf(partner.suggestedShare));
      if (theirs != null) {
        theirs.values().forEach(share -> taken.addAll(share.among(count)));
      }
    }
    return IntStream.range(from, count).allMatch(taken::contains);
  }

  private Prediction misses(DryRunReader reader, Finding unread, boolean excluded) {
    String why =
        excluded
            ? "rollcall.exclude names " + topic + ", and the job by itself misses new partitions."
            : AFTER + unread.message();
    if (reader.spec.readerType.readsRanges() || reader.spec.readerType == ReaderType.PLAIN_ASSIGN) {
      why += " That holds unless each run takes its partitions from the cluster.";
    }
    if (recordedReaders.needsShare()) {
      why += " It has split " + topic + " with " + partners() + ".";
    }
    boolean looksWhole = reader.spec.readerType.subscribes() || recordedReaders.own.size() >= from;
    return new Prediction(Outcome.MISSES, why)
        .advice(unread.fix())
        .remark(
            looksWhole || recordedReaders.suggestedShare != null || recordedReaders.has("share")
                ? checkpointRemark(reader)
                : "That reads all of "
                    + topic
                    + ". If another job reads a part, give each a"
                    + " rollcall.share instead.");
  }

  private static String checkpointRemark(DryRunReader reader) {
    return reader.spec.readerType.checkpointsAdded()
        ? "Its checkpoint then names the new partitions, so list them in assign before you remove"
            + " Rollcall."
        : "";
  }

  private Prediction moved(DryRunReader reader, Settings settings) {
    Set<Integer> skipping = new TreeSet<>();
    reader.moves.forEach(
        (number, move) -> {
          if (move.start.skipped() > 0) {
            skipping.add(number);
          }
        });
    if (!skipping.isEmpty()) {
      String why = "With rollcall.start=latest, it reads " + named(skipping) + " from the end";
      return new Prediction(Outcome.MISSES, why + ", and skips what was written there before.");
    }
    Finding gaps = reader.finding(Code.OFFSET_GAPS).orElse(null);
    String them = named(reader.moves.keySet());
    if (gaps != null) {
      return new Prediction(Outcome.UNKNOWN, gaps.message()).advice(gaps.fix());
    }
    String why;
    if (reader.moves.values().stream()
        .anyMatch(move -> move.kind == AssignmentChange.Kind.REWIND)) {
      why =
          "It has no offset for "
              + them
              + " and would skip or fail there. Rollcall starts it at the first record.";
    } else {
      why =
          "It would not read "
              + them
              + " by itself. Rollcall adds what is missing, from the first record.";
    }
    Prediction repaired = new Prediction(Outcome.REPAIRED, why);
    if (recordedReaders.needsShare() && settings.shareOf(topic) == null) {
      repaired.warnings.add(
          "It has split " + topic + " with " + partners() + ", and would read their part too.");
      repaired.settings.put("share", String.valueOf(recordedReaders.suggestedShare));
    }
    return repaired;
  }

  private Prediction leftAlone(DryRunReader reader, Settings settings) {
    if (reader.facts.caller.equals(Caller.SELF_DISCOVERING.stored())
        && !reader.spec.readerType.subscribes()) {
      String why = "The library that drives it keeps its own list of the partitions of ";
      return new Prediction(Outcome.UNKNOWN, why + topic + ", and may or may not find new ones.");
    }
    String why;
    if (count == from) {
      why = "It already reads what it should of " + topic + ".";
    } else if (reader.spec.readerType.subscribes() || reader.spec.readerType.discovers()) {
      why = "It finds the new partitions of " + topic + ", and reads them from the first record.";
    } else if (settings.shareOf(topic) != null) {
      why = "No new partition lies in its share, " + settings.shareOf(topic) + ".";
    } else {
      why = "Another reader in its JVM takes the new partitions of " + topic + ".";
    }
    return new Prediction(Outcome.SAFE, why);
  }

  private String partners() {
    return Words.list(
        recordedReaders.partners.stream()
            .map(other -> other.job.equals(recordedReaders.job) ? "another of its JVMs" : other.job)
            .distinct()
            .collect(Collectors.toList()));
  }

  private String named(Set<Integer> partitions) {
    return Words.partitions(partitions) + " of " + topic;
  }
}
