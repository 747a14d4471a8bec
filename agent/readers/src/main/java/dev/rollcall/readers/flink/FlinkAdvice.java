package dev.rollcall.readers.flink;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import net.bytebuddy.asm.Advice;

/** What is woven into Flink's two Kafka sources. */
public final class FlinkAdvice {
  private FlinkAdvice() {}

  /** {@code FlinkKafkaConsumerBase}, in a task manager. */
  public static List<Hook> ofConsumer() {
    return Arrays.asList(
        Hook.on(
            "run",
            takesArguments(1).and(takesArgument(0, endingIn("SourceFunction$SourceContext"))),
            Run.class),
        Hook.on("close", takesNoArguments(), Close.class));
  }

  /** {@code KafkaSourceEnumerator}, in the job manager. */
  public static List<Hook> ofEnumerator() {
    return Arrays.asList(
        Hook.on(
                "checkPartitionChanges",
                takesArguments(Set.class, Throwable.class),
                CheckPartitionChanges.class)
            .ifPresent(),
        Hook.on(
            "handlePartitionSplitChanges",
            takesArguments(2).and(takesArgument(1, Throwable.class)),
            HandleSplitChanges.class),
        Hook.on("close", takesNoArguments(), Close.class));
  }

  static final class Run {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source) {
      Bridge.hooks().flink().consumerRuns(source);
    }
  }

  static final class CheckPartitionChanges {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object enumerator, @Advice.Argument(0) Object partitions) {
      Bridge.hooks().flink().listed(enumerator, partitions);
    }
  }

  static final class HandleSplitChanges {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object enumerator) {
      Bridge.hooks().flink().splitsMade(enumerator);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object source) {
      Bridge.hooks().flink().closing(source);
    }
  }
}
