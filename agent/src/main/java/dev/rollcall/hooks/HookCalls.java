package dev.rollcall.hooks;

import dev.rollcall.boot.Bridge;
import java.util.Arrays;
import java.util.Map;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Writes the calls to the bridge into one method. They have no branch, so no frame changes. */
final class HookCalls extends MethodVisitor {
  private static final String BRIDGE = Type.getInternalName(Bridge.class);
  private static final String FIRE = "(ILjava/lang/Object;Ljava/lang/Object;J)Ljava/lang/Object;";
  private static final int STACK_FOR_CALL = 5;

  private final Type[] parameters;
  private final Map<Hook, Integer> ids;

  HookCalls(MethodVisitor method, String descriptor, Map<Hook, Integer> ids) {
    super(Opcodes.ASM9, method);
    this.parameters = Type.getArgumentTypes(descriptor);
    this.ids = ids;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    callAll(false);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      callAll(true);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + STACK_FOR_CALL, maxLocals);
  }

  private void callAll(boolean onExit) {
    for (Map.Entry<Hook, Integer> hook : ids.entrySet()) {
      if (hook.getKey().onExit == onExit) {
        call(hook.getValue(), hook.getKey().argument);
      }
    }
  }

  private void call(int id, int argument) {
    boolean passes = argument != Hook.NO_ARGUMENT && parameters[argument].getSort() >= Type.ARRAY;
    super.visitIntInsn(Opcodes.SIPUSH, id);
    super.visitVarInsn(Opcodes.ALOAD, 0);
    if (passes) {
      super.visitVarInsn(Opcodes.ALOAD, slotOf(argument));
    } else {
      super.visitInsn(Opcodes.ACONST_NULL);
    }
    int firstLong = Arrays.asList(parameters).indexOf(Type.LONG_TYPE);
    if (firstLong >= 0) {
      super.visitVarInsn(Opcodes.LLOAD, slotOf(firstLong));
    } else {
      super.visitInsn(Opcodes.LCONST_0);
    }
    super.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "fire", FIRE, false);
    if (passes) {
      super.visitTypeInsn(Opcodes.CHECKCAST, parameters[argument].getInternalName());
      super.visitVarInsn(Opcodes.ASTORE, slotOf(argument));
    } else {
      super.visitInsn(Opcodes.POP);
    }
  }

  private int slotOf(int argument) {
    int slot = 1;
    for (int i = 0; i < argument; i++) {
      slot += parameters[i].getSize();
    }
    return slot;
  }
}
