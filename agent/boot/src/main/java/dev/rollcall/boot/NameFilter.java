package dev.rollcall.boot;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Sees every class that the JVM loads, and only compares its name. */
final class NameFilter implements ClassFileTransformer {
  NameFilter() {
    // Loads Target now: a transformer must not be asked about a class that it needs to answer.
    Target.named("");
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    Target target = name == null ? null : Target.named(name);
    if (name == null || target == null || loader instanceof PrivateLoader) {
      return null;
    }
    try {
      return Engines.get().weave(target, loader, name.replace('/', '.'), bytes);
    } catch (Throwable failure) {
      // The JVM would swallow it.
      StandardError.warn("CHECK_FAILED " + name + " is not watched: " + failure);
      return null;
    }
  }
}
