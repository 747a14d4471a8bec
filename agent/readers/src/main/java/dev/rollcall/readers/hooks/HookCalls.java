package dev.rollcall.readers.hooks;

import dev.rollcall.boot.Bridge;
import dev.rollcall.readers.hooks.Hook.Moment;
import java.util.Arrays;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the calls to the bridge into one method. They have no branch and need no variable, so the
 * method's frames stay as they are, and no class is loaded to compute new ones.
 */
final class HookCalls extends MethodVisitor {
  private static final String BRIDGE = Type.getInternalName(Bridge.class);
  private static final String FIRE = "(ILjava/lang/Object;Ljava/lang/Object;J)Ljava/lang/Object;";
  private static final Type THROWABLE = Type.getType(Throwable.class);
  private static final int STACK_FOR_CALL = 5;

  private final String owner;
  private final Type[] parameters;
  private final Type result;
  private final Map<Hook, Integer> ids;
  private final Label start = new Label();

  HookCalls(MethodVisitor method, String owner, String descriptor, Map<Hook, Integer> ids) {
    super(Opcodes.ASM9, method);
    this.owner = owner;
    this.parameters = Type.getArgumentTypes(descriptor);
    this.result = Type.getReturnType(descriptor);
    this.ids = ids;
  }

  @Override
  public void visitCode() {
    super.visitCode();
    super.visitLabel(start);
    callAll(Moment.ENTRY);
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
      callAll(Moment.RETURN);
    }
    super.visitInsn(opcode);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    if (ids.keySet().stream().anyMatch(hook -> hook.moment == Moment.THROW)) {
      catchAndRethrow();
    }
    super.visitMaxs(maxStack + STACK_FOR_CALL, maxLocals);
  }

  /** It comes last in the exception table, so the method's own handlers go first. */
  private void catchAndRethrow() {
    Label handler = new Label();
    super.visitTryCatchBlock(start, handler, handler, null);
    super.visitLabel(handler);
    // A compiler may reuse a parameter's slot, so the frame holds the object alone.
    super.visitFrame(
        Opcodes.F_FULL, 1, new Object[] {owner}, 1, new Object[] {THROWABLE.getInternalName()});
    callAll(Moment.THROW);
    super.visitInsn(Opcodes.ATHROW);
  }

  private void callAll(Moment moment) {
    for (Map.Entry<Hook, Integer> hook : ids.entrySet()) {
      if (hook.getKey().moment != moment) {
        continue;
      }
      if (hook.getKey().argument == Hook.OUTCOME) {
        callWithOutcome(hook.getValue(), moment == Moment.THROW);
      } else {
        call(hook.getValue(), hook.getKey().argument);
      }
    }
  }

  /** The outcome is on top of the stack, and the bridge's answer takes its place. */
  private void callWithOutcome(int id, boolean thrown) {
    super.visitIntInsn(Opcodes.SIPUSH, id);
    super.visitInsn(Opcodes.SWAP);
    super.visitVarInsn(Opcodes.ALOAD, 0);
    super.visitInsn(Opcodes.SWAP);
    fire(thrown ? Hook.NO_ARGUMENT : firstLong());
    super.visitTypeInsn(Opcodes.CHECKCAST, (thrown ? THROWABLE : result).getInternalName());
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
    fire(firstLong());
    if (passes) {
      super.visitTypeInsn(Opcodes.CHECKCAST, parameters[argument].getInternalName());
      super.visitVarInsn(Opcodes.ASTORE, slotOf(argument));
    } else {
      super.visitInsn(Opcodes.POP);
    }
  }

  private void fire(int numberArgument) {
    if (numberArgument >= 0) {
      super.visitVarInsn(Opcodes.LLOAD, slotOf(numberArgument));
    } else {
      super.visitInsn(Opcodes.LCONST_0);
    }
    super.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, "fire", FIRE, false);
  }

  private int firstLong() {
    return Arrays.asList(parameters).indexOf(Type.LONG_TYPE);
  }

  private int slotOf(int argument) {
    int slot = 1;
    for (int i = 0; i < argument; i++) {
      slot += parameters[i].getSize();
    }
    return slot;
  }
}
