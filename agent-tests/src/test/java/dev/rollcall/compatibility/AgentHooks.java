package dev.rollcall.compatibility;

import dev.rollcall.harness.Project;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;

/** The packaged agent's own list of hooks, and its weaver. */
final class AgentHooks {
  private final ClassLoader agent;
  private final Class<?> targets;
  private final Object engine;

  AgentHooks() throws Exception {
    URL[] jar = {Project.agentJar().toUri().toURL()};
    ClassLoader boot = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader());
    agent = (ClassLoader) call(boot.loadClass("dev.rollcall.boot.PrivateLoader"), "open");
    targets = boot.loadClass("dev.rollcall.boot.Target");
    engine =
        agent.loadClass("dev.rollcall.readers.hooks.HookEngine").getConstructor().newInstance();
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
    for (Object hook : ((Map<?, ?>) call(engine, "idsOf", target)).keySet()) {
      if (!(Boolean) call(hook, "marksStub")) {
        hooks.add(hook);
      }
    }
    return hooks;
  }

  /** Throws as the weaver does if a hook has no place. Null for an interface or a placeholder. */
  byte[] weave(Object target, byte[] classFile) throws Exception {
    Class<?> weaver = agent.loadClass("dev.rollcall.readers.hooks.Weaver");
    return (byte[]) call(weaver, "weave", classFile, call(engine, "idsOf", target));
  }

  static boolean matches(Object hook, MethodNode method) throws Exception {
    return (Boolean) call(hook, "matches", method.name, method.desc);
  }

  static String methodOf(Object hook) throws ReflectiveOperationException {
    Field method = hook.getClass().getDeclaredField("method");
    method.setAccessible(true);
    return (String) method.get(hook);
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
