package dev.rollcall.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import lombok.Value;
import lombok.With;
import org.jspecify.annotations.Nullable;

/** A job's recent {@link Boundary boundaries} on one topic. It is immutable. */
@Value
@With
public class Boundaries {
  public static final Boundaries NONE = new Boundaries(Collections.emptyList(), null, false, false);

  static final int MOST = 32;

  /** The entry is written for each batch, so a wide topic keeps fewer boundaries. */
  private static final int MAX_OFFSETS = 10_000;

  /** Of starts, and of batches that succeeded. The oldest comes first. */
  List<Boundary> succeeded;

  /** Of the last batch that was submitted, if it comes after those. */
  @Nullable Boundary submitted;

  /** Whether the run that wrote the last one has recorded its end. */
  boolean ended;

  /** Whether the job's store was seen to drop the offsets of added partitions. */
  boolean storeDrops;

  /** The oldest comes first. */
  public List<Boundary> all() {
    List<Boundary> all = new ArrayList<>(succeeded);
    if (submitted != null) {
      all.add(submitted);
    }
    return all;
  }

  /**
   * A store cannot tell two with the same own offsets apart, so they become the lower one. Those of
   * another list of own partitions go.
   */
  public Boundaries plus(Boundary next) {
    List<Boundary> kept = new ArrayList<>();
    Boundary last = next;
    for (Boundary earlier : succeeded) {
      if (earlier.own().equals(next.own())) {
        last = last.cappedAt(earlier.added());
      } else if (earlier.own().keySet().equals(next.own().keySet())) {
        kept.add(earlier);
      }
    }
    kept.add(last);
    int room = Math.min(MOST, 1 + MAX_OFFSETS / (1 + next.own().size() + next.added().size()));
    kept.subList(0, Math.max(0, kept.size() - room)).clear();
    return withSucceeded(Collections.unmodifiableList(kept));
  }

  public Boundaries without(Set<Integer> partitions) {
    List<Boundary> kept = new ArrayList<>();
    succeeded.forEach(boundary -> kept.add(boundary.without(partitions)));
    return withSucceeded(Collections.unmodifiableList(kept))
        .withSubmitted(submitted == null ? null : submitted.without(partitions));
  }
}
