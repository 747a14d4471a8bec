package dev.rollcall.readers.observed;

import static net.bytebuddy.matcher.ElementMatchers.any;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.asm.Advice;

/** What is woven into {@code KafkaShareConsumer}. */
public final class ShareConsumerAdvice {
  private ShareConsumerAdvice() {}

  public static List<Hook> hooks() {
    return Arrays.asList(Hook.on("poll", any(), Poll.class), Hook.on("close", any(), Close.class));
  }

  static final class Poll {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer) {
      Bridge.hooks().shareConsumers().polling(consumer);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer) {
      Bridge.hooks().shareConsumers().closed(consumer);
    }
  }
}
