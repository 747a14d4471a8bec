package dev.rollcall.support.reflect;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads, writes and calls members by name. Every failure is a {@link ReflectionFailure}, except
 * that an unchecked exception from the called code passes as it is.
 */
public final class Reflect {
  private Reflect() {}

  /** A field's value, which must not be null. */
  public static Object get(Object target, String field) {
    return present(getOrNull(target, field), field);
  }

  public static @Nullable Object getOrNull(Object target, String field) {
    try {
      return Members.field(target.getClass(), field).get(target);
    } catch (IllegalAccessException denied) {
      throw new ReflectionFailure("cannot read " + field, denied);
    }
  }

  /** Writes a field, also a final one. */
  public static void set(Object target, String field, Object value) {
    try {
      Members.field(target.getClass(), field).set(target, value);
    } catch (IllegalAccessException denied) {
      throw new ReflectionFailure("cannot write " + field, denied);
    }
  }

  public static boolean hasField(Object target, String field) {
    return Members.findField(target.getClass(), field) != null;
  }

  /** Whether {@link #call} would find a method for these arguments. */
  public static boolean canCall(Object target, String method, @Nullable Object... arguments) {
    return Members.findMethod(target.getClass(), method, arguments) != null;
  }

  /** Calls the overload that takes these arguments. Its result must not be null. */
  public static Object call(Object target, String method, @Nullable Object... arguments) {
    return present(callOrNull(target, method, arguments), method);
  }

  public static @Nullable Object callOrNull(
      Object target, String method, @Nullable Object... arguments) {
    return invoke(target.getClass(), target, method, arguments);
  }

  /** Calls a method without parameters that may be private, or that Scala has renamed. */
  public static Object callPrivate(Object target, String method) {
    try {
      return present(Members.declared(target.getClass(), method).invoke(target), method);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(method, failure);
    }
  }

  /** Calls a method for its effect. */
  public static void run(Object target, String method, @Nullable Object... arguments) {
    invoke(target.getClass(), target, method, arguments);
  }

  /** Calls through an interface. A class's own methods may name types that are missing. */
  public static @Nullable Object callAs(
      Class<?> face, Object target, String method, @Nullable Object... arguments) {
    return invoke(face, target, method, arguments);
  }

  public static Object callStatic(Class<?> type, String method, @Nullable Object... arguments) {
    return present(invoke(type, null, method, arguments), method);
  }

  /** Whether {@link #create} would find a constructor for these arguments. */
  public static boolean canCreate(Class<?> type, @Nullable Object... arguments) {
    return Members.findConstructor(type, arguments) != null;
  }

  /** Calls the constructor that takes these arguments. */
  public static Object create(Class<?> type, @Nullable Object... arguments) {
    Constructor<?> constructor = Members.findConstructor(type, arguments);
    if (constructor == null) {
      throw new ReflectionFailure(type.getName() + " has no fitting constructor", null);
    }
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException failure) {
      throw unchecked("new " + type.getSimpleName(), failure);
    }
  }

  /** What the method of this name is declared to return. */
  public static Class<?> returnType(Object target, String method) {
    List<Method> overloads = Members.methods(target.getClass(), method);
    if (overloads.isEmpty()) {
      throw new ReflectionFailure(target.getClass().getName() + " has no method " + method, null);
    }
    return overloads.get(0).getReturnType();
  }

  /** The class or superclass whose name ends so, or null. */
  public static @Nullable Class<?> ancestor(Class<?> type, String suffix) {
    Class<?> found = type;
    while (found != null && !found.getName().endsWith(suffix)) {
      found = found.getSuperclass();
    }
    return found;
  }

  public static Class<?> load(@Nullable ClassLoader loader, String name) {
    try {
      return Class.forName(name, false, loader);
    } catch (ClassNotFoundException missing) {
      throw new ReflectionFailure("no class " + name, missing);
    }
  }

  private static @Nullable Object invoke(
      Class<?> type, @Nullable Object target, String name, @Nullable Object[] arguments) {
    Method method = Members.findMethod(type, name, arguments);
    if (method == null) {
      throw new ReflectionFailure(type.getName() + " has no fitting method " + name, null);
    }
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException failure) {
      throw unchecked(name, failure);
    }
  }

  private static RuntimeException unchecked(String what, ReflectiveOperationException failure) {
    Throwable cause = failure instanceof InvocationTargetException ? failure.getCause() : failure;
    return cause instanceof RuntimeException
        ? (RuntimeException) cause
        : new ReflectionFailure(what + " failed", cause);
  }

  private static Object present(@Nullable Object value, String member) {
    if (value == null) {
      throw new ReflectionFailure(member + " is null", null);
    }
    return value;
  }
}
