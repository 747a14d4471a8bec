package dev.rollcall.readers.hooks;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Puts hooks into one class. It changes method bodies alone, so the class keeps its serial version
 * and checkpoints stay readable. It uses plain ASM: an advice library would cost each Kafka JVM
 * several times as much start-up, for what is a single static call.
 */
final class Weaver extends ClassVisitor {
  private final String owner;
  private final Map<Hook, Integer> ids;
  private final Set<Hook> placed = new HashSet<>();

  private Weaver(ClassWriter writer, String owner, Map<Hook, Integer> ids) {
    super(Opcodes.ASM9, writer);
    this.owner = owner;
    this.ids = ids;
  }

  /**
   * Returns the class with every hook in place, or null for an interface or a placeholder.
   *
   * @throws NoSuchMethodException if a hook has no place, in which case none is placed
   */
  static byte @Nullable [] weave(byte[] bytes, Map<Hook, Integer> ids)
      throws NoSuchMethodException {
    ClassReader reader = new ClassReader(bytes);
    if ((reader.getAccess() & Opcodes.ACC_INTERFACE) != 0) {
      return null;
    }
    ClassWriter writer = new ClassWriter(reader, 0);
    Weaver weaver = new Weaver(writer, reader.getClassName(), ids);
    reader.accept(weaver, 0);
    Set<String> missing = new TreeSet<>();
    for (Hook hook : ids.keySet()) {
      if (hook.marksStub() && weaver.placed.contains(hook)) {
        return null;
      }
      if (hook.isRequired() && !weaver.placed.contains(hook)) {
        missing.add(hook.method);
      }
    }
    if (!missing.isEmpty()) {
      throw new NoSuchMethodException("it lacks the expected " + String.join(", ", missing));
    }
    return writer.toByteArray();
  }

  @Override
  public MethodVisitor visitMethod(
      int access,
      String name,
      String descriptor,
      @Nullable String signature,
      String @Nullable [] thrown) {
    MethodVisitor method = super.visitMethod(access, name, descriptor, signature, thrown);
    if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_ABSTRACT | Opcodes.ACC_BRIDGE)) != 0) {
      return method;
    }
    Map<Hook, Integer> here = new LinkedHashMap<>();
    for (Map.Entry<Hook, Integer> hook : ids.entrySet()) {
      if (hook.getKey().matches(name, descriptor)) {
        here.put(hook.getKey(), hook.getValue());
      }
    }
    placed.addAll(here.keySet());
    return here.isEmpty() ? method : new HookCalls(method, owner, descriptor, here);
  }
}
