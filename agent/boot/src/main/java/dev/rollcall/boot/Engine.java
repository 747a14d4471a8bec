package dev.rollcall.boot;

import org.jspecify.annotations.Nullable;

/** The rest of the agent, as the entry points see it. It lives in the private class loader. */
public interface Engine extends Hooks {
  /** The agent argument by which the attach command says where it waits for the verdict. */
  String REPLY_ARGUMENT = "reply-to";

  /** The class with its hooks in place, or null to leave it as it is. */
  byte @Nullable [] weave(Target target, @Nullable ClassLoader loader, String name, byte[] bytes);

  /** Reports an error of the agent's own in a hook. */
  void failedIn(String hookedMethod, Throwable failure);

  /** The agent was loaded into this running JVM, perhaps not for the first time. */
  void attached(@Nullable String replyTo, boolean asksForReplay);

  /** Reports a known class that could not be hooked. */
  void leftAlone(String className, String why);
}
