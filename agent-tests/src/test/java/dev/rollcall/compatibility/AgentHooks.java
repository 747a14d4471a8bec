package dev.rollcall.compatibility;

import dev.rollcall.harness.Project;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The packaged agent's own list of hooks, and its weaver. */
final class AgentHooks {
  private final ClassLoader agent;
  private final Class<?> targets;

  AgentHooks() throws Exception {
    URL[] jar = {Project.agentJar().toUri().toURL()};
    ClassLoader boot = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    agent = (ClassLoader) call(boot.loadClass("dev.rollcall.boot.PrivateLoader"), "open");
    targets = boot.loadClass("dev.rollcall.boot.Target");
  }

  /** Null for a class that gets no hooks. */
  Object targetOf(String className) throws Exception {
    return call(targets, "named", className);
  }

  List<Object> targets() {
    return List.of((Object[]) targets.getEnumConstants());
  }

  /** Without the marks of a placeholder, which no usable release has. */
  List<Object> hooksOf(Object target) throws Exception {
    List<Object> hooks = new ArrayList<>();
    for (Object hook : allHooksOf(target)) {
      if (field(hook, "advice") != null) {
        hooks.add(hook);
      }
    }
    return hooks;
  }

  /** Throws as the weaver does if a hook has no place. Null for an interface or a placeholder. */
  byte[] weave(Object target, String name, byte[] classFile) throws Exception {
    return (byte[]) call(weaver(name, classFile), "weave", allHooksOf(target));
  }

  /** The methods that get each of the target's hooks, by name and descriptor. */
  List<List<?>> places(Object target, String name, byte[] classFile) throws Exception {
    Object weaver = weaver(name, classFile);
    List<List<?>> places = new ArrayList<>();
    for (Object hook : hooksOf(target)) {
      places.add((List<?>) call(weaver, "placesOf", hook));
    }
    return places;
  }

  static Object field(Object hook, String name) throws ReflectiveOperationException {
    Field field = hook.getClass().getDeclaredField(name);
    field.setAccessible(true);
    return field.get(hook);
  }

  private List<?> allHooksOf(Object target) throws Exception {
    return (List<?>) call(agent.loadClass("dev.rollcall.readers.Agent"), "hooksOf", target);
  }

  private Object weaver(String name, byte[] classFile) throws ReflectiveOperationException {
    return agent
        .loadClass("dev.rollcall.readers.weaving.Weaver")
        .getConstructor(String.class, byte[].class)
        .newInstance(name.replace('/', '.'), classFile);
  }

  private static Object call(Object target, String name, Object... arguments) throws Exception {
    Class<?> type = target instanceof Class<?> named ? named : target.getClass();
    Method method =
        Stream.of(type.getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .findAny()
            .orElseThrow(() -> new NoSuchMethodException(type.getName() + "." + name));
    method.setAccessible(true);
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException failure) {
      throw failure.getCause() instanceof Exception cause ? cause : failure;
    }
  }
}
