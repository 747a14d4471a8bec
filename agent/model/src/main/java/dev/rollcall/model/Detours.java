package dev.rollcall.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import lombok.Value;
import lombok.With;

/** What the ledger keeps of the detours in one partition. It is immutable. */
@Value
@With
public class Detours {
  public static final Detours NONE =
      new Detours(0, Collections.emptyList(), Ranges.NONE, Ranges.NONE, 0);

  private static final int MOST = 8;

  /** Of two records of one partition, the one with the higher number is the later. */
  long serial;

  /** Those whose offsets the job's store may still hold. The oldest comes first. */
  List<Detour> taken;

  /** Slices that were begun, and have not been seen to end. */
  Ranges tried;

  /** Slices that have failed, or were begun twice in vain. */
  Ranges givenUp;

  /** The token of the setting that they were tried for. */
  int request;

  /** The same with one more. The oldest two become one, which goes on at the lower live offset. */
  public Detours plus(Detour next) {
    List<Detour> all = new ArrayList<>(taken);
    all.add(next);
    if (all.size() > MOST) {
      Detour oldest = all.remove(0);
      OffsetRange after = all.get(0).slice();
      if (oldest.slice().until() == after.from()) {
        all.set(
            0, new Detour(new OffsetRange(oldest.slice().from(), after.until()), oldest.live()));
      }
    }
    return withTaken(Collections.unmodifiableList(all));
  }

  /**
   * Where a job goes on that starts at this offset, if a detour can have left it in its store.
   *
   * @param processedUntil how far the live records are known to be processed
   */
  public OptionalLong liveOffsetFor(long start, long processedUntil) {
    OptionalLong afterSlice =
        lastLiveOffset(slice -> slice.from() < start && start <= slice.until());
    OptionalLong live =
        afterSlice.isPresent() ? afterSlice : lastLiveOffset(slice -> slice.from() == start);
    // The store may hold that offset by chance, with live batches before the detour still to run.
    return live.isPresent() ? OptionalLong.of(Math.min(live.getAsLong(), processedUntil)) : live;
  }

  public Detours later(Detours other) {
    return serial >= other.serial ? this : other;
  }

  private OptionalLong lastLiveOffset(Predicate<OffsetRange> ofSlice) {
    return taken.stream().filter(each -> ofSlice.test(each.slice())).mapToLong(Detour::live).max();
  }
}
