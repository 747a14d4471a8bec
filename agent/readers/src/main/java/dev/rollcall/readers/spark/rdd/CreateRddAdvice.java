package dev.rollcall.readers.spark.rdd;

import static dev.rollcall.readers.weaving.Hook.endingIn;
import static net.bytebuddy.implementation.bytecode.assign.Assigner.Typing.DYNAMIC;
import static net.bytebuddy.matcher.ElementMatchers.takesArgument;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * What is woven into either connector's {@code KafkaUtils}. The Java and Python forms call these.
 */
public final class CreateRddAdvice {
  private CreateRddAdvice() {}

  public static List<Hook> hooks() {
    return Collections.singletonList(
        Hook.on(
            "createRDD",
            takesArgument(0, endingIn("SparkContext"))
                .and(takesArgument(1, endingIn("Map")))
                .and(takesArgument(2, endingIn("OffsetRange;"))),
            CreateRdd.class));
  }

  /** On entry, since the 0-8 connector throws at an expired offset before it makes the RDD. */
  static final class CreateRdd {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(
        @Advice.Argument(0) Object context,
        @Advice.Argument(value = 1, readOnly = false, typing = DYNAMIC) @Nullable Object settings,
        @Advice.Argument(value = 2, readOnly = false, typing = DYNAMIC) @Nullable Object ranges) {
      ranges = Bridge.hooks().rdds().reading(context, settings, ranges);
      settings = Bridge.hooks().rdds().fetchingWith(context, settings, ranges);
    }
  }
}
