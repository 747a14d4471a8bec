package dev.rollcall.core.history;

import dev.rollcall.model.Boundaries;
import dev.rollcall.model.Boundary;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import lombok.Value;

/**
 * Where the partitions go on that an earlier run added. The job's own store is the authority, so
 * the ledger counts only as far as the job's own offsets confirm it.
 */
@Value
public class Resumption {
  public static final Resumption NONE = new Resumption(Match.BETWEEN, Collections.emptyMap());

  /** Where the job's own offsets lie among the boundaries. */
  public enum Match {
    EQUAL,
    /** Between two, or below all. */
    BETWEEN,
    ABOVE_AFTER_KILL,
    /** The job has run without this ledger, or it is another job with the same name. */
    ABOVE_AFTER_END
  }

  Match match;

  /** A partition that is not here goes on from the log's start. */
  Map<Integer, Long> offsets;

  public static Resumption of(Boundaries ledger, Map<Integer, Long> own) {
    List<Boundary> all = ledger.all();
    Optional<Boundary> equal =
        all.stream()
            .filter(boundary -> boundary.isAt(own))
            .reduce((one, other) -> one.cappedAt(other.added()));
    if (equal.isPresent()) {
      return new Resumption(Match.EQUAL, equal.get().added());
    }
    Optional<Boundary> reached =
        all.stream()
            .filter(boundary -> boundary.isReachedBy(own))
            .reduce((earlier, later) -> later);
    if (!reached.isPresent()) {
      return NONE;
    }
    Map<Integer, Long> added = reached.get().added();
    if (!all.get(all.size() - 1).isReachedBy(own)) {
      return new Resumption(Match.BETWEEN, added);
    }
    return ledger.ended()
        ? new Resumption(Match.ABOVE_AFTER_END, added)
        : new Resumption(
            Match.ABOVE_AFTER_KILL, ledger.storeDrops() ? added : Collections.emptyMap());
  }
}
