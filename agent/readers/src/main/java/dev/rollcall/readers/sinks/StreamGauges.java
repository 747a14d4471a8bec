package dev.rollcall.readers.sinks;

import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Gauges.Gauge;
import dev.rollcall.model.findings.Level;
import java.util.List;
import java.util.concurrent.TimeUnit;
import lombok.RequiredArgsConstructor;

/** Shows a stream's live gauges as an MBean's attributes. */
@RequiredArgsConstructor
final class StreamGauges implements StreamMBean {
  private final Gauges gauges;
  private final long firstCheckMillis = System.currentTimeMillis();
  private volatile long errors;
  private volatile long warnings;

  void count(List<Finding> standing) {
    errors = standing.stream().filter(finding -> finding.level() == Level.ERROR).count();
    warnings = standing.stream().filter(finding -> finding.level() == Level.WARN).count();
  }

  @Override
  public long getPartitionsKnown() {
    return gauges.get(Gauge.PARTITIONS_KNOWN);
  }

  @Override
  public long getPartitionsRead() {
    return gauges.get(Gauge.PARTITIONS_READ);
  }

  @Override
  public long getPartitionsAdded() {
    return gauges.get(Gauge.PARTITIONS_ADDED);
  }

  @Override
  public long getPartitionsUnread() {
    return gauges.get(Gauge.PARTITIONS_UNREAD);
  }

  @Override
  public long getBacklog() {
    return gauges.get(Gauge.BACKLOG);
  }

  @Override
  public long getExpired() {
    return gauges.get(Gauge.EXPIRED);
  }

  @Override
  public long getSkipped() {
    return gauges.get(Gauge.SKIPPED);
  }

  @Override
  public long getRepeated() {
    return gauges.get(Gauge.REPEATED);
  }

  @Override
  public long getReplayRemaining() {
    return gauges.get(Gauge.REPLAY_REMAINING);
  }

  @Override
  public long getReplayed() {
    return gauges.get(Gauge.REPLAYED);
  }

  @Override
  public long getLagRecords() {
    return gauges.get(Gauge.LAG_RECORDS);
  }

  @Override
  public long getLagSeconds() {
    return gauges.get(Gauge.LAG_SECONDS);
  }

  @Override
  public long getSecondsToExpiry() {
    return gauges.get(Gauge.EXPIRY_SECONDS);
  }

  @Override
  public long getCatchUpSeconds() {
    return gauges.get(Gauge.CATCH_UP_SECONDS);
  }

  @Override
  public long getLostFromEpochSeconds() {
    return gauges.get(Gauge.LOST_FROM);
  }

  @Override
  public long getLostUntilEpochSeconds() {
    return gauges.get(Gauge.LOST_UNTIL);
  }

  @Override
  public long getFetchSize() {
    return gauges.get(Gauge.FETCH_SIZE);
  }

  @Override
  public long getFetchLimit() {
    return gauges.get(Gauge.FETCH_LIMIT);
  }

  @Override
  public long getLastGoodCheckAgeSeconds() {
    long good = gauges.get(Gauge.LAST_GOOD_CHECK);
    long since = good == Gauges.UNKNOWN ? firstCheckMillis : good;
    return TimeUnit.MILLISECONDS.toSeconds(Math.max(0, System.currentTimeMillis() - since));
  }

  @Override
  public long getErrorFindings() {
    return errors;
  }

  @Override
  public long getWarnFindings() {
    return warnings;
  }
}
