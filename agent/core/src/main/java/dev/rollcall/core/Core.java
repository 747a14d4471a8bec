package dev.rollcall.core;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.NamedRange;
import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.Event.Answered;
import dev.rollcall.core.Event.BoundsAnswered;
import dev.rollcall.core.Event.LimitsAnswered;
import dev.rollcall.core.Event.SettingsChanged;
import dev.rollcall.core.Event.Told;
import dev.rollcall.core.partitions.MisspeltTopics;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.core.step.Decision;
import dev.rollcall.core.step.Request;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import lombok.Getter;

/**
 * The state of all readers in a JVM. A step takes in events, decides anew for the readers that they
 * concern, and asks for what those lack. Decisions follow from the state alone, so a plan that has
 * lost its grounds is simply not offered again.
 */
public final class Core {
  private final Moment moment;
  private final DoubleSupplier random;
  private final SharedTopics sharedTopics = new SharedTopics();
  private final Map<ReaderSpec, ReaderState> readers = new LinkedHashMap<>();
  private final Map<Object, CheckSchedule> schedules = new LinkedHashMap<>();
  private MisspeltTopics misspelt;

  /** When {@link Event.TimePassed} is next due, or {@link Long#MAX_VALUE}. */
  @Getter private long wakeAt = Decision.NEVER;

  /** These two belong to the step that is running. */
  private final Set<ReaderState> concerned = new LinkedHashSet<>();

  private Output output = new Output();

  /** The random numbers, from 0 up to 1, spread the checks of a fleet. */
  public Core(Settings settings, DoubleSupplier random) {
    this.moment = new Moment(settings);
    this.random = random;
    this.misspelt = new MisspeltTopics(settings);
  }

  public Output step(long time, Event event) {
    return step(time, Collections.singletonList(event));
  }

  /** No decision comes between the events of one step. */
  public Output step(long time, List<Event> events) {
    moment.now = time;
    moment.step++;
    output = new Output();
    concerned.clear();
    events.forEach(this::takeIn);
    sharedTopics.takeAffected().forEach(spec -> concerned.add(readers.get(spec)));
    concerned.forEach(reader -> misspelt.confirm(reader.topics.keySet()));
    concerned.forEach(this::decide);
    askClusters();
    return output;
  }

  private void takeIn(Event event) {
    if (event instanceof Told) {
      told(((Told) event).reader(), ((Told) event).event());
    } else if (event instanceof Answered) {
      answered(((Answered) event).response());
    } else if (event instanceof LimitsAnswered) {
      limitsAnswered((LimitsAnswered) event);
    } else if (event instanceof BoundsAnswered) {
      boundsAnswered((BoundsAnswered) event);
    } else if (event instanceof SettingsChanged) {
      settingsChanged(((SettingsChanged) event).settings());
    } else if (event instanceof Event.RequestsLost) {
      requestsLost();
    } else {
      readers.values().stream()
          .filter(reader -> reader.decision.wakeAt <= moment.now)
          .forEach(concerned::add);
    }
  }

  private void told(ReaderSpec spec, ReaderEvent event) {
    if (event instanceof ReaderEvent.Joined) {
      readers.put(
          spec,
          new ReaderState(
              new ReaderContext(spec, moment),
              ((ReaderEvent.Joined) event).fetcher(),
              sharedTopics));
      return;
    }
    ReaderState reader = readers.get(spec);
    if (reader == null) {
      return;
    }
    tell(reader, events -> events.takeIn(event));
    if (event instanceof ReaderEvent.BeganReading) {
      schedules
          .computeIfAbsent(spec.connection, key -> new CheckSchedule(key, random.getAsDouble()))
          .add(reader);
    } else if (event instanceof ReaderEvent.Closed) {
      readers.remove(spec);
      concerned.remove(reader);
      if (reader.context.isReading()) {
        scheduleOf(spec.connection).remove(reader);
        guarded(reader, () -> output.statuses.put(spec, ReaderSteps.lastWords(reader)));
      }
    }
  }

  private void answered(LookupResponse response) {
    scheduleOf(response.request.connection)
        .served()
        .forEach(reader -> tell(reader, events -> events.answered(response)));
    Settings changed = misspelt.answered(response);
    if (changed != null) {
      moment.settings = changed;
      concerned.addAll(readers.values());
    }
  }

  private void limitsAnswered(LimitsAnswered answer) {
    CheckSchedule schedule = scheduleOf(answer.request().connection);
    schedule.checkEnded(moment.now);
    schedule
        .served()
        .forEach(
            reader ->
                tell(
                    reader,
                    events -> events.limitsAnswered(answer.request().step, answer.limits())));
  }

  private void boundsAnswered(BoundsAnswered answer) {
    CheckSchedule schedule = scheduleOf(answer.connection());
    schedule.refreshEnded(moment.now);
    schedule
        .readers()
        .forEach(reader -> tell(reader, events -> events.boundsAnswered(answer.bounds())));
  }

  private void settingsChanged(Settings changed) {
    moment.settings = changed;
    misspelt = new MisspeltTopics(changed);
    readers
        .values()
        .forEach(reader -> tell(reader, events -> events.takeIn(new ReaderEvent.CheckAgain())));
  }

  private void requestsLost() {
    schedules.values().forEach(schedule -> schedule.checkEnded(moment.now));
    for (ReaderState reader : readers.values()) {
      concerned.add(reader);
      guarded(reader, reader::forgetRequests);
    }
  }

  private void tell(ReaderState reader, Consumer<ReaderEvents> event) {
    concerned.add(reader);
    guarded(reader, () -> event.accept(new ReaderEvents(reader)));
  }

  private void decide(ReaderState reader) {
    ReaderSpec spec = reader.context.spec();
    if (reader.context.isReading() && !output.failures.containsKey(spec)) {
      guarded(
          reader,
          () ->
              output.statuses.put(spec, new ReaderSteps(reader, misspelt, this::isRead).decide()));
    }
  }

  private boolean isRead(NamedRange range) {
    return readers.values().stream().anyMatch(reader -> reader.reads(range));
  }

  private void askClusters() {
    wakeAt = Decision.NEVER;
    schedules.values().removeIf(CheckSchedule::isUnused);
    if (moment.settings.mode() == Mode.OFF) {
      return;
    }
    for (CheckSchedule schedule : schedules.values()) {
      Request due = schedule.takeDue(moment);
      if (due instanceof Request.LookUp) {
        LookupRequest request = ((Request.LookUp) due).request();
        schedule.served().forEach(reader -> guarded(reader, () -> reader.addTo(request, misspelt)));
      }
      if (due != null) {
        output.requests.add(due);
      }
      wakeAt = Math.min(wakeAt, schedule.wakeAt());
    }
  }

  /** A fault of the core's in one reader costs the others nothing. */
  private void guarded(ReaderState reader, Runnable work) {
    try {
      work.run();
    } catch (RuntimeException | Error failure) {
      output.failures.put(reader.context.spec(), failure);
    }
    output.requests.addAll(reader.outbox.takeRequests());
  }

  private CheckSchedule scheduleOf(Object connection) {
    return Objects.requireNonNull(schedules.get(connection));
  }
}
