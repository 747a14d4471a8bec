package dev.rollcall.readers.consumer;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.isPublic;
import static net.bytebuddy.matcher.ElementMatchers.not;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** What is woven into {@code KafkaConsumer}, from 0.9 to 4. */
public final class KafkaConsumerAdvice {
  private KafkaConsumerAdvice() {}

  public static List<Hook> hooks() {
    return Arrays.asList(
        // The 0.8.2 client ships an unfinished class of this name.
        Hook.placeholderIf("subscribe", takesArguments(String[].class)),
        Hook.on(
            "<init>",
            takesArgument(0, endingIn("ConsumerConfig"))
                .or(takesArgument(0, Map.class))
                .and(not(takesArguments(1))),
            Construct.class),
        Hook.on(
            "assign",
            takesArguments(Collection.class).or(takesArguments(List.class)),
            Assign.class),
        Hook.on("subscribe", takesArguments(1), Subscribe.class),
        Hook.on(
            "subscribe",
            takesArguments(2).and(takesArgument(1, endingIn("ConsumerRebalanceListener"))),
            SubscribeWithListener.class),
        Hook.on("unsubscribe", takesNoArguments(), Unsubscribe.class),
        Hook.on("poll", takesArguments(long.class), PollForMillis.class).ifPresent(),
        Hook.on("poll", takesArguments(Duration.class), PollForDuration.class).ifPresent(),
        Hook.on(
            "poll", takesArguments(long.class).or(takesArguments(Duration.class)), PollEnds.class),
        Hook.on("commitSync", takesArgument(0, Map.class), CommitOffsets.class),
        Hook.on("commitSync", not(takesArgument(0, Map.class)), CommitPositions.class),
        Hook.on("commitAsync", takesArgument(0, Map.class), CommitOffsets.class),
        Hook.on("commitAsync", not(takesArgument(0, Map.class)), CommitPositions.class),
        Hook.on("position", takesArgument(0, any()), UsePositions.class),
        Hook.on("offsetsForTimes", takesArgument(0, Map.class), OffsetsForTimes.class).ifPresent(),
        Hook.on(
            "seek",
            takesArguments(2)
                .and(takesArgument(0, endingIn("TopicPartition")))
                .and(takesArgument(1, long.class)),
            Seek.class),
        Hook.on(
                "seek",
                takesArguments(2)
                    .and(takesArgument(0, endingIn("TopicPartition")))
                    .and(takesArgument(1, endingIn("OffsetAndMetadata"))),
                SeekWithMetadata.class)
            .ifPresent(),
        Hook.on("seekToBeginning", takesArguments(1), SeekToBeginning.class),
        Hook.on("seekToEnd", takesArguments(1), SeekToEnd.class),
        Hook.on("pause", takesArguments(1), Pause.class),
        Hook.on("resume", takesArguments(1), Resume.class),
        Hook.on("close", isPublic(), Close.class));
  }

  static final class Construct {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object consumer, @Advice.Argument(0) Object config) {
      Bridge.hooks().consumers().created(consumer, config);
    }
  }

  static final class Assign {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC)
            @Nullable Object partitions) {
      partitions = Bridge.hooks().consumers().assigning(consumer, partitions);
    }
  }

  static final class Subscribe {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) Object topics) {
      Bridge.hooks().consumers().subscribing(consumer, topics);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object consumer, @Advice.Argument(0) Object topics) {
      Bridge.hooks().consumers().subscribed(consumer, topics);
    }
  }

  static final class SubscribeWithListener {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(0) Object topics,
        @Advice.Argument(value = 1, readOnly = false, typing = DYNAMIC) @Nullable Object listener) {
      Bridge.hooks().consumers().subscribing(consumer, topics);
      listener = Bridge.hooks().consumers().listening(consumer, listener);
    }
  }

  static final class Unsubscribe {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object consumer) {
      Bridge.hooks().consumers().unsubscribed(consumer);
    }
  }

  static final class PollForMillis {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) long millis) {
      Bridge.hooks().consumers().polling(consumer, millis > 0);
    }
  }

  static final class PollForDuration {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer, @Advice.Argument(0) @Nullable Duration timeout) {
      Bridge.hooks().consumers().polling(consumer, timeout != null && !timeout.isZero());
    }
  }

  static final class PollEnds {
    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(
        @Advice.This Object consumer,
        @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object records,
        @Advice.Argument(value = 0, typing = DYNAMIC) Object timeout,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null) {
        Object outcome = Bridge.hooks().consumers().pollThrew(consumer, timeout, failure);
        if (outcome instanceof Throwable) {
          failure = (Throwable) outcome;
        } else {
          records = outcome;
          failure = null;
        }
      } else if (records != null) {
        records = Bridge.hooks().consumers().polled(consumer, records);
      }
    }
  }

  static final class CommitOffsets {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) @Nullable Object offsets) {
      Bridge.hooks().consumers().storing(consumer);
      offsets = Bridge.hooks().consumers().committing(consumer, offsets);
    }
  }

  static final class CommitPositions {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer) {
      Bridge.hooks().consumers().storing(consumer);
      Bridge.hooks().consumers().committing(consumer, null);
    }
  }

  static final class UsePositions {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer) {
      Bridge.hooks().consumers().storing(consumer);
    }
  }

  static final class OffsetsForTimes {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) Object times) {
      Bridge.hooks().consumers().askingByTime(consumer, times);
    }
  }

  static final class Seek {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(0) Object partition,
        @Advice.Argument(1) long offset) {
      Bridge.hooks().consumers().seeking(consumer, partition, offset);
    }
  }

  static final class SeekWithMetadata {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(0) Object partition,
        @Advice.Argument(1) Object offset) {
      Bridge.hooks().consumers().seekingSomewhere(consumer, partition, offset);
    }
  }

  static final class SeekToBeginning {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) Object partitions) {
      Bridge.hooks().consumers().seekingToBeginning(consumer, partitions);
    }
  }

  static final class SeekToEnd {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) Object partitions) {
      Bridge.hooks().consumers().seekingToEnd(consumer, partitions);
    }
  }

  static final class Pause {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC)
            @Nullable Object partitions) {
      partitions = Bridge.hooks().consumers().pausing(consumer, partitions);
    }
  }

  static final class Resume {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object consumer,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC)
            @Nullable Object partitions) {
      partitions = Bridge.hooks().consumers().resuming(consumer, partitions);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer) {
      Bridge.hooks().consumers().closing(consumer);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object consumer) {
      Bridge.hooks().consumers().closed(consumer);
    }
  }
}
