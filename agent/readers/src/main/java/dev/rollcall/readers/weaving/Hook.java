package dev.rollcall.readers.weaving;

import static net.bytebuddy.matcher.ElementMatchers.hasMethodName;
import static net.bytebuddy.matcher.ElementMatchers.isAbstract;
import static net.bytebuddy.matcher.ElementMatchers.isBridge;
import static net.bytebuddy.matcher.ElementMatchers.isStatic;
import static net.bytebuddy.matcher.ElementMatchers.not;

import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import net.bytebuddy.description.method.MethodDescription;
import net.bytebuddy.description.type.TypeDescription;
import net.bytebuddy.matcher.ElementMatcher;
import org.jspecify.annotations.Nullable;

/** One class of Byte Buddy advice, and the methods that get it. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class Hook {
  final String method;
  final ElementMatcher<MethodDescription> matcher;

  /** Null for the mark of a placeholder. */
  final @Nullable Class<?> advice;

  final boolean isRequired;

  /** A constructor's name is {@code <init>}. A class without such a method gets no hook at all. */
  public static Hook on(
      String method, ElementMatcher<? super MethodDescription> parameters, Class<?> advice) {
    return new Hook(method, matching(method, parameters), advice, true);
  }

  /** No hook, but a method that shows the class to be a placeholder that no job can read with. */
  public static Hook placeholderIf(
      String method, ElementMatcher<? super MethodDescription> parameters) {
    return new Hook(method, matching(method, parameters), null, false);
  }

  /** A type by its simple name, since jobs relocate packages. An array's ends in a semicolon. */
  public static ElementMatcher<TypeDescription> endingIn(String simpleName) {
    return type -> type.getName().endsWith("." + simpleName);
  }

  /** For a method that only some versions have. */
  public Hook ifPresent() {
    return new Hook(method, matcher, advice, false);
  }

  private static ElementMatcher<MethodDescription> matching(
      String method, ElementMatcher<? super MethodDescription> parameters) {
    return hasMethodName(method)
        .and(not(isStatic().or(isAbstract()).or(isBridge())))
        .and(parameters);
  }
}
