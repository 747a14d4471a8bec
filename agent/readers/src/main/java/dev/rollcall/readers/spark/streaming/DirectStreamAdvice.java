package dev.rollcall.readers.spark.streaming;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** What is woven into {@code DirectKafkaInputDStream}, in both connectors. */
public final class DirectStreamAdvice {
  private DirectStreamAdvice() {}

  public static List<Hook> hooks() {
    return Arrays.asList(
        Hook.on("<init>", takesArgument(0, any()), Construct.class),
        Hook.on("start", takesNoArguments(), Start.class),
        Hook.on(
            "compute", takesArguments(1).and(takesArgument(0, endingIn("Time"))), Compute.class),
        Hook.on("clamp", takesArguments(1).and(takesArgument(0, endingIn("Map"))), Clamp.class));
  }

  static final class Construct {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object stream) {
      Bridge.hooks().streams().created(stream);
    }
  }

  static final class Start {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object stream) {
      Bridge.hooks().streams().streamStarting(stream);
    }
  }

  static final class Compute {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object stream) {
      Bridge.hooks().streams().computing(stream);
    }

    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object stream, @Advice.Return Object batch) {
      Bridge.hooks().streams().computed(stream, batch);
    }
  }

  static final class Clamp {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object stream,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object ends) {
      ends = Bridge.hooks().streams().clamping(stream, ends);
    }
  }
}
