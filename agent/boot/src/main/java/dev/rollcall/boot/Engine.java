package dev.rollcall.boot;

import org.jspecify.annotations.Nullable;

/** The rest of the agent, as the entry points see it. It lives in the private class loader. */
public interface Engine {
  /** The agent argument by which the attach command says where it waits for the verdict. */
  String REPLY_ARGUMENT = "reply-to";

  /** The class with its hooks in place, or null to leave it as it is. */
  byte @Nullable [] weave(Target target, @Nullable ClassLoader loader, String name, byte[] bytes);

  /** Handles a hook, and returns the argument or result that the method is to go on with. */
  @Nullable Object fire(int hook, Object self, @Nullable Object argument, long number);

  /** The agent was loaded into this running JVM, perhaps not for the first time. */
  void attached(@Nullable String replyTo);

  /** Reports a known class that could not be hooked. */
  void leftAlone(String className, String why);
}
