package dev.rollcall.readers.spark.query;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** What is woven into the three forms of Structured Streaming's Kafka source. */
public final class QuerySourceAdvice {
  private QuerySourceAdvice() {}

  /** {@code KafkaMicroBatchStream}, from Spark 3.0. */
  public static List<Hook> ofStream() {
    return Arrays.asList(
        Hook.on("initialOffset", takesNoArguments(), InitialOffset.class),
        Hook.on("prepareForTriggerAvailableNow", takesNoArguments(), Prepare.class).ifPresent(),
        Hook.on(
            "latestOffset",
            takesArguments(2)
                .and(takesArgument(0, endingIn("Offset")))
                .and(takesArgument(1, endingIn("ReadLimit"))),
            LatestOffset.class),
        Hook.on(
            "planInputPartitions",
            takesArguments(2)
                .and(takesArgument(0, endingIn("Offset")))
                .and(takesArgument(1, endingIn("Offset"))),
            PlanInputPartitions.class),
        Hook.on("stop", takesNoArguments(), Stop.class));
  }

  /** {@code KafkaMicroBatchReader}, in Spark 2.4. */
  public static List<Hook> ofReader() {
    return Arrays.asList(
        Hook.on(
            "setOffsetRange", takesArguments(Optional.class, Optional.class), SetOffsetRange.class),
        Hook.on("stop", takesNoArguments(), Stop.class));
  }

  /** {@code KafkaSource}: up to Spark 2.3, and later where a job turns the others off. */
  public static List<Hook> ofOlderSource() {
    return Arrays.asList(
        Hook.on("getOffset", takesNoArguments(), GetOffset.class),
        Hook.on(
                "latestOffset",
                takesArguments(2)
                    .and(takesArgument(0, endingIn("Offset")))
                    .and(takesArgument(1, endingIn("ReadLimit"))),
                OlderLatestOffset.class)
            .ifPresent(),
        Hook.on(
            "getBatch",
            takesArguments(2)
                .and(takesArgument(0, endingIn("Option")))
                .and(takesArgument(1, endingIn("Offset"))),
            GetBatch.class),
        Hook.on("stop", takesNoArguments(), Stop.class));
  }

  static final class InitialOffset {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.This Object source, @Advice.Thrown @Nullable Throwable failure) {
      if (failure != null) {
        Bridge.hooks().queries().failed(source, failure);
      } else {
        Bridge.hooks().queries().initialOffsetsWereAsked(source);
      }
    }
  }

  static final class Prepare {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.This Object source, @Advice.Thrown @Nullable Throwable failure) {
      if (failure != null) {
        Bridge.hooks().queries().failed(source, failure);
      }
    }
  }

  static final class LatestOffset {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source, @Advice.Argument(0) Object start) {
      Bridge.hooks().queries().triggerBegins(source, start);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This Object source,
        @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object end) {
      end = Bridge.hooks().queries().triggerEnds(source, end);
    }
  }

  static final class PlanInputPartitions {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object source,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object start,
        @Advice.Argument(1) Object end) {
      start = Bridge.hooks().queries().batchBegins(source, start, end);
    }
  }

  static final class SetOffsetRange {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source, @Advice.Argument(0) Optional<?> start) {
      Bridge.hooks().queries().triggerBegins(source, start.orElse(null));
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object source,
        @Advice.Argument(1) Optional<?> end,
        @Advice.Thrown @Nullable Throwable failure) {
      if (failure != null) {
        Bridge.hooks().queries().failed(source, failure);
      } else {
        Bridge.hooks().queries().rangeWasSet(source, end.orElse(null));
      }
    }
  }

  static final class GetOffset {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source) {
      Bridge.hooks().queries().olderTriggerBegins(source);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object source,
        @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object end,
        @Advice.Thrown @Nullable Throwable failure) {
      if (failure != null) {
        Bridge.hooks().queries().failed(source, failure);
      } else {
        end = Bridge.hooks().queries().olderTriggerEndsInOption(source, end);
      }
    }
  }

  static final class OlderLatestOffset {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source) {
      Bridge.hooks().queries().olderTriggerBegins(source);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object source,
        @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object end,
        @Advice.Thrown @Nullable Throwable failure) {
      if (failure != null) {
        Bridge.hooks().queries().failed(source, failure);
      } else {
        end = Bridge.hooks().queries().olderTriggerEnds(source, end);
      }
    }
  }

  /**
   * The undoing is carried to the exit, since a source with lent settings is not found by its hash.
   */
  static final class GetBatch {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static @Nullable Runnable enter(
        @Advice.This Object source,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object start,
        @Advice.Argument(1) Object end) {
      start = Bridge.hooks().queries().olderBatchBegins(source, start, end);
      return Bridge.hooks().queries().lendSettings(source);
    }

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.Enter @Nullable Runnable restoreSettings) {
      if (restoreSettings != null) {
        restoreSettings.run();
      }
    }
  }

  static final class Stop {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source) {
      Bridge.hooks().queries().stopped(source);
    }
  }
}
