package dev.rollcall.support.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Finds fields, methods and constructors, and remembers them without pinning their classes. */
final class Members {
  private static final ClassValue<Members> CACHE =
      new ClassValue<Members>() {
        @Override
        protected Members computeValue(Class<?> type) {
          return new Members();
        }
      };

  private final Map<String, Optional<Field>> fields = new ConcurrentHashMap<>();
  private final Map<String, List<Method>> methods = new ConcurrentHashMap<>();

  private Members() {}

  static Field field(Class<?> type, String name) {
    Field field = findField(type, name);
    if (field == null) {
      throw new ReflectionFailure(type.getName() + " has no field " + name, null);
    }
    return field;
  }

  static @Nullable Field findField(Class<?> type, String name) {
    return cached(CACHE.get(type).fields, type, name, Members::searchField).orElse(null);
  }

  /** Every poll comes here, and on Java 8 computeIfAbsent takes a lock even for a known key. */
  private static <T> T cached(
      Map<String, T> found, Class<?> type, String name, BiFunction<Class<?>, String, T> search) {
    T known = found.get(name);
    return known != null ? known : found.computeIfAbsent(name, n -> search.apply(type, n));
  }

  static @Nullable Method findMethod(Class<?> type, String name, @Nullable Object[] arguments) {
    for (Method method : methods(type, name)) {
      if (accepts(method, arguments)) {
        return method;
      }
    }
    return null;
  }

  static Method declared(Class<?> type, String name) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getParameterCount() == 0 && isNamed(method.getName(), name)) {
        method.setAccessible(true);
        return method;
      }
    }
    throw new ReflectionFailure(type.getName() + " has no method " + name, null);
  }

  static List<Method> methods(Class<?> type, String name) {
    return cached(CACHE.get(type).methods, type, name, Members::search);
  }

  static @Nullable Constructor<?> findConstructor(Class<?> type, @Nullable Object[] arguments) {
    for (Constructor<?> constructor : type.getDeclaredConstructors()) {
      if (accepts(constructor, arguments)) {
        constructor.setAccessible(true);
        return constructor;
      }
    }
    return null;
  }

  /** The topmost class wins: a job's subclass may keep a stale copy under the same name. */
  private static Optional<Field> searchField(Class<?> type, String name) {
    Field found = null;
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (isNamed(field.getName(), name)) {
          found = field;
        }
      }
    }
    if (found != null) {
      found.setAccessible(true);
    }
    return Optional.ofNullable(found);
  }

  /** Scala puts the owner's name before a private member that an inner class uses. */
  private static boolean isNamed(String member, String name) {
    return member.equals(name) || member.endsWith("$$" + name);
  }

  private static List<Method> search(Class<?> type, String name) {
    List<Method> found = new ArrayList<>();
    for (Method method : type.getMethods()) {
      if (method.getName().equals(name)) {
        if (!Modifier.isPublic(method.getDeclaringClass().getModifiers())) {
          method.setAccessible(true);
        }
        found.add(method);
      }
    }
    return found;
  }

  private static boolean accepts(Executable member, @Nullable Object[] arguments) {
    if (member.getParameterCount() != arguments.length) {
      return false;
    }
    Class<?>[] parameters = member.getParameterTypes();
    for (int i = 0; i < parameters.length; i++) {
      Class<?> parameter = parameters[i];
      Class<?> boxed =
          parameter.isPrimitive()
              ? MethodType.methodType(parameter).wrap().returnType()
              : parameter;
      if (arguments[i] == null ? parameter.isPrimitive() : !boxed.isInstance(arguments[i])) {
        return false;
      }
    }
    return true;
  }
}
