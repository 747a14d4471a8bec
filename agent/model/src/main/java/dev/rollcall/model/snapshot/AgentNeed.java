package dev.rollcall.model.snapshot;

import java.util.ArrayList;
import java.util.List;
import lombok.EqualsAndHashCode;
import lombok.RequiredArgsConstructor;

/** One way in which a stream depends on the agent, or may. */
@EqualsAndHashCode
public final class AgentNeed {
  /** What was seen. {@code docs/audit.md} tells what follows from each. */
  @RequiredArgsConstructor
  public enum Cause {
    FIXED_LIST(true),
    ASSIGN_OPTION(true),
    DROPPED(true),
    NARROWED(true),
    FETCH_RAISED(true),
    ONLY_REPORTED(true),
    NEWLY_STARTED(false),
    UNCOMMITTED(false),
    IN_CHECKPOINT(false),
    MOVED_UP(false),
    BACKLOG(false),
    DETOUR(false),
    UNDECIDED(false);

    /** Whether a start without the agent is known to go wrong. */
    public final boolean isCertain;
  }

  /** The name of a {@link Cause}. It is text, so that one of a later release can be read. */
  public String cause = "";

  public List<Integer> partitions = new ArrayList<>();

  /** The setting that ends it, or empty. */
  public String detail = "";
}
