package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import dev.rollcall.settings.Mode;
import dev.rollcall.watch.Holdings;
import dev.rollcall.watch.KafkaSettings;
import dev.rollcall.watch.StreamWatch;
import dev.rollcall.watch.Watches;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** What the hooks in {@code KafkaConsumer} call. */
public final class Consumers {
  private final Watches watches;
  private final Map<Object, Known> known = Collections.synchronizedMap(new WeakHashMap<>());

  public Consumers(Watches watches) {
    this.watches = watches;
  }

  public void created(Object consumer, Object config) {
    known.put(consumer, new Known(Watches.isOwnThread() ? null : config));
  }

  public @Nullable Object assigning(Object consumer, @Nullable Object partitions) {
    Known entry = ofTheJob(consumer);
    if (entry == null || partitions == null || entry.reading instanceof Subscription) {
      return partitions;
    }
    if (entry.reading == null) {
      entry.reading = new Assignment(watches, consumer, entry.kafkaSettings());
    }
    return ((Assignment) entry.reading).assigning((Collection<?>) partitions);
  }

  public void subscribing(Object consumer, @Nullable Object topics) {
    Known entry = ofTheJob(consumer);
    if (entry == null || topics == null) {
      return;
    }
    Reading before = entry.reading;
    if (topics instanceof Collection && ((Collection<?>) topics).isEmpty()) {
      unsubscribed(consumer);
    } else if (before instanceof Subscription && ((Subscription) before).isTo(topics)) {
      ((Subscription) before).subscribing();
    } else if (!(before instanceof Assignment) || before.holdings.own().isEmpty()) {
      Subscription now = new Subscription(watches, consumer, entry.kafkaSettings(), topics);
      if (before instanceof Subscription) {
        now.inherit((Subscription) before);
      }
      entry.replace(now);
    }
  }

  public @Nullable Object listening(Object consumer, @Nullable Object listener) {
    Reading reading = readingOf(consumer);
    return reading instanceof Subscription && listener != null
        ? ((Subscription) reading).listenerAround(listener)
        : listener;
  }

  public void subscribed(Object consumer, Object topics) {
    Reading reading = readingOf(consumer);
    if (reading instanceof Subscription) {
      ((Subscription) reading).subscribed(topics);
    }
  }

  public void unsubscribed(Object consumer) {
    Known entry = known.get(consumer);
    if (entry != null && entry.reading instanceof Assignment) {
      // Jobs that move from partition to partition do this often, so the watch stays.
      ((Assignment) entry.reading).assigning(Collections.emptyList());
    } else if (entry != null) {
      entry.replace(null);
    }
  }

  /** The timeout is a {@code Duration}, or else the milliseconds. */
  public void polling(Object consumer, @Nullable Object timeout, long millis) {
    Known entry = known.get(consumer);
    if (entry == null) {
      metLate(consumer);
      return;
    }
    Reading reading = entry.reading;
    if (reading != null && reading.needsAttention()) {
      reading.beforePoll(timeout == null ? millis > 0 : !((Duration) timeout).isZero());
    }
  }

  public void seeking(Object consumer, @Nullable Object partition, long offset) {
    Reading reading = readingOf(consumer);
    if (reading != null && partition != null && offset >= 0) {
      reading.seeking(TopicPartitions.read(partition), offset);
    }
  }

  /** A seek whose offset the hook does not pass. */
  public void seekingSomewhere(Object consumer, @Nullable Object partition) {
    if (partition != null) {
      seekingAll(consumer, Collections.singleton(partition), Holdings.CHOSEN);
    }
  }

  /** The mark is one of {@link Holdings}'. No partitions means all. */
  public void seekingAll(Object consumer, @Nullable Object partitions, long mark) {
    Reading reading = readingOf(consumer);
    if (reading != null && partitions != null) {
      List<Partition> named = TopicPartitions.readAll(partitions);
      (named.isEmpty() ? reading.holdings.own() : named).forEach(p -> reading.seeking(p, mark));
    }
  }

  public @Nullable Object pausing(Object consumer, @Nullable Object partitions, boolean pauses) {
    Reading reading = readingOf(consumer);
    if (!(reading instanceof Assignment) || partitions == null) {
      return partitions;
    }
    Assignment assignment = (Assignment) reading;
    return pauses ? assignment.pausing(partitions) : assignment.resuming(partitions);
  }

  /** An old client is about to throw for records at these offsets, and the job may then end. */
  public void blocked(Map<?, ?> offsets) {
    Map<Partition, Long> at = TopicPartitions.readOffsets(offsets);
    List<Known> all;
    synchronized (known) {
      all = new ArrayList<>(known.values());
    }
    for (Known entry : all) {
      Reading reading = entry.reading;
      StreamWatch watch = reading == null ? null : reading.watch();
      if (reading != null
          && watch != null
          && at.keySet().stream().allMatch(reading.holdings::holds)) {
        watch.blockedAt(at);
      }
    }
  }

  /**
   * The entry stays until the consumer is collected, so a stray poll is not taken for a new one.
   */
  public void closed(Object consumer) {
    Known entry = known.put(consumer, new Known(null));
    if (entry != null) {
      entry.replace(null);
    }
  }

  private void metLate(Object consumer) {
    if (watches.settings().mode() == Mode.OFF) {
      return;
    }
    known.put(consumer, new Known(null));
    if (!Watches.isOwnThread() && !Frameworks.isCalling()) {
      watches.metTooLate(consumer.getClass().getClassLoader());
    }
  }

  private @Nullable Known ofTheJob(Object consumer) {
    Known entry = known.get(consumer);
    if (entry == null || entry.config == null) {
      return null;
    }
    if (entry.reading == null && Frameworks.isCalling()) {
      entry.config = null;
      return null;
    }
    return entry.reading != null && entry.reading.isInsideOwnCall() ? null : entry;
  }

  private @Nullable Reading readingOf(Object consumer) {
    Known entry = known.get(consumer);
    Reading reading = entry == null ? null : entry.reading;
    return reading == null || reading.isInsideOwnCall() ? null : reading;
  }

  /** It must not refer to its consumer, which is its weak key. */
  private static final class Known {
    /** Null for a consumer that is left alone. */
    @Nullable Object config;

    volatile @Nullable Reading reading;

    private @Nullable KafkaSettings kafka;

    Known(@Nullable Object config) {
      this.config = config;
    }

    /** One for the consumer's life, since a raised fetch size outlasts a subscription. */
    KafkaSettings kafkaSettings() {
      if (kafka == null) {
        kafka =
            new KafkaSettings(
                (Map<?, ?>) Reflect.call(Objects.requireNonNull(config), "originals"));
      }
      return kafka;
    }

    void replace(@Nullable Reading next) {
      Reading before = reading;
      reading = next;
      if (before != null) {
        before.close();
      }
    }
  }
}
