package dev.rollcall.boot;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Loads the engine when it is first needed. */
final class Engines {
  private static volatile @Nullable Engine engine;

  private Engines() {}

  static Engine get() {
    Engine loaded = engine;
    return loaded != null ? loaded : load();
  }

  private static synchronized Engine load() {
    Engine loaded = engine;
    if (loaded == null) {
      try {
        Class<?> type = PrivateLoader.open().loadClass("dev.rollcall.readers.Agent");
        loaded = type.asSubclass(Engine.class).getConstructor().newInstance();
      } catch (IOException | ReflectiveOperationException failure) {
        throw new IllegalStateException("cannot read the agent's jar: " + failure, failure);
      }
      engine = loaded;
    }
    return loaded;
  }
}
