package dev.rollcall.readers.spark;

import dev.rollcall.support.reflect.Reflect;
import org.jspecify.annotations.Nullable;

/** Scala's {@code Option} by reflection. New ones come from the class loader of a neighbour. */
public final class Options {
  private Options() {}

  public static @Nullable Object valueOf(Object option) {
    return (Boolean) Reflect.call(option, "isDefined") ? Reflect.call(option, "get") : null;
  }

  public static Object of(Object neighbour, @Nullable Object value) {
    Class<?> option = Reflect.load(neighbour.getClass().getClassLoader(), "scala.Option");
    return Reflect.callStatic(option, "apply", value);
  }
}
