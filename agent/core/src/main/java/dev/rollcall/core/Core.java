package dev.rollcall.core;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.client.Fetcher;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The state of all readers in a JVM. Each public method is one step: it takes in an event, decides
 * anew for the readers that the event concerns, and asks for what they lack. Decisions follow from
 * the state alone, so a plan that has lost its grounds is simply not offered again.
 */
public final class Core {
  final Effects effects;

  /** In the order in which they began to read, after those that have not. */
  final Map<ReaderSpec, ReaderState> readers = new LinkedHashMap<>();

  /** Those that the user gave, but only reporting while they misspell a topic. */
  Settings settings;

  MisspeltTopics misspelt;
  long now;
  long step;

  private final Map<Object, CheckSchedule> schedules = new LinkedHashMap<>();
  private final Set<ReaderState> concerned = new LinkedHashSet<>();
  private long wakeAt = Decision.NEVER;

  public Core(Settings settings, Effects effects) {
    this.settings = settings;
    this.effects = effects;
    this.misspelt = new MisspeltTopics(this, settings);
  }

  /** When {@link #wake} is next due, or {@link Long#MAX_VALUE}. */
  public long wakeAt() {
    return wakeAt;
  }

  public void join(ReaderSpec reader, Fetcher fetcher, long time) {
    step(time, () -> readers.put(reader, new ReaderState(this, reader, fetcher)));
  }

  /** An event of one reader. One that comes after its end is dropped. */
  public void tell(ReaderSpec spec, Consumer<ReaderState> event, long time) {
    ReaderState reader = readers.get(spec);
    if (reader != null) {
      concerned.add(reader);
      step(time, () -> event.accept(reader));
    }
  }

  public void answered(LookupRequest request, LookupResponse answer, long time) {
    concerned.addAll(request.readers);
    Settings changed = misspelt.answered(request, answer);
    if (changed != null) {
      settings = changed;
      concerned.addAll(readers.values());
    }
    step(time, () -> openOf(request).forEach(reader -> reader.answered(request, answer)));
  }

  /** Ends a check. The limits are null if the cluster had failed. */
  public void limitsAnswered(
      LookupRequest request, @Nullable Map<String, TopicLimits> limits, long time) {
    concerned.addAll(request.readers);
    scheduleOf(request.connection).checkEnded(time);
    step(
        time, () -> openOf(request).forEach(reader -> reader.size.limitsAnswered(request, limits)));
  }

  public void boundsAnswered(Object connection, Map<Partition, Bounds> bounds, long time) {
    scheduleOf(connection).glanceEnded(time);
    List<ReaderState> sharing = readersOn(connection);
    concerned.addAll(sharing);
    step(time, () -> sharing.forEach(reader -> reader.forEach(bounds, TopicState::glanced)));
  }

  public void settingsChanged(Settings changed, long time) {
    settings = changed;
    misspelt = new MisspeltTopics(this, changed);
    concerned.addAll(readers.values());
    step(time, () -> readers.values().forEach(ReaderState::checkAgain));
  }

  public void wake(long time) {
    readers.values().stream()
        .filter(reader -> reader.decision.wakeAt <= time)
        .forEach(concerned::add);
    step(time, () -> {});
  }

  /** The reader, and those that could be its siblings. */
  List<ReaderState> kinOf(ReaderState reader) {
    List<ReaderState> kin = new ArrayList<>(readers.values());
    kin.removeIf(other -> other != reader && !other.spec.isKinOf(reader.spec));
    return kin;
  }

  /** What one reader holds bears on the plans of all its kin. */
  void holdingsChanged(ReaderState reader) {
    concerned.addAll(kinOf(reader));
  }

  private void step(long time, Runnable event) {
    now = time;
    step++;
    event.run();
    List<ReaderState> deciding = new ArrayList<>(concerned);
    concerned.clear();
    for (ReaderState reader : deciding) {
      if (reader.reading && readers.containsKey(reader.spec)) {
        scheduleOf(reader.spec.connection);
        effects.publish(reader.spec, reader.decide());
      }
    }
    wakeAt = Decision.NEVER;
    schedules.values().removeIf(CheckSchedule::isUnused);
    if (settings.mode() != Mode.OFF) {
      schedules.values().forEach(schedule -> wakeAt = Math.min(wakeAt, schedule.askIfDue()));
    }
  }

  List<ReaderState> readersOn(Object connection) {
    List<ReaderState> sharing = new ArrayList<>(readers.values());
    sharing.removeIf(reader -> !reader.reading || !reader.spec.connection.equals(connection));
    return sharing;
  }

  private CheckSchedule scheduleOf(Object connection) {
    return schedules.computeIfAbsent(connection, key -> new CheckSchedule(this, key));
  }

  private List<ReaderState> openOf(LookupRequest request) {
    request.readers.removeIf(reader -> !readers.containsKey(reader.spec));
    return request.readers;
  }
}
