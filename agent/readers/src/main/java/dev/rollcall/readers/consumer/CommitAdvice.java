package dev.rollcall.readers.consumer;

import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/** What is woven into the two classes that commit a consumer's offsets without a call on it. */
public final class CommitAdvice {
  private CommitAdvice() {}

  /** Auto-commit, and a commit without arguments, take their positions from there. */
  public static List<Hook> ofSubscriptionState() {
    return Collections.singletonList(Hook.on("allConsumed", takesNoArguments(), AllConsumed.class));
  }

  public static List<Hook> ofProducer() {
    return Collections.singletonList(
        Hook.on(
                "sendOffsetsToTransaction",
                takesArguments(2).and(takesArgument(0, Map.class)),
                SendOffsetsToTransaction.class)
            .ifPresent());
  }

  static final class AllConsumed {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(
        @Advice.This Object subscriptions,
        @Advice.Return(readOnly = false, typing = DYNAMIC) @Nullable Object offsets) {
      offsets = Bridge.hooks().commits().consumed(subscriptions, offsets);
    }
  }

  static final class SendOffsetsToTransaction {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(value = 0, readOnly = false, typing = DYNAMIC) @Nullable Object offsets,
        @Advice.Argument(1) Object group) {
      offsets = Bridge.hooks().commits().inTransaction(group, offsets);
    }
  }
}
