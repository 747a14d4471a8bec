package dev.rollcall.cli.history;

import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import lombok.Getter;

/** How one job stands, over all its runs. */
@Getter
public final class JobStatus {
  private final String name;

  /** The streams that nothing has replaced, the worst first. There is at least one. */
  private final List<StreamStatus> streams;

  /** The newest warnings and errors that were resolved or belong to a replaced stream. */
  private final List<FindingsLine> past;

  private final long pastCount;
  private final Health health;

  /** Whether it was last heard of longer ago than {@code --max-age}. */
  private final boolean isSilent;

  /** Sentences on what its findings lack: its silence, and what a bound of the store dropped. */
  private final List<String> gaps = new ArrayList<>();

  JobStatus(
      String name,
      Collection<StreamStatus> current,
      List<FindingsLine> past,
      long pastCount,
      Collection<FindingsLine> traces,
      Instant silentBefore) {
    this.name = name;
    this.past = past;
    this.pastCount = pastCount;
    streams = new ArrayList<>(current);
    streams.sort(Comparator.comparing(Health::of));
    isSilent = lastHeard().isBefore(silentBefore);
    Health worst = Health.of(streams.get(0));
    health = isSilent && worst != Health.ERROR ? Health.SILENT : worst;
    if (isSilent) {
      gaps.add(
          "SILENT since "
              + toSecond(lastHeard())
              + ", which is longer ago than --max-age. What the job has done since is not known.");
    }
    traces.forEach(
        trace -> gaps.add("DROPPED up to " + toSecond(trace.time) + ": " + trace.message));
  }

  private static Instant toSecond(Instant time) {
    return time.truncatedTo(ChronoUnit.SECONDS);
  }

  /** The codes of the findings that stand. */
  public Set<String> codes() {
    Set<String> codes = new LinkedHashSet<>();
    streams.forEach(stream -> stream.standing().forEach(found -> codes.add(found.code)));
    return codes;
  }

  public Instant lastHeard() {
    return streams.stream().map(stream -> stream.last).reduce(Instant.MIN, StreamStatus::later);
  }
}
