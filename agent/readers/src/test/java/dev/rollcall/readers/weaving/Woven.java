package dev.rollcall.readers.weaving;

import dev.rollcall.boot.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.List;

/** Weaves {@link PlainShelf}, and stands in for the agent behind the real bridge. */
final class Woven extends ClassLoader {
  private static final int MAJOR_VERSION_AT = 7;
  private static final int MAJOR_VERSION_OF_JAVA_0 = 44;

  private Woven() {
    super(Woven.class.getClassLoader());
  }

  /** A version that this JVM cannot run is woven as it is, and then marked as the JVM's own. */
  static Shelf shelf(int java, Hook... hooks) throws IOException, ReflectiveOperationException {
    byte[] bytes;
    try (InputStream file = PlainShelf.class.getResourceAsStream("PlainShelf.class")) {
      bytes =
          new Weaver(PlainShelf.class.getName(), markedAs(java, file.readAllBytes()))
              .weave(List.of(hooks));
    }
    markedAs(Math.min(java, Runtime.version().feature()), bytes);
    return (Shelf)
        new Woven().defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
  }

  /** Each call to the agent adds its name and arguments to the list. Null takes the agent away. */
  static void noteCallsIn(List<Object> calls) throws ReflectiveOperationException {
    Field current = Class.forName("dev.rollcall.boot.Engines").getDeclaredField("engine");
    current.setAccessible(true);
    current.set(
        null,
        calls == null
            ? null
            : Proxy.newProxyInstance(
                Woven.class.getClassLoader(),
                new Class<?>[] {Engine.class},
                (proxy, method, arguments) -> {
                  calls.add(method.getName() + " " + List.of(arguments));
                  return null;
                }));
  }

  private static byte[] markedAs(int java, byte[] classFile) {
    classFile[MAJOR_VERSION_AT] = (byte) (MAJOR_VERSION_OF_JAVA_0 + java);
    return classFile;
  }
}
