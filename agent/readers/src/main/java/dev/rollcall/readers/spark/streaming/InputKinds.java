package dev.rollcall.readers.spark.streaming;

import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells Spark's Kafka streams, and a job's subclasses of them, from all others. */
final class InputKinds {
  private static final String DIRECT_08 = ".streaming.kafka.DirectKafkaInputDStream";
  private static final String DIRECT_010 = ".streaming.kafka010.DirectKafkaInputDStream";
  private static final String RECEIVER = ".streaming.kafka.KafkaInputDStream";

  private InputKinds() {}

  /** The Kafka streams upstream of these, in the order that the job made them. */
  static Collection<Object> feeding(List<Object> outputs) {
    return upstreamOf(outputs).stream()
        .filter(InputKinds::isKafkas)
        .sorted(Comparator.comparingInt(InputKinds::idOf))
        .collect(Collectors.toList());
  }

  static boolean feedsWindowOrState(Object input, List<Object> outputs) {
    List<Object> keepers = new ArrayList<>(upstreamOf(outputs));
    keepers.removeIf(
        stream ->
            !isA(stream, ".WindowedDStream") && !(Boolean) Reflect.call(stream, "mustCheckpoint"));
    return upstreamOf(keepers).contains(input);
  }

  /** Spark 1.3 numbers only its receivers. */
  static int idOf(Object stream) {
    if (Reflect.canCall(stream, "id")) {
      return (Integer) Reflect.call(stream, "id");
    }
    Object[] all = (Object[]) Reflect.call(Reflect.call(stream, "graph"), "getInputStreams");
    return Arrays.asList(all).indexOf(stream);
  }

  /** Whether what the stream reads is known only at its first batch. */
  static boolean showsItselfLate(Object stream) {
    return isA(stream, DIRECT_010)
        && Reflect.hasField(stream, "consumerStrategy")
        && !new Strategy(stream).isSparks();
  }

  static boolean isDirect08(Object stream) {
    return isA(stream, DIRECT_08);
  }

  static boolean isDirect010(Object stream) {
    return isA(stream, DIRECT_010);
  }

  /** With those streams themselves. */
  private static Set<Object> upstreamOf(List<Object> streams) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> open = new ArrayDeque<>(streams);
    while (!open.isEmpty()) {
      Object stream = open.remove();
      if (seen.add(stream) && !isKafkas(stream)) {
        open.addAll(Scala.list(Reflect.call(stream, "dependencies")));
      }
    }
    return seen;
  }

  private static boolean isKafkas(Object stream) {
    return isA(stream, DIRECT_08) || isA(stream, DIRECT_010) || isA(stream, RECEIVER);
  }

  private static boolean isA(Object stream, String suffix) {
    return Reflect.ancestor(stream.getClass(), suffix) != null;
  }
}
