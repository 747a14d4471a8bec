package dev.rollcall.spark;

import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.ReflectionFailure;
import dev.rollcall.rules.GapSupport;

/** What a connector can do. Its classes tell, since vendors backport and jobs mix versions. */
final class Connectors {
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
  static GapSupport gapSupportBeside(Class<?> type, boolean asked) {
    String iterator = type.getName().replaceAll("\\w+$", "CompactedKafkaRDDIterator");
    try {
      Reflect.load(type.getClassLoader(), iterator);
      return asked ? GapSupport.ON : GapSupport.OFF;
    } catch (ReflectionFailure missing) {
      return GapSupport.ABSENT;
    }
  }
}
