package dev.rollcall.support.reflect;

import dev.rollcall.model.Partition;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import org.jspecify.annotations.Nullable;

/** A {@code ConsumerRebalanceListener} of any client, which runs the job's own in its middle. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
public final class RebalanceListener implements InvocationHandler {
  /** What the agent does in a rebalance. */
  public interface Steps {
    default void revoking(Collection<Partition> partitions) {}

    /** The job's own listener runs next. */
    void assigning(Collection<Partition> partitions);

    /** The job's own listener has run, so its seeks are known. */
    default void assigned() {}

    /** A listener is no hook, so nothing else keeps the agent's errors from the job. */
    void failed(Throwable failure);
  }

  private final @Nullable Object jobsListener;
  private final Steps steps;

  public static Object around(@Nullable Object jobsListener, Class<?> consumerClass, Steps steps) {
    String name = consumerClass.getName().replaceAll("KafkaConsumer$", "ConsumerRebalanceListener");
    Class<?> face = Reflect.load(consumerClass.getClassLoader(), name);
    return Proxy.newProxyInstance(
        face.getClassLoader(), new Class<?>[] {face}, new RebalanceListener(jobsListener, steps));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    if (method.getDeclaringClass() == Object.class || arguments == null) {
      return forward(method, jobsListener == null ? this : jobsListener, arguments);
    }
    boolean assigns = method.getName().equals("onPartitionsAssigned");
    Consumer<List<Partition>> before = assigns ? steps::assigning : steps::revoking;
    guarded(() -> before.accept(TopicPartitions.readAll(arguments[0])));
    try {
      return jobsListener == null ? null : forward(method, jobsListener, arguments);
    } finally {
      if (assigns) {
        guarded(steps::assigned);
      }
    }
  }

  private void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError failure) {
      steps.failed(failure);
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
