package dev.rollcall.consumer;

import dev.rollcall.reflect.Reflect;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.jspecify.annotations.Nullable;

/**
 * A rebalance listener that runs the job's own first, so that the job's seeks are known and win.
 */
final class ListenerProxy implements InvocationHandler {
  private final @Nullable Object jobsListener;
  private final Subscription subscription;

  private ListenerProxy(@Nullable Object jobsListener, Subscription subscription) {
    this.jobsListener = jobsListener;
    this.subscription = subscription;
  }

  static Object around(
      @Nullable Object jobsListener, Class<?> consumerClass, Subscription subscription) {
    String name = consumerClass.getName().replaceAll("KafkaConsumer$", "ConsumerRebalanceListener");
    Class<?> face = Reflect.load(consumerClass.getClassLoader(), name);
    return Proxy.newProxyInstance(
        face.getClassLoader(),
        new Class<?>[] {face},
        new ListenerProxy(jobsListener, subscription));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class || arguments == null) {
      return forward(method, jobsListener == null ? this : jobsListener, arguments);
    }
    boolean assigns = method.getName().equals("onPartitionsAssigned");
    subscription.rebalancing(arguments[0], assigns);
    try {
      return jobsListener == null ? null : forward(method, jobsListener, arguments);
    } finally {
      subscription.rebalanced(assigns);
    }
  }

  private static @Nullable Object forward(
      Method method, Object target, Object @Nullable [] arguments) throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException thrown) {
      throw thrown.getTargetException();
    }
  }
}
