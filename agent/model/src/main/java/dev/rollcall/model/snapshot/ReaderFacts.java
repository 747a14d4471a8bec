package dev.rollcall.model.snapshot;

import java.util.Map;
import java.util.TreeMap;
import lombok.EqualsAndHashCode;
import org.jspecify.annotations.Nullable;

/**
 * What {@code plan} needs to know of a reader. Kinds are text, so that one of a later release costs
 * no line. Of the job's Kafka settings it holds sizes alone, never a login.
 */
@EqualsAndHashCode
public final class ReaderFacts {
  public String style = "";
  public String caller = "";
  public @Nullable String gaps;

  /** What {@code auto.offset.reset} comes to: {@code earliest}, {@code latest} or {@code none}. */
  public String reset = "";

  /** Those of Rollcall's that bear on a change and hold for all topics, without their prefix. */
  public Map<String, String> settings = new TreeMap<>();

  /** Whether it runs in cluster mode, with a ledger that ends with its driver. */
  public boolean lacksLastingLedger;

  public String client = "";
  public boolean oldClient;
  public boolean canRaise;

  /** The job's own, by Kafka's names for them. */
  public Map<String, String> sizes = new TreeMap<>();

  /** The fetch size that the agent has set, or 0. */
  public long raisedTo;

  public int receiverThreads;
  public @Nullable String workers;
  public long heapBytes;
  public int coresPerExecutor;
}
