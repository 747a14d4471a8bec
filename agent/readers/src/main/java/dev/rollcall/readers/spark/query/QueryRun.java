package dev.rollcall.readers.spark.query;

import dev.rollcall.readers.spark.Options;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import org.jspecify.annotations.Nullable;

/** Spark's {@code StreamExecution}: one run of a query. A source has no reference to it. */
final class QueryRun {
  private final Thread thread = Thread.currentThread();
  private final Object execution;
  private @Nullable Boolean hasWatermark;

  /** Call it on the query's own thread, whose class is declared inside the execution's. */
  QueryRun() {
    execution = Reflect.get(thread, "$outer");
  }

  boolean hasEnded() {
    return !thread.isAlive();
  }

  boolean hasFailed() {
    return Options.valueOf(Reflect.call(execution, "exception")) != null;
  }

  /** 0 where each batch follows the last at once. */
  long intervalMillis() {
    Object trigger = Reflect.call(execution, "trigger");
    return Reflect.canCall(trigger, "intervalMs") ? (Long) Reflect.call(trigger, "intervalMs") : 0;
  }

  /**
   * A run of one batch would leave the rest of a backlog unread. And a watermark follows the
   * partitions that are ahead, so the query would drop what is held back as late.
   */
  boolean mayBePaced() {
    if (hasWatermark == null) {
      hasWatermark =
          Reflect.call(execution, "logicalPlan").toString().contains("EventTimeWatermark");
    }
    return !hasWatermark
        && !Reflect.call(execution, "trigger").getClass().getName().contains("OneTimeTrigger");
  }

  /** Whether the last batch that succeeded ended at this offset of the source. */
  boolean hasCommitted(Object source, Object offset) {
    Object committed = Scala.get(Reflect.call(execution, "committedOffsets"), source);
    return committed != null
        && Reflect.call(committed, "json").equals(Reflect.call(offset, "json"));
  }
}
