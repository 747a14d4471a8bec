package com.example.jobs.measured;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the very call that the attached agent has woven into a method, without the method. */
final class WovenCalls {
  private static final MethodHandle FIRE = findFire();

  private WovenCalls() {}

  static Object fire(int hook, Object self, @Nullable Object argument) throws Throwable {
    return (Object) FIRE.invokeExact(hook, self, argument, 0L);
  }

  /** The number that the agent gave to its hook in the method of this name. */
  static int hookIn(String method) throws ReflectiveOperationException {
    return hookIn(method, "ENTRY");
  }

  static int hookIn(String method, String moment) throws ReflectiveOperationException {
    Object engine = field(Class.forName("dev.rollcall.boot.Engines"), "engine").get(null);
    List<?> hooks = (List<?>) field(engine.getClass(), "hooks").get(engine);
    for (int id = 0; id < hooks.size(); id++) {
      Object hook = hooks.get(id);
      if (field(hook.getClass(), "method").get(hook).equals(method)
          && field(hook.getClass(), "moment").get(hook).toString().equals(moment)) {
        return id;
      }
    }
    throw new NoSuchMethodException("The agent has no hook in " + method);
  }

  static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }

  private static MethodHandle findFire() {
    MethodType type =
        MethodType.methodType(Object.class, int.class, Object.class, Object.class, long.class);
    try {
      return MethodHandles.lookup()
          .findStatic(Class.forName("dev.rollcall.boot.Bridge"), "fire", type);
    } catch (ReflectiveOperationException missing) {
      throw new LinkageError("The agent is not attached", missing);
    }
  }
}
