package dev.rollcall.readers.spark;

import dev.rollcall.core.reader.GapSupport;
import dev.rollcall.model.client.KafkaSettings;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import java.util.Map;

/** What a connector can do. Its classes tell, since vendors backport and jobs mix versions. */
public final class Connectors {
  private static final String STREAM = ".DirectKafkaInputDStream";

  private Connectors() {}

  /** For a direct stream's class, or a job's subclass of one. */
  static GapSupport gapSupport(Class<?> streamClass, boolean asked) {
    for (Class<?> type = streamClass; type != null; type = type.getSuperclass()) {
      if (type.getName().endsWith(STREAM) && gapSupportBeside(type, asked) != GapSupport.ABSENT) {
        return gapSupportBeside(type, asked);
      }
    }
    return GapSupport.ABSENT;
  }

  /** For any class in a connector's package. */
  public static GapSupport gapSupportBeside(Class<?> type, boolean asked) {
    String iterator = type.getName().replaceAll("\\w+$", "CompactedKafkaRDDIterator");
    try {
      Reflect.load(type.getClassLoader(), iterator);
      return asked ? GapSupport.ON : GapSupport.OFF;
    } catch (ReflectionFailure missing) {
      return GapSupport.ABSENT;
    }
  }

  /** The {@code KafkaConsumer} beside a {@code Consumer}, wherever the client was relocated to. */
  public static Class<?> consumerClassOf(Class<?> face) {
    return Reflect.load(
        face.getClassLoader(), face.getName().replaceAll("Consumer$", "KafkaConsumer"));
  }

  /** A consumer strategy's Kafka settings, with the delegation token that Spark 3 adds to them. */
  public static KafkaSettings settingsWithToken(Object strategy, Object given) {
    String addToken = "setAuthenticationConfigIfNeeded";
    Object all =
        Reflect.canCall(strategy, addToken, given)
            ? Reflect.call(strategy, addToken, given)
            : given;
    return new KafkaSettings((Map<?, ?>) all);
  }
}
