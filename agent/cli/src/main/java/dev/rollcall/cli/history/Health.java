package dev.rollcall.cli.history;

import dev.rollcall.model.findings.AttachMessage;
import dev.rollcall.model.findings.Code;
import dev.rollcall.model.findings.Level;
import dev.rollcall.store.findings.FindingsLine;
import dev.rollcall.store.findings.StreamStatus;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import lombok.Getter;
import lombok.RequiredArgsConstructor;

/** How a job or stream stands, the worst first. */
@RequiredArgsConstructor
public enum Health {
  ERROR("ERROR"),

  /** It was last heard of longer ago than {@code --max-age}. */
  SILENT("SILENT"),
  UNCHECKED("NOT CHECKED"),

  /** It was last heard of before a topic of its grew. */
  OUTDATED("OUTDATED"),
  WARN("WARN"),

  /** Nothing has failed, but the agent does not vouch for all that it reads. */
  UNJUDGED("NOT JUDGED"),
  /** The agent has mended it, and nothing is missing. */
  REPAIRED("REPAIRED"),
  OK("OK");

  private static final Set<Code> REPAIRS =
      EnumSet.of(
          Code.PARTITIONS_ADDED,
          Code.PARTITIONS_WITHHELD,
          Code.FETCH_RAISED,
          Code.STORE_DROPS_PARTITION);

  @Getter private final String label;

  /** Whether a check that should have told how it stands is missing. */
  public boolean lacksACheck() {
    return this == SILENT || this == UNCHECKED || this == OUTDATED;
  }

  public static Health of(FindingsLine found) {
    if (found.is(Code.CHECK_FAILED)) {
      return UNCHECKED;
    }
    if (found.is(Code.NOT_CHECKED)) {
      return UNJUDGED;
    }
    return found.level == Level.INFO ? OK : valueOf(found.level.name());
  }

  /** A stream is green only where the agent has said so. */
  public static Health of(StreamStatus stream) {
    List<FindingsLine> standing = stream.standing();
    Health worst = standing.isEmpty() ? OK : of(standing.get(0));
    boolean vouched =
        stream.name.equals(AttachMessage.JVM)
            || standing.stream().anyMatch(found -> found.is(Code.STREAM_OK));
    if (!stream.hasVerdict()) {
      return UNCHECKED;
    }
    if (worst == WARN && vouched) {
      return standing.stream().allMatch(found -> of(found) == OK || isRepair(found))
          ? REPAIRED
          : WARN;
    }
    return worst == OK && !vouched ? UNJUDGED : worst;
  }

  public static boolean isRepair(FindingsLine found) {
    return REPAIRS.stream().anyMatch(found::is);
  }
}
