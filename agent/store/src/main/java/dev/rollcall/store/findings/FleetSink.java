package dev.rollcall.store.findings;

import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.snapshot.StreamSnapshot;
import dev.rollcall.support.worker.Worker;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** Notes events for a store. Only a JVM that is ending waits for them. */
@RequiredArgsConstructor
public final class FleetSink implements FindingSink {
  private final Supplier<@Nullable String> place;
  private @Nullable FleetWriter writer;
  private boolean hooked;
  private volatile boolean exiting;

  @Override
  public void opened(Origin origin) {
    news(origin, (stream, time) -> {});
  }

  @Override
  public void found(Origin origin, Finding finding) {
    news(origin, (stream, time) -> stream.found(finding, time));
  }

  @Override
  public void resolved(Origin origin, Finding finding) {
    news(origin, (stream, time) -> stream.resolved(finding));
  }

  @Override
  public void recorded(Origin origin, StreamSnapshot record) {
    note(origin, (stream, time) -> stream.recorded(record, time));
    if (record.urgent() && exiting) {
      exit();
    }
  }

  @Override
  public void checked(Origin origin, List<Finding> standing, Gauges gauges) {
    note(origin, (stream, time) -> stream.checked(standing, time));
  }

  /** Spark stops its streams in a shutdown hook, which may outlast ours. */
  @Override
  public void closed(Origin origin) {
    news(origin, LiveStream::closed);
    if (exiting) {
      exit();
    }
  }

  void exit() {
    exiting = true;
    FleetWriter current = writer();
    if (current != null) {
      current.flush();
    }
  }

  private void news(Origin origin, BiConsumer<LiveStream, Instant> change) {
    note(
        origin,
        (stream, time) -> {
          change.accept(stream, time);
          return true;
        });
  }

  private void note(Origin origin, BiPredicate<LiveStream, Instant> change) {
    FleetWriter current = writer();
    if (current != null) {
      Instant time = Instant.ofEpochMilli(System.currentTimeMillis());
      current.apply(origin, stream -> change.test(stream, time), time);
    }
  }

  private synchronized @Nullable FleetWriter writer() {
    String wanted = place.get();
    if (writer != null && !writer.place.equals(wanted)) {
      writer.retire();
      writer = null;
    }
    if (writer == null && wanted != null) {
      writer = new FleetWriter(wanted);
      if (!hooked) {
        hooked = true;
        addHook();
      }
    }
    return writer;
  }

  private void addHook() {
    try {
      Runtime.getRuntime()
          .addShutdownHook(Worker.daemons("rollcall-fleet-exit").newThread(this::exit));
    } catch (IllegalStateException | SecurityException endingOrForbidden) {
      exiting = endingOrForbidden instanceof IllegalStateException;
    }
  }
}
