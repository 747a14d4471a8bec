package dev.rollcall.readers.scalaconsumer;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;
import static net.bytebuddy.matcher.ElementMatchers.takesArguments;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;

/**
 * What is woven into Kafka's Scala consumers, to which their Java forms hand over. No hook is
 * required, since jobs have classes of their own with names that end alike.
 */
public final class ScalaConsumerAdvice {
  private ScalaConsumerAdvice() {}

  public static List<Hook> ofSimple() {
    return Collections.singletonList(
        Hook.on(
                "fetch",
                takesArguments(1).and(takesArgument(0, endingIn("FetchRequest"))),
                Fetch.class)
            .ifPresent());
  }

  public static List<Hook> ofHighLevel() {
    return Arrays.asList(
        Hook.on(
                "consume",
                takesArguments(3)
                    .and(takesArgument(0, endingIn("Map")))
                    .and(takesArgument(1, endingIn("Decoder")))
                    .and(takesArgument(2, endingIn("Decoder"))),
                Consume.class)
            .ifPresent(),
        Hook.on(
                "createMessageStreamsByFilter",
                takesArguments(4)
                    .and(takesArgument(0, endingIn("TopicFilter")))
                    .and(takesArgument(1, int.class))
                    .and(takesArgument(2, endingIn("Decoder")))
                    .and(takesArgument(3, endingIn("Decoder"))),
                ConsumeByFilter.class)
            .ifPresent(),
        Hook.on("shutdown", takesNoArguments(), Shutdown.class).ifPresent());
  }

  static final class Fetch {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object consumer, @Advice.Argument(0) Object request) {
      Bridge.hooks().simpleConsumers().fetching(consumer, request);
    }
  }

  static final class Consume {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object connector, @Advice.Argument(0) Object threadsByTopic) {
      Bridge.hooks().highLevelConsumers().consuming(connector, threadsByTopic);
    }
  }

  static final class ConsumeByFilter {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object connector, @Advice.Argument(0) Object filter) {
      Bridge.hooks().highLevelConsumers().filtering(connector, filter);
    }
  }

  static final class Shutdown {
    @Advice.OnMethodExit(suppress = Throwable.class)
    static void exit(@Advice.This Object connector) {
      Bridge.hooks().highLevelConsumers().shutDown(connector);
    }
  }
}
