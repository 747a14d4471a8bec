package dev.rollcall.store.findings;

import dev.rollcall.boot.StandardError;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.support.worker.Worker;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Hands events to the findings file, and waits for the disk only while the disk keeps up. */
@RequiredArgsConstructor
public final class FindingsFile implements FindingSink {
  /** It waits at all because a job may exit right after a finding, as strict mode makes it. */
  private static final long TIMEOUT_MILLIS = 1_000;

  private static final int LONGEST_BACKLOG = 1_000;

  private final Supplier<@Nullable String> place;
  private final Worker worker = new Worker("rollcall-findings");
  private final AtomicBoolean complained = new AtomicBoolean();
  private volatile boolean lagging;

  /** The worker alone uses it. */
  private @Nullable FindingsWriter writer;

  private interface Step {
    void on(FindingsWriter writer, Instant time) throws IOException;
  }

  @Override
  public void opened(Origin origin) {
    record((file, time) -> file.opened(origin, time));
  }

  @Override
  public void found(Origin origin, Finding finding) {
    record((file, time) -> file.found(origin, finding, time));
  }

  @Override
  public void resolved(Origin origin, Finding finding) {
    record((file, time) -> file.resolved(origin, finding, time));
  }

  @Override
  public void checked(Origin origin, List<Finding> standing, Gauges gauges) {
    List<Finding> copy = new ArrayList<>(standing);
    record((file, time) -> file.checked(origin, copy, time));
  }

  @Override
  public void recorded(Origin origin, StreamSnapshot state) {
    record((file, time) -> file.recorded(origin, state, time));
  }

  @Override
  public void closed(Origin origin) {
    record((file, time) -> file.closed(origin, time));
  }

  private void record(Step step) {
    String path = place.get();
    if (path == null) {
      return;
    }
    if (path.startsWith("~/")) {
      complain(path, "this user has no home folder");
      return;
    }
    if (worker.backlog() >= LONGEST_BACKLOG) {
      complain(path, "it does not answer");
      return;
    }
    Instant time = Instant.ofEpochMilli(System.currentTimeMillis());
    if (lagging) {
      worker.run(() -> write(path, step, time), 0);
    } else if (!worker.run(() -> write(path, step, time), TIMEOUT_MILLIS)) {
      lagging = true;
    }
  }

  private void write(String path, Step step, Instant time) {
    try {
      if (writer == null || !writer.isAt(path)) {
        writer = new FindingsWriter(path);
        complained.set(false);
      }
      step.on(writer, time);
    } catch (IOException | RuntimeException failure) {
      complain(path, Words.cause(failure));
    }
    if (worker.backlog() == 0) {
      lagging = false;
    }
  }

  private void complain(String path, String why) {
    if (!complained.getAndSet(true)) {
      String problem = "The findings file " + path + " cannot be written (" + why + ").";
      StandardError.warn(Words.oneLine(problem + " Findings still go to the log."));
    }
  }
}
