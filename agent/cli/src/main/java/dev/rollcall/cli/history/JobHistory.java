package dev.rollcall.cli.history;

import dev.rollcall.model.findings.Level;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.Moment;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One job's streams while events are read, and what is left of those that were folded. */
@RequiredArgsConstructor
final class JobHistory {
  private static final int MAX_PAST_FINDINGS = 20;
  private static final int MAX_TRACES = 20;

  private final String name;
  private final Consumer<StreamStatus> retired;
  private final Map<List<String>, StreamStatus> streams = new LinkedHashMap<>();
  private final Map<String, Moment> lastOfRun = new HashMap<>();
  private final Set<String> runsSinceFold = new HashSet<>();

  /** The newest first. */
  private final List<FindingsLine> past = new ArrayList<>();

  /** By their sentence. */
  private final Map<String, FindingsLine> traces = new TreeMap<>();

  private long pastCount;

  /** Those of its streams together. */
  @Getter private long partitions;

  private boolean settled;

  /** Returns whether the event's stream is new. */
  boolean add(FindingsLine event) {
    if (event.isTrace()) {
      if (traces.size() < MAX_TRACES) {
        traces.merge(
            event.message, event, (one, other) -> one.time.isAfter(other.time) ? one : other);
      }
      return false;
    }
    return addToItsStream(event);
  }

  private boolean addToItsStream(FindingsLine event) {
    int before = streams.size();
    StreamStatus stream =
        streams.computeIfAbsent(
            Arrays.asList(event.run, event.stream),
            id -> new StreamStatus(name, event.run, event.stream));
    partitions -= stream.partitions();
    stream.add(event);
    partitions += stream.partitions();
    lastOfRun.merge(event.run, event.moment, Moment::later);
    runsSinceFold.add(event.run);
    return streams.size() > before;
  }

  Collection<StreamStatus> streams() {
    return streams.values();
  }

  /** Retires the streams that no line still to be read can make current again. */
  void fold() {
    List<StreamStatus> begun =
        streams().stream().filter(StreamStatus::wasOpened).collect(Collectors.toList());
    ReplacedStreams replaced = new ReplacedStreams(begun, lastOfRun);
    StreamStatus newest = begun.stream().max(Comparator.comparing(each -> each.last)).orElse(null);
    for (StreamStatus stream : begun) {
      // A killed run writes no end. Only its silence tells that it is over.
      boolean over = stream.hasEnded() ? stream.isWhole() : !runsSinceFold.contains(stream.run);
      boolean saysNothing = stream.hasEnded() && !stream.hasVerdict() && !stream.equals(newest);
      if (over && (saysNothing || replaced.isReplaced(stream))) {
        retire(stream);
      }
    }
    runsSinceFold.clear();
    lastOfRun.keySet().retainAll(streams().stream().map(s -> s.run).collect(Collectors.toSet()));
  }

  /** Returns null if no stream is left. */
  @Nullable JobHistory without(StreamStatus stream) {
    forget(stream);
    return streams.isEmpty() ? null : this;
  }

  JobStatus status(Instant silentBefore) {
    if (streams.isEmpty()) {
      traces.values().forEach(this::addToItsStream);
    }
    if (!settled) {
      List<StreamStatus> all = new ArrayList<>(streams());
      ReplacedStreams replaced = new ReplacedStreams(all, lastOfRun);
      // A consumer that closed before its first check says nothing against the others.
      boolean judged = all.stream().anyMatch(s -> s.hasVerdict() && !replaced.isReplaced(s));
      for (StreamStatus stream : all) {
        if (replaced.isReplaced(stream) || (judged && stream.hasEnded() && !stream.hasVerdict())) {
          retire(stream);
        } else {
          stream.everFound().stream().filter(found -> !stream.stands(found)).forEach(this::passed);
        }
      }
      settled = true;
    }
    return new JobStatus(name, streams(), past, pastCount, traces.values(), silentBefore);
  }

  private void retire(StreamStatus stream) {
    stream.everFound().forEach(this::passed);
    forget(stream);
  }

  private void forget(StreamStatus stream) {
    streams.remove(Arrays.asList(stream.run, stream.name));
    partitions -= stream.partitions();
    retired.accept(stream);
  }

  private void passed(FindingsLine found) {
    if (found.level != Level.INFO) {
      pastCount++;
      past.add(found);
      past.sort(Comparator.comparing(event -> event.time, Comparator.reverseOrder()));
      if (past.size() > MAX_PAST_FINDINGS) {
        past.remove(MAX_PAST_FINDINGS);
      }
    }
  }
}
