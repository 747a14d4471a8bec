package dev.rollcall.core.reader;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.boot.settings.Units;
import dev.rollcall.model.client.KafkaSettings;
import java.util.Objects;
import java.util.regex.Pattern;
import lombok.Getter;
import org.jspecify.annotations.Nullable;

/** What never changes about a reader. Each instance is one reader. */
public final class ReaderSpec {
  private static final String BY_DURATION = "by_duration:";

  public final ReaderType readerType;
  public final String cluster;

  /** Equal for readers that can share their look-ups. */
  public final Object connection;

  public final String job;
  public final @Nullable String group;

  /** Whether a partition without an offset starts beyond its first record, or fails the job. */
  public final boolean resetSkips;

  /** Whether it starts at its end. */
  public final boolean resetsToEnd;

  /** How far back from now it starts under {@code by_duration}, or else 0. */
  public final long resetMillis;

  /** Whether it fails there, and so never skips in silence. */
  public final boolean resetFails;

  public final boolean readsCommittedOnly;

  /** Whether its client commits with no call from the job. */
  public final boolean commitsByItself;

  /**
   * Whether its brokers share out new partitions at once, and tell only the members that get any.
   */
  public final boolean assignedByBroker;

  /** Null for a reader that minds no gaps. */
  @Getter private @Nullable GapSupport gaps;

  @Getter private Caller caller = Caller.JOB;

  /** Whether it takes its offsets from a checkpoint. */
  @Getter private boolean isRecovered;

  /** Whether only its stored offsets are seen, once. */
  @Getter private boolean isOffline;

  /** Whether it is run again from a snapshot, on a cluster that is made up. */
  @Getter private boolean isDryRun;

  @Getter private long batchMillis;

  /** Whether a window or a state is built from its batches. */
  @Getter private boolean feedsWindowOrState;

  @Getter private @Nullable Pattern pattern;

  /** The time before which the job wants no record, if it has said so. */
  @Getter private @Nullable Long startingTime;

  /** The ledger on its Spark driver's default file system, unless that is local. */
  private @Nullable String driversLedger;

  /** Whether a cluster manager has placed its driver, whose next start has another home folder. */
  private boolean isInClusterMode;

  public ReaderSpec(
      ReaderType readerType, String cluster, Object connection, String job, KafkaSettings kafka) {
    this.readerType = readerType;
    this.cluster = cluster;
    this.connection = connection;
    this.job = job;
    this.group = kafka.group();
    String reset = kafka.text("auto.offset.reset");
    this.resetSkips = reset == null || !reset.matches("(?i)earliest|smallest");
    this.resetsToEnd = reset == null || reset.matches("(?i)latest|largest");
    this.resetMillis =
        reset != null && reset.startsWith(BY_DURATION)
            ? Math.max(0, Units.isoMillis(reset.substring(BY_DURATION.length())))
            : 0;
    this.commitsByItself =
        group != null && !"false".equalsIgnoreCase(kafka.text("enable.auto.commit"));
    this.resetFails = "none".equalsIgnoreCase(reset);
    this.readsCommittedOnly = "read_committed".equalsIgnoreCase(kafka.text("isolation.level"));
    this.assignedByBroker = "consumer".equalsIgnoreCase(kafka.text("group.protocol"));
  }

  /** Adds what is known of a Spark direct stream. */
  public ReaderSpec batches(long millis, @Nullable GapSupport gapSupport, boolean fromCheckpoint) {
    batchMillis = millis;
    gaps = gapSupport;
    isRecovered = fromCheckpoint;
    return this;
  }

  public ReaderSpec feedingWindowOrState(boolean feeds) {
    feedsWindowOrState = feeds;
    return this;
  }

  /** Adds the pattern that a subscriber gave in place of topics. */
  public ReaderSpec matching(@Nullable Pattern topics) {
    pattern = topics;
    return this;
  }

  public ReaderSpec startingAt(@Nullable Long time) {
    startingTime = time;
    return this;
  }

  /** Adds what is known of the Spark driver that it runs in. */
  public ReaderSpec inDriver(@Nullable String defaultLedger, boolean clusterMode) {
    driversLedger = defaultLedger;
    isInClusterMode = clusterMode;
    return this;
  }

  /** Where its ledger is, or null if it has none. */
  public @Nullable String ledger(Settings settings) {
    return settings.ledger(driversLedger);
  }

  /** Whether its next start will find no ledger, though the user has not chosen that. */
  public boolean lacksLastingLedger(Settings settings) {
    return isInClusterMode && driversLedger == null && !settings.namesLedger();
  }

  public ReaderSpec calledBy(Caller code) {
    caller = code;
    return this;
  }

  public ReaderSpec markOffline() {
    isOffline = true;
    return this;
  }

  public ReaderSpec markDryRun() {
    isDryRun = true;
    return this;
  }

  /** Readers in different groups do different work, so neither stands in for the other. */
  public boolean sharesGroupWith(ReaderSpec other) {
    return Objects.equals(group, other.group);
  }

  /** Without the connection, which may hold a login. */
  @Override
  public String toString() {
    return readerType + " " + job;
  }
}
