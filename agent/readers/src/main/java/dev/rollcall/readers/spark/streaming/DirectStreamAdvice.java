package dev.rollcall.readers.spark.streaming;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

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

  /** The 0-10 connector's stream also commits. */
  public static List<Hook> hooksWithCommits() {
    List<Hook> hooks = new ArrayList<>(hooks());
    hooks.add(Hook.on("commitAsync", takesArguments(2), CommitAsync.class));
    return hooks;
  }

  /** For the class that writes a stream's batches into a checkpoint. */
  public static List<Hook> ofCheckpointData() {
    return Collections.singletonList(Hook.on("update", takesArguments(1), UpdateCheckpoint.class));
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

    @Advice.OnMethodExit(onThrowable = Throwable.class, suppress = Throwable.class)
    static void exit(@Advice.This Object stream, @Advice.Return @Nullable Object batch) {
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

  static final class CommitAsync {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.This Object stream,
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) Object ranges) {
      ranges = Bridge.hooks().streams().committing(stream, ranges);
    }
  }

  static final class UpdateCheckpoint {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object data, @Advice.FieldValue("$outer") Object stream) {
      Bridge.hooks().streams().checkpointing(stream, data);
    }
  }
}
