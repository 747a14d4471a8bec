package dev.rollcall.store.backend;

import dev.rollcall.boot.settings.Settings;
import dev.rollcall.support.reflect.Reflect;
import dev.rollcall.support.reflect.ReflectionFailure;
import java.net.URI;
import java.security.PrivilegedAction;
import java.util.Objects;
import java.util.function.Supplier;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/**
 * The Hadoop that this JVM has: its classes, its configuration and its login. That is the Spark
 * driver's once one has been seen, and until then whatever the class path holds.
 */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Hadoop {
  private static final String CONFIGURATION = "org.apache.hadoop.conf.Configuration";
  static final String FILE_SYSTEM = "org.apache.hadoop.fs.FileSystem";

  /** The loader of the jar's public classes sees the class path, also under {@code hadoop jar}. */
  private static volatile Hadoop current =
      new Hadoop(Settings.class.getClassLoader(), null, null, null);

  private final @Nullable ClassLoader loader;
  private final @Nullable Object configuration;
  private final @Nullable Object login;
  private final @Nullable String home;

  static Hadoop current() {
    return current;
  }

  /** Does no I/O. It must be called on one of the job's threads, since they carry its login. */
  public static void useDrivers(Object configuration) {
    ClassLoader loader = (ClassLoader) Reflect.call(configuration, "getClassLoader");
    Object login =
        Reflect.callStatic(
            Reflect.load(loader, "org.apache.hadoop.security.UserGroupInformation"),
            "getCurrentUser");
    URI root =
        (URI) Reflect.callStatic(Reflect.load(loader, FILE_SYSTEM), "getDefaultUri", configuration);
    String home =
        Settings.placeOf(
            root.getScheme()
                + "://"
                + Objects.toString(root.getRawAuthority(), "")
                + "/~/.rollcall");
    Hadoop known = current;
    if (known.configuration != configuration || !login.equals(known.login)) {
      current =
          new Hadoop(
              loader, configuration, login, home != null && Settings.isAddress(home) ? home : null);
    }
  }

  /**
   * The address of {@code .rollcall} in the user's home on the driver's default file system. Null
   * if that is local, or no driver has been seen.
   */
  public static @Nullable String homeAddress() {
    return current.home;
  }

  boolean isPresent() {
    try {
      load(CONFIGURATION);
      return true;
    } catch (ReflectionFailure absent) {
      return false;
    }
  }

  Class<?> load(String name) {
    return Reflect.load(loader, name);
  }

  /** A copy, which may be changed. */
  Object newConfiguration() {
    return configuration == null
        ? Reflect.create(load(CONFIGURATION))
        : Reflect.create(load(CONFIGURATION), configuration);
  }

  /**
   * Works as the job's user. Hadoop finds file systems and login modules by the thread's class
   * loader, and keeps what it has found for the job too.
   */
  @SuppressWarnings("unchecked")
  <T> T call(Supplier<T> work) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      PrivilegedAction<T> action = work::get;
      return login == null ? work.get() : (T) Reflect.call(login, "doAs", action);
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
