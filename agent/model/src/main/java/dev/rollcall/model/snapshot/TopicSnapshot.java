package dev.rollcall.model.snapshot;

import java.util.ArrayList;
import java.util.List;
import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/** What one stream reads of one topic. */
@EqualsAndHashCode
public final class TopicSnapshot {
  public String topic = "";

  /** Whether {@code rollcall.exclude} names it. */
  public boolean excluded;

  /** Its partitions at the last answer, or 0 if the cluster was not asked or has not answered. */
  public int count;

  /** The stream's part of it, in the form of {@code rollcall.share}. */
  public @Nullable String share;

  /** Those that it holds, and those that nobody in its job reads. */
  public List<PartitionSnapshot> partitions = new ArrayList<>();

  /** The partitions that the job supplies, and that its share keeps it from reading. */
  public List<Integer> withheld = new ArrayList<>();

  public TopicFacts facts = new TopicFacts();
  public HistorySnapshot account = new HistorySnapshot();
  public LagSnapshot lag = new LagSnapshot();
}
