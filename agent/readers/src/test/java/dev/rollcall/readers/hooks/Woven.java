package dev.rollcall.readers.hooks;

import dev.rollcall.boot.Engine;
import dev.rollcall.boot.Target;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.Map;

/** Weaves {@link PlainShelf}, and is the engine that its hooks reach through the real bridge. */
final class Woven extends ClassLoader implements Engine {
  private static final int MAJOR_VERSION_AT = 7;
  private static final int MAJOR_VERSION_OF_JAVA_0 = 44;

  private final Hook[] hooks;

  private Woven(Hook[] hooks) {
    super(Woven.class.getClassLoader());
    this.hooks = hooks;
  }

  /** A version that this JVM cannot run is woven as it is, and then marked as the JVM's own. */
  static Shelf shelf(int java, Hook... hooks) throws IOException, ReflectiveOperationException {
    Map<Hook, Integer> ids = new LinkedHashMap<>();
    for (Hook hook : hooks) {
      ids.put(hook, ids.size());
    }
    byte[] bytes;
    try (InputStream file = PlainShelf.class.getResourceAsStream("PlainShelf.class")) {
      bytes = Weaver.weave(markedAs(java, file.readAllBytes()), ids);
    }
    Woven woven = new Woven(hooks);
    install(woven);
    markedAs(Math.min(java, Runtime.version().feature()), bytes);
    return (Shelf) woven.defineClass(null, bytes, 0, bytes.length).getConstructor().newInstance();
  }

  static void install(Engine engine) throws ReflectiveOperationException {
    Field current = Class.forName("dev.rollcall.boot.Engines").getDeclaredField("engine");
    current.setAccessible(true);
    current.set(null, engine);
  }

  private static byte[] markedAs(int java, byte[] classFile) {
    classFile[MAJOR_VERSION_AT] = (byte) (MAJOR_VERSION_OF_JAVA_0 + java);
    return classFile;
  }

  @Override
  public Object fire(int hook, Object self, Object argument, long number) {
    return hooks[hook].handler.handle(self, argument, number);
  }

  @Override
  public byte[] weave(Target target, ClassLoader loader, String name, byte[] bytes) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void attached(String replyTo) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void leftAlone(String className, String why) {
    throw new UnsupportedOperationException();
  }
}
