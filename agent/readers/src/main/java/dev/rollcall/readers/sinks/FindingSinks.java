package dev.rollcall.readers.sinks;

import dev.rollcall.boot.StandardError;
import dev.rollcall.model.findings.Finding;
import dev.rollcall.model.findings.FindingSink;
import dev.rollcall.model.findings.Gauges;
import dev.rollcall.model.findings.Origin;
import dev.rollcall.model.findings.Words;
import dev.rollcall.model.snapshot.StreamSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Passes everything on to several sinks, so that one that fails costs the others nothing. */
public class FindingSinks implements FindingSink {
  private final List<FindingSink> sinks = new CopyOnWriteArrayList<>();
  private final AtomicBoolean complained = new AtomicBoolean();

  public void add(FindingSink sink) {
    sinks.add(sink);
  }

  @Override
  public void found(Origin origin, Finding finding) {
    each(sink -> sink.found(origin, finding));
  }

  @Override
  public void resolved(Origin origin, Finding finding) {
    each(sink -> sink.resolved(origin, finding));
  }

  @Override
  public void checked(Origin origin, List<Finding> standing, Gauges gauges) {
    each(sink -> sink.checked(origin, standing, gauges));
  }

  @Override
  public void recorded(Origin origin, StreamSnapshot record) {
    each(sink -> sink.recorded(origin, record));
  }

  @Override
  public void opened(Origin origin) {
    each(sink -> sink.opened(origin));
  }

  @Override
  public void closed(Origin origin) {
    each(sink -> sink.closed(origin));
  }

  /** Waits for the sinks to have got all that was passed on so far, for a job that may end next. */
  public void awaitDelivery(long millis) {}

  void deliver(Runnable call) {
    call.run();
  }

  private void each(Consumer<FindingSink> call) {
    // A sink that is added later must not hear of what came before it.
    List<FindingSink> present = new ArrayList<>(sinks);
    deliver(() -> present.forEach(sink -> guarded(call, sink)));
  }

  private void guarded(Consumer<FindingSink> call, FindingSink sink) {
    try {
      call.accept(sink);
    } catch (RuntimeException | LinkageError failure) {
      if (!complained.getAndSet(true)) {
        String cause = Words.oneLine(Words.cause(failure));
        StandardError.warn("CHECK_FAILED A finding could not be passed on: " + cause);
      }
    }
  }
}
