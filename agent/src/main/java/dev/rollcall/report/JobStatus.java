package dev.rollcall.report;

import dev.rollcall.findings.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** How one job stands, over all its runs. */
public final class JobStatus {
  private final String name;
  private final List<StreamStatus> streams = new ArrayList<>();
  private final List<Event> past = new ArrayList<>();
  private final Health health;
  private final double unread;

  JobStatus(String name, Collection<StreamStatus> all) {
    this.name = name;
    Succession succession = new Succession(all);
    for (StreamStatus stream : all) {
      boolean replaced = succession.isReplaced(stream);
      if (!replaced) {
        streams.add(stream);
      }
      stream.everFound().stream()
          .filter(found -> found.level != Level.INFO && (replaced || !stream.stands(found)))
          .forEach(past::add);
    }
    // A consumer that closed before its first check says nothing against the others.
    if (streams.stream().anyMatch(StreamStatus::hasVerdict)) {
      streams.removeIf(stream -> stream.hasEnded() && !stream.hasVerdict());
    }
    streams.sort(Comparator.comparing(StreamStatus::health));
    past.sort(Comparator.<Event, Instant>comparing(event -> event.time).reversed());
    health = streams.get(0).health();
    unread =
        streams.stream()
            .flatMap(stream -> stream.partitions().values().stream())
            .flatMap(topic -> topic.values().stream())
            .mapToDouble(Bars::unread)
            .sum();
  }

  public String name() {
    return name;
  }

  public Health health() {
    return health;
  }

  /** The codes of the findings that stand. */
  public Set<String> codes() {
    Set<String> codes = new LinkedHashSet<>();
    streams.forEach(stream -> stream.standing().forEach(found -> codes.add(found.code)));
    return codes;
  }

  double unread() {
    return unread;
  }

  /** The streams that nothing has replaced, the worst first. */
  List<StreamStatus> streams() {
    return streams;
  }

  /** Warnings and errors that were resolved or belong to a replaced stream, the newest first. */
  List<Event> past() {
    return past;
  }

  Instant lastHeard() {
    return streams.stream().map(stream -> stream.last).reduce(Instant.MIN, StreamStatus::later);
  }
}
