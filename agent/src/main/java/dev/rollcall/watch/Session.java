package dev.rollcall.watch;

import dev.rollcall.cluster.Cluster;
import dev.rollcall.cluster.JobClient;
import dev.rollcall.findings.Words;
import dev.rollcall.model.Partition;
import dev.rollcall.settings.Mode;
import dev.rollcall.settings.Settings;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The thread and the connection that serve all streams of one cluster and login. Both end shortly
 * after the last stream does.
 */
final class Session implements Runnable {
  private static final long LINGER_MILLIS = 2_000;

  /** Streams that never look again must still be noticed when the job drops them. */
  private static final long LONGEST_NAP_MILLIS = 30_000;

  private final Watches watches;
  private final JobClient client;
  private final Map<StreamWatch, StreamCheck> streams = new LinkedHashMap<>();
  private @Nullable Cluster cluster;
  private @Nullable Settings connectedWith;
  private @Nullable Look look;
  private long glanceAt = Long.MAX_VALUE;
  private boolean ended;

  Session(Watches watches, JobClient client) {
    this.watches = watches;
    this.client = client;
  }

  /** Returns false if this session has ended, and a new one is needed. */
  synchronized boolean add(StreamWatch stream) {
    if (!ended) {
      streams.put(stream, new StreamCheck(stream, watches.siblings));
      notifyAll();
    }
    return !ended;
  }

  synchronized void remove(StreamWatch stream) {
    streams.remove(stream);
    notifyAll();
  }

  synchronized void wake() {
    notifyAll();
  }

  @Override
  public void run() {
    try {
      while (awaitWork()) {
        Settings settings = watches.settings();
        Map<StreamWatch, StreamCheck> all = snapshot();
        all.keySet().stream().filter(stream -> stream.reader.isGone()).forEach(watches::close);
        checkThoseDue(snapshot(), settings);
        glance(snapshot(), settings);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      synchronized (this) {
        ended = true;
      }
      watches.ended(this);
      disconnect();
    }
  }

  private synchronized Map<StreamWatch, StreamCheck> snapshot() {
    return new LinkedHashMap<>(streams);
  }

  private synchronized boolean awaitWork() throws InterruptedException {
    long napEnd = Agenda.now() + LONGEST_NAP_MILLIS;
    long emptySince = Agenda.now();
    while (true) {
      long now = Agenda.now();
      long next = streams.isEmpty() ? emptySince + LINGER_MILLIS : Math.min(napEnd, glanceAt);
      for (StreamWatch stream : streams.keySet()) {
        next = Math.min(next, stream.agenda.dueAt());
      }
      if (next <= now) {
        ended = streams.isEmpty();
        return !ended;
      }
      boolean wasEmpty = streams.isEmpty();
      wait(next - now);
      emptySince = wasEmpty ? emptySince : Agenda.now();
    }
  }

  private void checkThoseDue(Map<StreamWatch, StreamCheck> due, Settings settings) {
    long now = Agenda.now();
    due.keySet().removeIf(stream -> stream.agenda.dueAt() > now);
    due.keySet().forEach(stream -> stream.agenda.begin());
    if (settings.mode() == Mode.OFF) {
      disconnect();
      due.keySet().forEach(stream -> stream.agenda.end(true, 0));
      return;
    }
    Set<String> topics = new TreeSet<>();
    Map<StreamWatch, StreamCheck> prepared = new LinkedHashMap<>();
    due.forEach(
        (stream, check) -> {
          if (survives(check, () -> topics.addAll(check.prepare(connect(settings), settings)))) {
            prepared.put(stream, check);
          } else {
            finish(stream, false, settings);
          }
        });
    prepared.forEach(
        (stream, check) -> {
          AtomicBoolean done = new AtomicBoolean();
          survives(check, () -> done.set(check.run(lookAt(topics, settings))));
          finish(stream, done.get(), settings);
        });
    look = null;
  }

  private Look lookAt(Set<String> topics, Settings settings) {
    if (look == null) {
      look = new Look(connect(settings), settings, topics);
    }
    return look;
  }

  private void finish(StreamWatch stream, boolean done, Settings settings) {
    stream.reader.refreshPositions();
    stream.agenda.end(done, settings.discoveryMillis());
    watches.checked(stream);
  }

  /** Between checks, keeps an eye on the log's start wherever an added partition is behind. */
  private void glance(Map<StreamWatch, StreamCheck> all, Settings settings) {
    boolean due = Agenda.now() >= glanceAt;
    long next = due ? Long.MAX_VALUE : glanceAt;
    for (Map.Entry<StreamWatch, StreamCheck> each : all.entrySet()) {
      StreamWatch stream = each.getKey();
      Set<Partition> exposed = settings.repairs() ? stream.exposed() : Collections.emptySet();
      if (!exposed.isEmpty()) {
        if (due && needsCheck(each.getValue(), exposed, settings)) {
          stream.agenda.askSoon(true);
        }
        next = Math.min(next, Agenda.now() + stream.traits.glanceMillis);
      }
    }
    glanceAt = next;
  }

  private boolean needsCheck(StreamCheck check, Set<Partition> exposed, Settings settings) {
    try {
      return check.logStartMoved(connect(settings), exposed);
    } catch (IOException | RuntimeException | LinkageError forTheCheckToReport) {
      return true;
    }
  }

  private static boolean survives(StreamCheck check, Step step) {
    try {
      step.run();
      return true;
    } catch (IOException unanswered) {
      check.failed(String.valueOf(unanswered.getMessage()));
    } catch (RuntimeException | Error failure) {
      // An error that left this thread could end the job, through its uncaught-exception handler.
      check.failed(Words.cause(failure));
    }
    return false;
  }

  private Cluster connect(Settings settings) {
    if (connectedWith != settings) {
      disconnect();
    }
    if (cluster == null) {
      cluster = client.connect(settings);
      connectedWith = settings;
    }
    return cluster;
  }

  private void disconnect() {
    Cluster open = cluster;
    cluster = null;
    if (open != null) {
      open.close();
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
