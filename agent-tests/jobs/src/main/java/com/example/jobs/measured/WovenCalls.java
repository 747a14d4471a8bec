package com.example.jobs.measured;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.stream.Stream;

/** Makes the very calls that the attached agent has woven into a method, without the method. */
final class WovenCalls {
  private WovenCalls() {}

  /**
   * The call {@code Bridge.hooks().adapter().hook(...)}. Its parameters and result are primitive or
   * {@code Object}.
   */
  static MethodHandle of(String adapter, String hook) {
    try {
      Method hooks = Class.forName("dev.rollcall.boot.Bridge").getMethod("hooks");
      Method accessor = hooks.getReturnType().getMethod(adapter);
      Method method =
          Stream.of(accessor.getReturnType().getMethods())
              .filter(each -> each.getName().equals(hook))
              .findAny()
              .orElseThrow(() -> new NoSuchMethodException(hook));
      Lookup lookup = MethodHandles.publicLookup();
      return MethodHandles.collectArguments(
          lookup.unreflect(method),
          0,
          MethodHandles.filterReturnValue(lookup.unreflect(hooks), lookup.unreflect(accessor)));
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("The agent is not attached", missing);
    }
  }

  static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
