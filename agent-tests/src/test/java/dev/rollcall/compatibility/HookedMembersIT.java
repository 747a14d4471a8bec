package dev.rollcall.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.BareJars;
import dev.rollcall.harness.Library;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Weaves each release's classes with the hooks that the packaged agent has. */
class HookedMembersIT {
  /** A way to call one of these that no hook sees would put the agent out of step with the job. */
  private static final Set<String> EVERY_OVERLOAD =
      Set.of("assign", "subscribe", "poll", "seek", "pause", "resume", "close");

  /** Each hook by its target and its index there. */
  private final Set<List<?>> placed = new HashSet<>();

  private final List<String> faults = new ArrayList<>();

  @Test
  void everyReleaseTakesItsHooksAndEveryHookHasARelease() throws Exception {
    AgentHooks agent = new AgentHooks();
    for (Library library :
        List.of(Library.KAFKA, Library.SPARK, Library.SCALA_KAFKA, Library.FLINK)) {
      for (String release : library.releases()) {
        try (ClassFiles classes = new ClassFiles(BareJars.of(library, release))) {
          weaveAll(agent, classes, library + " " + release);
        }
      }
    }
    for (Object target : agent.targets()) {
      List<Object> hooks = agent.hooksOf(target);
      for (int index = 0; index < hooks.size(); index++) {
        if (!placed.contains(List.of(target, index))) {
          faults.add(
              "no release has a place for "
                  + target
                  + "."
                  + AgentHooks.field(hooks.get(index), "method"));
        }
      }
    }

    assertThat(faults).isEmpty();
  }

  private void weaveAll(AgentHooks agent, ClassFiles classes, String release) throws Exception {
    for (String name : classes.names()) {
      Object target = agent.targetOf(name);
      if (target == null) {
        continue;
      }
      ClassNode type = classes.lineage(name).get(0);
      try {
        if (agent.weave(target, name, classes.bytes(name)) != null) {
          notePlaces(type, target, agent.places(target, name, classes.bytes(name)), release);
        } else if ((type.access & Opcodes.ACC_INTERFACE) == 0) {
          faults.add(release + ": " + target + " is taken for a placeholder");
        }
      } catch (NoSuchMethodException lacking) {
        faults.add(release + ": " + target + ": " + lacking.getMessage());
      }
    }
  }

  private void notePlaces(ClassNode type, Object target, List<List<?>> places, String release) {
    for (MethodNode method : type.methods) {
      boolean hooked = false;
      for (int index = 0; index < places.size(); index++) {
        if (places.get(index).contains(method.name + method.desc)) {
          hooked = true;
          placed.add(List.of(target, index));
        }
      }
      boolean isPublic = (method.access & Opcodes.ACC_PUBLIC) != 0;
      if (!hooked
          && isPublic
          && type.name.endsWith("/KafkaConsumer")
          && EVERY_OVERLOAD.contains(method.name)) {
        faults.add(release + ": no hook sees " + method.name + method.desc);
      }
    }
  }
}
