package dev.rollcall.spark;

import dev.rollcall.reflect.Reflect;
import org.jspecify.annotations.Nullable;

/** Scala's {@code Option} by reflection. New ones come from the class loader of a neighbour. */
final class Options {
  private Options() {}

  static @Nullable Object valueOf(Object option) {
    return (Boolean) Reflect.call(option, "isDefined") ? Reflect.call(option, "get") : null;
  }

  static Object of(Object neighbour, @Nullable Object value) {
    Class<?> option = Reflect.load(neighbour.getClass().getClassLoader(), "scala.Option");
    return Reflect.callStatic(option, "apply", value);
  }
}
