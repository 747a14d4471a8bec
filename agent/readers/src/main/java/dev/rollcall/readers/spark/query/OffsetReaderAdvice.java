package dev.rollcall.readers.spark.query;

import static net.bytebuddy.matcher.ElementMatchers.any;
import static net.bytebuddy.matcher.ElementMatchers.takesNoArguments;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.weaving.Hook;
import java.util.Arrays;
import java.util.List;
import net.bytebuddy.asm.Advice;

/**
 * What is woven into Structured Streaming's {@code KafkaOffsetReader}, and its successors from 3.1.
 */
public final class OffsetReaderAdvice {
  private OffsetReaderAdvice() {}

  public static List<Hook> ofOriginal() {
    return with(Hook.on("fetchTopicPartitions", takesNoArguments(), FetchRanges.class));
  }

  public static List<Hook> ofSuccessor() {
    return with(Hook.on("fetchPartitionOffsets", any(), FetchRanges.class));
  }

  private static List<Hook> with(Hook ofBatchQuery) {
    return Arrays.asList(
        Hook.on("fetchLatestOffsets", any(), FetchEnds.class),
        ofBatchQuery.ifPresent(),
        Hook.on("close", takesNoArguments(), Close.class));
  }

  static final class FetchEnds {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object offsetReader) {
      Bridge.hooks().offsetReaders().askedForEnds(offsetReader);
    }
  }

  static final class FetchRanges {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object offsetReader) {
      Bridge.hooks().offsetReaders().askedForRanges(offsetReader);
    }
  }

  static final class Close {
    @Advice.OnMethodEnter(suppress = Throwable.class)
    static void enter(@Advice.This Object offsetReader) {
      Bridge.hooks().offsetReaders().closed(offsetReader);
    }
  }
}
