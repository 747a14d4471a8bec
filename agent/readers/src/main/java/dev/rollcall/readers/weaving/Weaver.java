package dev.rollcall.readers.weaving;

import dev.rollcall.boot.Bridge;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.bytebuddy.ByteBuddy;
import net.bytebuddy.ClassFileVersion;
import net.bytebuddy.asm.Advice;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.dynamic.ClassFileLocator;
import net.bytebuddy.dynamic.DynamicType;
import net.bytebuddy.dynamic.scaffold.MethodGraph;
import net.bytebuddy.dynamic.scaffold.TypeValidation;
import net.bytebuddy.implementation.Implementation;
import net.bytebuddy.implementation.bytecode.StackManipulation;
import net.bytebuddy.implementation.bytecode.assign.Assigner;
import net.bytebuddy.implementation.bytecode.assign.TypeCasting;
import net.bytebuddy.implementation.bytecode.constant.TextConstant;
import net.bytebuddy.implementation.bytecode.member.MethodInvocation;
import net.bytebuddy.matcher.ElementMatchers;
import net.bytebuddy.pool.TypePool;
import org.jspecify.annotations.Nullable;

/**
 * Puts hooks into one class. It changes method bodies alone, so the class keeps its serial version
 * and checkpoints stay readable. It reads no other class of the job's, so it calls no class loader
 * of the job's while that is loading.
 */
public final class Weaver {
  private static final ByteBuddy BYTE_BUDDY =
      new ByteBuddy(ClassFileVersion.JAVA_V8)
          .with(TypeValidation.DISABLED)
          .with(MethodGraph.Compiler.ForDeclaredMethods.INSTANCE)
          .with(Implementation.Context.Disabled.Factory.INSTANCE);

  private static final MethodDescription.InDefinedShape FAILED =
      TypeDescription.ForLoadedType.of(Bridge.class)
          .getDeclaredMethods()
          .filter(ElementMatchers.named("failed"))
          .getOnly();

  private final ClassFileLocator files;
  private final TypeDescription type;

  public Weaver(String name, byte[] classFile) {
    files =
        new ClassFileLocator.Compound(
            ClassFileLocator.Simple.of(name, classFile),
            ClassFileLocator.ForClassLoader.ofBootLoader());
    type = TypePool.Default.WithLazyResolution.of(files).describe(name).resolve();
  }

  /**
   * Returns the class with every hook in place, or null for an interface or a placeholder.
   *
   * @throws NoSuchMethodException if a required hook has no place, in which case none is placed
   */
  public byte @Nullable [] weave(List<Hook> hooks) throws NoSuchMethodException {
    if (type.isInterface()) {
      return null;
    }
    DynamicType.Builder<?> woven = BYTE_BUDDY.decorate(type, files);
    Set<String> missing = new TreeSet<>();
    for (Hook hook : hooks) {
      boolean hasPlace = !placesOf(hook).isEmpty();
      if (hasPlace && hook.advice == null) {
        return null;
      }
      if (hasPlace && hook.advice != null) {
        woven =
            woven.visit(
                Advice.to(hook.advice)
                    .withAssigner(Weaver::cast)
                    .withExceptionHandler(Weaver::report)
                    .on(hook.matcher));
      } else if (hook.isRequired) {
        missing.add(hook.method);
      }
    }
    if (!missing.isEmpty()) {
      throw new NoSuchMethodException("it lacks the expected " + String.join(", ", missing));
    }
    return woven.make().getBytes();
  }

  /** The methods that would get this hook, each by its name and descriptor. */
  List<String> placesOf(Hook hook) {
    return type.getDeclaredMethods().filter(hook.matcher).stream()
        .map(method -> method.getInternalName() + method.getDescriptor())
        .collect(Collectors.toList());
  }

  /** Byte Buddy's own cast would first read the class that it casts to. */
  private static StackManipulation cast(
      TypeDescription.Generic source, TypeDescription.Generic target, Assigner.Typing typing) {
    return source.asErasure().represents(Object.class) && typing.isDynamic()
        ? TypeCasting.to(target.asErasure())
        : Assigner.DEFAULT.assign(source, target, typing);
  }

  /** What runs in place of the rest of an advice that has thrown. */
  private static StackManipulation report(MethodDescription method, TypeDescription owner) {
    return new StackManipulation.Compound(
        new TextConstant(owner.getName() + "." + method.getInternalName()),
        MethodInvocation.invoke(FAILED));
  }
}
