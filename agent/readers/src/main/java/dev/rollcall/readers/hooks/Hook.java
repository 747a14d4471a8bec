package dev.rollcall.readers.hooks;

import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import lombok.Getter;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** One call to the agent, as the methods that it matches begin, return or throw. */
final class Hook {
  static final int NO_ARGUMENT = -1;

  /** In place of an argument: what the method returns or throws. */
  static final int OUTCOME = -2;

  enum Moment {
    ENTRY,
    RETURN,
    THROW
  }

  /** Gets the hooked object, the chosen argument and the first {@code long} one, or else 0. */
  interface Handler {
    /** Returns the argument that the method goes on with, or the result that it returns. */
    @Nullable Object handle(Object self, @Nullable Object argument, long number);
  }

  /** A handler that only looks. */
  interface Observer {
    void observe(Object self, @Nullable Object argument, long number);
  }

  final String method;
  final Moment moment;
  final int argument;
  final Handler handler;
  private final Pattern parameters;
  @Getter private boolean isRequired = true;
  @Getter private boolean marksStub;

  private Hook(String signature, Moment moment, int argument, Handler handler) {
    int open = signature.indexOf('(');
    this.method = signature.substring(0, open);
    this.parameters = Pattern.compile(signature.substring(open));
    this.moment = moment;
    this.argument = argument;
    this.handler = handler;
  }

  /**
   * A signature is a method's name and then a regular expression for its parameters' simple names,
   * such as {@code seek(TopicPartition,.*)}.
   */
  static Hook replacing(String signature, int argument, Handler handler) {
    return new Hook(signature, Moment.ENTRY, argument, handler);
  }

  static Hook before(String signature, int argument, Observer observer) {
    return new Hook(signature, Moment.ENTRY, argument, keepingArgument(observer));
  }

  static Hook before(String signature, Consumer<Object> observer) {
    return before(signature, NO_ARGUMENT, (self, none, number) -> observer.accept(self));
  }

  static Hook after(String signature, Consumer<Object> observer) {
    return after(signature, NO_ARGUMENT, (self, none, number) -> observer.accept(self));
  }

  /** It does not fire if the method throws. */
  static Hook after(String signature, int argument, Observer observer) {
    return new Hook(signature, Moment.RETURN, argument, keepingArgument(observer));
  }

  /** Gets the result in place of an argument. It matches only methods that return an object. */
  static Hook returned(String signature, Observer observer) {
    return replacingResult(signature, keepingArgument(observer));
  }

  /** As {@link #returned}. The handler's result must be of the method's return type. */
  static Hook replacingResult(String signature, Handler handler) {
    return new Hook(signature, Moment.RETURN, OUTCOME, handler);
  }

  /**
   * Gets what leaves the method as its argument, and 0 as its number. That includes a strict
   * failure from the method's other hooks. It matches no constructor.
   */
  static Hook threw(String signature, Observer observer) {
    return new Hook(signature, Moment.THROW, OUTCOME, keepingArgument(observer));
  }

  /** Marks a hook for a method that only some versions have. */
  Hook ifPresent() {
    isRequired = false;
    return this;
  }

  /** No hook, but a method that shows the class to be a placeholder that no job can read with. */
  static Hook stubIf(String signature) {
    Hook mark = before(signature, self -> {}).ifPresent();
    mark.marksStub = true;
    return mark;
  }

  /** An argument that the hooked class itself always passes. */
  static Object given(@Nullable Object argument) {
    return Objects.requireNonNull(argument, "the hooked method got null");
  }

  boolean matches(String name, String descriptor) {
    if (!name.equals(method) || !canBePlacedIn(descriptor)) {
      return false;
    }
    StringJoiner names = new StringJoiner(",");
    for (Type type : Type.getArgumentTypes(descriptor)) {
      names.add(type.getClassName().substring(type.getClassName().lastIndexOf('.') + 1));
    }
    return parameters.matcher(names.toString()).matches();
  }

  private boolean canBePlacedIn(String descriptor) {
    if (moment == Moment.THROW) {
      // The verifier lets no handler use an object that may not be initialised.
      return !method.equals("<init>");
    }
    return argument != OUTCOME || Type.getReturnType(descriptor).getSort() >= Type.ARRAY;
  }

  private static Handler keepingArgument(Observer observer) {
    return (self, argument, number) -> {
      observer.observe(self, argument, number);
      return argument;
    };
  }
}
