package dev.rollcall.core;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.core.reader.ReaderSpec;
import dev.rollcall.model.Bounds;
import dev.rollcall.model.Partition;
import dev.rollcall.model.TopicLimits;
import dev.rollcall.model.lookup.LookupRequest;
import dev.rollcall.model.lookup.LookupResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lombok.ToString;
import lombok.Value;
import org.jspecify.annotations.Nullable;

/**
 * All that the core takes in. Events are plain values, so a history can be printed and run again.
 */
public interface Event {
  /** An event of one reader. One that comes after its end is dropped. */
  @Value
  class Told implements Event {
    ReaderSpec reader;
    ReaderEvent event;
  }

  /** The cluster has answered the first part of a check, or has failed to. */
  @Value
  class Answered implements Event {
    LookupResponse response;
  }

  /** The check's second part. The limits are null if the cluster had failed. */
  @Value
  class LimitsAnswered implements Event {
    LookupRequest request;
    @Nullable Map<String, TopicLimits> limits;
  }

  /** Newer bounds, between two checks. */
  @Value
  class BoundsAnswered implements Event {
    @ToString.Exclude Object connection;
    Map<Partition, Bounds> bounds;
  }

  /** An operator has attached again. */
  @Value
  class SettingsChanged implements Event {
    Settings settings;
  }

  /**
   * An error has struck the agent's threads, so any request may be lost. No cluster's answer to one
   * comes after this.
   */
  @Value
  class RequestsLost implements Event {}

  /** The time of {@link Core#wakeAt} has come. */
  @Value
  class TimePassed implements Event {}

  static List<Event> of(ReaderSpec reader, ReaderEvent... events) {
    return Stream.of(events).map(event -> new Told(reader, event)).collect(Collectors.toList());
  }
}
