package dev.rollcall.readers.spark.streaming;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** What is woven into Spark Streaming's scheduler. */
public final class SchedulerAdvice {
  private SchedulerAdvice() {}

  /** An application's start, its batches and its end. */
  public static List<Hook> ofJobScheduler() {
    return Arrays.asList(
        Hook.on("start", takesNoArguments(), Start.class),
        Hook.on(
            "submitJobSet",
            takesArguments(1).and(takesArgument(0, endingIn("JobSet"))),
            SubmitJobSet.class),
        Hook.on("reportError", takesArguments(String.class, Throwable.class), ReportError.class),
        Hook.on("stop", takesArguments(boolean.class), Stop.class));
  }

  /** One output of one batch. A listener would hear of failed batches too. */
  public static List<Hook> ofJob() {
    return Collections.singletonList(Hook.on("run", takesNoArguments(), RunOutput.class));
  }

  /** It feeds the UI's batch page. */
  public static List<Hook> ofInputInfoTracker() {
    return Collections.singletonList(
        Hook.on(
            "reportInfo",
            takesArguments(2).and(takesArgument(0, endingIn("Time"))),
            ReportInfo.class));
  }

  static final class Start {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object scheduler) {
      Bridge.hooks().streams().starting(scheduler);
    }
  }

  static final class SubmitJobSet {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object scheduler, @Advice.Argument(0) Object jobSet) {
      Bridge.hooks().streams().submitting(scheduler, jobSet);
    }
  }

  static final class ReportError {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object scheduler, @Advice.Argument(0) Object message) {
      Bridge.hooks().streams().erring(scheduler, message);
    }
  }

  static final class Stop {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object scheduler) {
      Bridge.hooks().streams().stopped(scheduler);
    }
  }

  static final class RunOutput {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object job) {
      Bridge.hooks().streams().outputEnded(job);
    }
  }

  static final class ReportInfo {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.Argument(value = 1, readOnly = false, typing = DYNAMIC) Object info) {
      info = Bridge.hooks().streams().describing(info);
    }
  }
}
