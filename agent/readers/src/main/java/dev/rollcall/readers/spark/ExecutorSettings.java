package dev.rollcall.readers.spark;

import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Changes a Kafka setting for the executors of a 0-10 stream, from the driver alone.
 *
 * <p>An executor keeps its consumers by group id and partition, and ignores changed settings. So
 * the group id gets trailing spaces. Spark compares it as it is, and makes new consumers. Kafka's
 * client trims it, so brokers and their ACLs see the same group, also after a recovery without the
 * agent. The old consumers stay idle until Spark's bounded cache evicts them.
 */
public final class ExecutorSettings {
  private static final String GROUP = "group.id";
  private static final String OF_STREAM = "executorKafkaParams";
  private static final String OF_BATCH = "kafkaParams";

  /** Executors outlive a stream, so no padding may be used twice in one driver. */
  private static final AtomicInteger LONGEST_PADDING = new AtomicInteger();

  private ExecutorSettings() {}

  /** Call it on the thread that makes batches. Those that wait for their turn get it too. */
  public static void set(Object stream, String name, String value) {
    Map<?, ?> before = (Map<?, ?>) Reflect.get(stream, OF_STREAM);
    if (value.equals(before.get(name))) {
      // It came back with a checkpoint.
      return;
    }
    Map<String, String> changes = new HashMap<>();
    changes.put(name, value);
    changes.put(GROUP, padded(before.get(GROUP)));
    for (Object batch : Scala.map(Reflect.call(stream, "generatedRDDs")).values()) {
      if (Reflect.hasField(batch, OF_BATCH)) {
        setInCopy(batch, OF_BATCH, changes);
      }
    }
    setInCopy(stream, OF_STREAM, changes);
  }

  public static String padded(@Nullable Object group) {
    if (!(group instanceof String)) {
      throw new IllegalStateException(
          "the executors have no group.id, so their cached consumers would keep the old size");
    }
    String bare = ((String) group).trim();
    int present = ((String) group).length() - bare.length();
    int spaces = LONGEST_PADDING.updateAndGet(longest -> Math.max(longest, present) + 1);
    return bare + String.join("", Collections.nCopies(spaces, " "));
  }

  /** Batches share the map, and may be being serialized. */
  private static void setInCopy(Object owner, String field, Map<String, String> changes) {
    Map<Object, Object> copy = new HashMap<>((Map<?, ?>) Reflect.get(owner, field));
    copy.putAll(changes);
    Reflect.set(owner, field, copy);
  }
}
