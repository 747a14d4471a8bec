package dev.rollcall.cli.plan;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** What a change does to one job: the worst over its streams, and one fix for them all. */
@RequiredArgsConstructor
public final class JobPlan {
  private static final int MAX_SENTENCES = 8;

  /** The settings that list topics. A new value must keep the job's other topics. */
  private static final List<String> LISTS = Arrays.asList("topics", "exclude", "share");

  @Getter private final String job;
  @Getter private Instant lastHeard = Instant.MIN;

  /** Rollcall's settings to give it, without their prefix. */
  @Getter private final Map<String, String> settings = new TreeMap<>();

  final List<RecordedReaders> allReaders = new ArrayList<>();
  private final List<Prediction> predictions = new ArrayList<>();
  private final Map<String, Map<String, String>> changesByTopic = new TreeMap<>();

  void heardAt(Instant time) {
    lastHeard = time.isAfter(lastHeard) ? time : lastHeard;
  }

  void add(Prediction prediction) {
    predictions.add(prediction);
  }

  void add(RecordedReaders recordedReaders, Prediction prediction) {
    add(prediction);
    changesOf(recordedReaders).putAll(prediction.settings);
  }

  /** Joins the settings that its topics need. */
  void finish() {
    changesByTopic.values().forEach(settings::putAll);
    for (RecordedReaders recordedReaders : allReaders) {
      // Once it repairs, it might take its partner's partitions of any topic.
      if (settings.containsKey("mode") && recordedReaders.needsShare()) {
        changesOf(recordedReaders).put("share", String.valueOf(recordedReaders.suggestedShare));
        changesOf(recordedReaders).put("exclude", "");
        settings.put("share", "");
        if (recordedReaders.has("exclude")) {
          settings.put("exclude", "");
        }
      }
    }
    LISTS.forEach(name -> settings.computeIfPresent(name, (any, old) -> listOf(name)));
  }

  /** Whether the change concerns it at all. */
  public boolean isConcerned() {
    return !predictions.isEmpty();
  }

  public Outcome outcome() {
    return isConcerned() ? Prediction.worstOf(predictions).outcome : Outcome.SAFE;
  }

  /** Tells of all that goes wrong, the worst first, or else of what leads to the outcome. */
  public String why() {
    if (!isConcerned()) {
      return "It reads no topic that changes.";
    }
    Outcome worst = outcome();
    return join(
        predictions.stream()
            .filter(each -> each.outcome == worst || !each.outcome.copes())
            .sorted((one, other) -> one.outcome.compareTo(other.outcome))
            .map(each -> each.why));
  }

  /** Empty if there is nothing to do. */
  public String fix() {
    StringJoiner options = new StringJoiner(" ", "Run it with ", ".").setEmptyValue("");
    settings.forEach((name, value) -> options.add("-Drollcall." + name + "=" + value));
    return join(
        Stream.concat(
            Stream.of(options.toString()),
            predictions.stream().map(each -> each.settings.isEmpty() ? each.advice : each.remark)));
  }

  /** What else the change puts at risk, such as its heap. */
  public List<String> warnings() {
    return predictions.stream()
        .flatMap(each -> each.warnings.stream())
        .distinct()
        .limit(MAX_SENTENCES)
        .collect(Collectors.toList());
  }

  private Map<String, String> changesOf(RecordedReaders recordedReaders) {
    return changesByTopic.computeIfAbsent(recordedReaders.topic, any -> new TreeMap<>());
  }

  private String listOf(String name) {
    Set<String> entries = new LinkedHashSet<>();
    for (RecordedReaders recordedReaders : allReaders) {
      entries.add(changesOf(recordedReaders).getOrDefault(name, recordedReaders.setting(name)));
    }
    entries.remove("");
    return String.join(",", entries);
  }

  private static String join(Stream<String> texts) {
    Collection<String> all =
        texts.filter(text -> !text.isEmpty()).distinct().collect(Collectors.toList());
    int more = all.size() - MAX_SENTENCES;
    return all.stream().limit(MAX_SENTENCES).collect(Collectors.joining(" "))
        + (more > 0 ? " And " + more + " more like that." : "");
  }
}
