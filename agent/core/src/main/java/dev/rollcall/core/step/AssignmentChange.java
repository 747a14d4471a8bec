package dev.rollcall.core.step;

import dev.rollcall.model.Partition;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import lombok.ToString;

/** Where the agent starts one partition. */
@ToString
public final class AssignmentChange {
  /** What the reader would do without it. */
  public enum Kind {
    /** It would not read the partition. */
    ADD,
    /** It would enter the partition at its end. */
    REWIND,
    /** It would ask for an offset that has expired. */
    SKIP,
    /** It would read again what was processed while the partition was an added one. */
    HAND_OVER,
    /** It would start where a detour has left its store, and read all after that again. */
    RETURN,
    /** It would go on reading an added partition that a sibling has taken. This has no start. */
    RELEASE,
    /** It would read a partition outside its share. This has no start. */
    WITHHOLD
  }

  public final Kind kind;
  public final StartOffset start;
  public final Reason why;

  public AssignmentChange(Kind kind, StartOffset start, Reason why) {
    this.kind = kind;
    this.start = start;
    this.why = why;
  }

  /** The partitions whose move is of this kind. */
  public static Set<Partition> of(Kind kind, Map<Partition, AssignmentChange> moves) {
    Set<Partition> partitions = new TreeSet<>();
    moves.forEach(
        (partition, move) -> {
          if (move.kind == kind) {
            partitions.add(partition);
          }
        });
    return partitions;
  }

  /** Whether it is to be left out for a reader that has got to its start by itself. */
  public boolean isOvertakenAt(long position) {
    if (kind == Kind.REWIND) {
      return start.source() == StartOffset.Source.TIME
          && position >= 0
          && position <= start.offset();
    }
    return (kind == Kind.SKIP || kind == Kind.HAND_OVER || kind == Kind.RETURN)
        && position > start.offset();
  }
}
