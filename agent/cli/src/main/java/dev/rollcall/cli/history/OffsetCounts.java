package dev.rollcall.cli.history;

import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.PartitionState;
import dev.rollcall.model.Ranges;
import dev.rollcall.model.account.PartitionAccount;
import org.jspecify.annotations.Nullable;

/** One partition's offsets, counted by what became of them. Each is in one count. */
public final class OffsetCounts {
  public final int partition;
  public final boolean isRead;
  public final long read;
  public final long expired;
  public final long skipped;
  public final long waiting;

  /** The account knows of losses that the job has long gone past. */
  OffsetCounts(PartitionState state, @Nullable PartitionAccount account) {
    Long offset = state.offset();
    long position = offset == null ? 0 : Math.max(0, Math.min(offset, state.bounds().end()));
    Ranges processed = account == null ? Ranges.NONE : account.processed();
    Ranges gone = span(position, state.bounds().start()).minus(processed);
    gone = account == null ? gone : gone.plus(account.expired());
    Ranges passed = account == null ? Ranges.NONE : account.skipped().minus(gone);
    Ranges behind = span(0, position).plus(offset == null ? processed : Ranges.NONE);
    partition = state.partition().number();
    isRead = offset != null;
    read = behind.minus(gone).minus(passed).size();
    expired = gone.size();
    skipped = passed.size();
    waiting = span(0, state.bounds().end()).minus(behind).minus(gone).minus(passed).size();
  }

  public double unread() {
    return (double) expired + skipped + waiting;
  }

  private static Ranges span(long from, long until) {
    return from < until ? Ranges.NONE.plus(new OffsetRange(from, until)) : Ranges.NONE;
  }
}
