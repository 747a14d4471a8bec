package dev.rollcall.hooks;

import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** One call to the agent, at the entry to the methods that it matches or before they return. */
final class Hook {
  static final int NO_ARGUMENT = -1;

  /** Gets the hooked object, the chosen argument and the first {@code long} one, or else 0. */
  interface Handler {
    /** Returns the argument that the method goes on with. */
    @Nullable Object handle(Object self, @Nullable Object argument, long number);
  }

  /** A handler that only looks. */
  interface Observer {
    void observe(Object self, @Nullable Object argument, long number);
  }

  final String method;
  final boolean onExit;
  final int argument;
  final Handler handler;
  private final Pattern parameters;
  private boolean required = true;
  private boolean marksStub;

  private Hook(String signature, boolean onExit, int argument, Handler handler) {
    int open = signature.indexOf('(');
    this.method = signature.substring(0, open);
    this.parameters = Pattern.compile(signature.substring(open));
    this.onExit = onExit;
    this.argument = argument;
    this.handler = handler;
  }

  /**
   * A signature is a method's name and then a regular expression for its parameters' simple names,
   * such as {@code seek(TopicPartition,.*)}.
   */
  static Hook replacing(String signature, int argument, Handler handler) {
    return new Hook(signature, false, argument, handler);
  }

  static Hook before(String signature, int argument, Observer observer) {
    return new Hook(signature, false, argument, keepingArgument(observer));
  }

  /** It does not fire if the method throws. */
  static Hook after(String signature, int argument, Observer observer) {
    return new Hook(signature, true, argument, keepingArgument(observer));
  }

  /** Marks a hook for a method that only some versions have. */
  Hook ifPresent() {
    required = false;
    return this;
  }

  /** No hook, but a method that shows the class to be a placeholder that no job can read with. */
  static Hook stubIf(String signature) {
    Hook mark = before(signature, NO_ARGUMENT, (self, none, number) -> {}).ifPresent();
    mark.marksStub = true;
    return mark;
  }

  boolean marksStub() {
    return marksStub;
  }

  boolean isRequired() {
    return required;
  }

  /** An argument that the hooked class itself always passes. */
  static Object given(@Nullable Object argument) {
    return Objects.requireNonNull(argument, "the hooked method got null");
  }

  boolean matches(String name, String descriptor) {
    if (!name.equals(method)) {
      return false;
    }
    StringJoiner names = new StringJoiner(",");
    for (Type type : Type.getArgumentTypes(descriptor)) {
      names.add(type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1));
    }
    return parameters.matcher(names.toString()).matches();
  }

  private static Handler keepingArgument(Observer observer) {
    return (self, argument, number) -> {
      observer.observe(self, argument, number);
      return argument;
    };
  }
}
