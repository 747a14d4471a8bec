package dev.rollcall.readers.hooks;

import static dev.rollcall.readers.hooks.Hook.given;

import dev.rollcall.readers.spark.query.QueryCalls;
import dev.rollcall.readers.spark.query.StructuredQueries;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import lombok.RequiredArgsConstructor;

/** The three forms of Structured Streaming's Kafka source. Hooks on one method fire in order. */
@RequiredArgsConstructor
final class QuerySourceHooks {
  private static final String LATEST = "latestOffset(Offset,ReadLimit)";

  /** While it makes a batch, a source may not be found by its hash. */
  private static final ThreadLocal<Runnable> AFTER_BATCH = new ThreadLocal<>();

  private final StructuredQueries queries;

  /** {@code KafkaMicroBatchStream}, from Spark 3.0. */
  List<Hook> ofStream() {
    String plan = "planInputPartitions(Offset,Offset)";
    return Arrays.asList(
        Hook.after(
            "initialOffset()",
            self -> queries.of(self).ifPresent(QueryCalls::initialOffsetsWereAsked)),
        failed("initialOffset()"),
        failed("prepareForTriggerAvailableNow()").ifPresent(),
        Hook.before(LATEST, 0, telling(QueryCalls::triggerBegins)),
        Hook.replacingResult(LATEST, asking(QueryCalls::triggerEnds)),
        Hook.before(plan, 1, telling(QueryCalls::batchEndsAt)),
        Hook.replacing(plan, 0, asking(QueryCalls::batchStartsAt)),
        Hook.before("stop()", queries::stopped));
  }

  /** {@code KafkaMicroBatchReader}, in Spark 2.4. */
  List<Hook> ofReader() {
    String setRange = "setOffsetRange(Optional,Optional)";
    return Arrays.asList(
        Hook.before(
            setRange,
            0,
            telling((calls, start) -> calls.triggerBegins(((Optional<?>) start).orElse(null)))),
        Hook.after(setRange, 1, telling((calls, end) -> calls.rangeWasSet((Optional<?>) end))),
        failed(setRange),
        Hook.before("stop()", queries::stopped));
  }

  /** {@code KafkaSource}: up to Spark 2.3, and later where a job turns the others off. */
  List<Hook> ofOlderSource() {
    String batch = "getBatch(Option,Offset)";
    return Arrays.asList(
        Hook.before("getOffset()", this::olderTriggerBegins),
        Hook.replacingResult("getOffset()", asking(QueryCalls::olderTriggerEndsInOption)),
        failed("getOffset()"),
        Hook.before(LATEST, this::olderTriggerBegins).ifPresent(),
        Hook.replacingResult(LATEST, asking(QueryCalls::olderTriggerEnds)).ifPresent(),
        failed(LATEST).ifPresent(),
        Hook.before(batch, 1, telling(QueryCalls::batchEndsAt)),
        Hook.replacing(batch, 0, asking(QueryCalls::olderBatchStartsAt)),
        Hook.before(
            batch,
            self -> queries.of(self).map(QueryCalls::olderBatchIsMade).ifPresent(AFTER_BATCH::set)),
        Hook.after(batch, self -> afterBatch()),
        Hook.threw(batch, (self, failure, n) -> afterBatch()),
        Hook.before("stop()", queries::stopped));
  }

  private static void afterBatch() {
    Optional.ofNullable(AFTER_BATCH.get()).ifPresent(Runnable::run);
    AFTER_BATCH.remove();
  }

  private void olderTriggerBegins(Object source) {
    queries.of(source).ifPresent(QueryCalls::olderTriggerBegins);
  }

  private Hook failed(String signature) {
    return Hook.threw(signature, telling((calls, failure) -> calls.failed((Throwable) failure)));
  }

  private Hook.Observer telling(BiConsumer<QueryCalls, Object> tell) {
    return (self, argument, none) ->
        queries.of(self).ifPresent(calls -> tell.accept(calls, given(argument)));
  }

  /** Spark's result is null where it has found no partition at all. */
  private Hook.Handler asking(BiFunction<QueryCalls, Object, Object> ask) {
    return (self, argument, none) ->
        argument == null
            ? null
            : queries.of(self).map(calls -> ask.apply(calls, argument)).orElse(argument);
  }
}
