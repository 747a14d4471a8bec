package dev.rollcall.readers.runtime;

import dev.rollcall.core.ReaderStatus;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.StandingFindings;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** One reader's latest status. The core's thread publishes it, and the job's threads read it. */
@RequiredArgsConstructor
final class PublishedStatus {
  final ReaderSpec spec;

  /** Whether the job has dropped the reader without closing it. */
  final BooleanSupplier gone;

  volatile ReaderStatus latest = new ReaderStatus();
  volatile boolean hasPlan;
  volatile boolean wantsPositions;

  /** Tells what the job's thread has not told yet. It runs as the JVM ends. */
  volatile Runnable atExit = () -> {};

  private final FindingSink sink;
  private final Gauges gauges = new Gauges();
  private final StandingFindings said = new StandingFindings();
  private @Nullable Origin origin;

  void begin(Origin named) {
    origin = named;
    sink.opened(named);
  }

  void ifBegun(Consumer<Origin> use) {
    if (origin != null) {
      use.accept(origin);
    }
  }

  /** The sinks get the findings first, so that a job that sees the status can wait for them. */
  void publish(ReaderStatus status) {
    Origin named = Objects.requireNonNull(origin);
    for (Finding withdrawn : said.absentFrom(status.findings)) {
      sink.resolved(named, withdrawn);
      said.remove(withdrawn);
    }
    for (Finding finding : status.findings) {
      if (said.lacks(finding, (told, current) -> current.saysTheSameAs(told))) {
        sink.found(named, finding);
      }
      // Only now, so that one that an error has kept from the sinks is said at the next step.
      said.put(finding);
    }
    status.gauges.forEach(gauges::set);
    if (status.snapshot != null) {
      sink.recorded(named, status.snapshot);
    }
    if (status.checkEnded) {
      sink.checked(named, status.findings, gauges);
      wantsPositions = true;
    }
    latest = status;
    hasPlan = status.hasPlan();
  }

  void withdrawPlan() {
    ReaderStatus without = new ReaderStatus();
    without.findings.addAll(latest.findings);
    without.catchingUp.addAll(latest.catchingUp);
    latest = without;
    hasPlan = false;
  }
}
