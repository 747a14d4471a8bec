package dev.rollcall.consumer;

import dev.rollcall.model.Partition;
import dev.rollcall.reflect.Reflect;
import dev.rollcall.reflect.TopicPartitions;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Consumer;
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
    Consumer<List<Partition>> before = assigns ? subscription::assigning : subscription::revoking;
    guarded(() -> before.accept(TopicPartitions.readAll(arguments[0])));
    try {
      return jobsListener == null ? null : forward(method, jobsListener, arguments);
    } finally {
      if (assigns) {
        guarded(subscription::assigned);
      }
    }
  }

  /** The listener is no hook, so nothing else keeps the agent's errors from the job. */
  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError failure) {
      subscription.readers.failedIn("a rebalance", failure);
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
