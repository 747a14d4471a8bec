package dev.rollcall.core;

import dev.rollcall.core.sizes.SizeVerdict;
import dev.rollcall.core.step.AssignmentChange;
import dev.rollcall.model.Detour;
import dev.rollcall.model.LargeRecord;
import dev.rollcall.model.OffsetRange;
import dev.rollcall.model.Partition;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import lombok.ToString;
import org.jspecify.annotations.Nullable;

/** All that the core has to say about one reader now. */
@ToString
public final class ReaderStatus {
  /** The plan: what the job's own thread should apply, unless it has an event to tell first. */
  public final Map<Partition, AssignmentChange> moves = new TreeMap<>();

  /** Set if the fetch size should be raised. */
  public @Nullable SizeVerdict raise;

  /** Where a consumer should try a larger fetch, each with the size. */
  public final List<LargeRecord> stalled = new ArrayList<>();

  /** Whether the job should wait for an answer that is still out. */
  public boolean waiting;

  /** Whether a check has ended, and whatever it decided has been applied. */
  public boolean checkEnded;

  public final Set<Partition> catchingUp = new HashSet<>();

  /** The next range to replay, in each partition that may take a detour now. */
  public final Map<Partition, OffsetRange> replays = new TreeMap<>();

  /** The detours under way that the ledger has. */
  public final Map<Partition, Detour> recordedDetours = new TreeMap<>();

  /** Whether it is about to get others. */
  public boolean awaitsLedger;

  /** The partitions whose backlog, or range to replay, must be read in one go. */
  public final Set<Partition> unpaced = new HashSet<>();

  /** The worst first. */
  public final List<Finding> findings = new ArrayList<>();

  public final Map<Gauges.Gauge, Long> gauges = new EnumMap<>(Gauges.Gauge.class);

  /** Set when a check has ended, and at the reader's end. */
  public @Nullable StreamSnapshot snapshot;

  public boolean hasPlan() {
    return raise != null || !moves.isEmpty();
  }
}
