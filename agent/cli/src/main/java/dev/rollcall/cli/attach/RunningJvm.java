package dev.rollcall.cli.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rollcall.cli.common.CommandFailure;
import dev.rollcall.model.findings.Words;
import dev.rollcall.support.worker.Worker;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import lombok.AccessLevel;
import lombok.RequiredArgsConstructor;
import net.bytebuddy.agent.ByteBuddyAgent.AttachmentProvider;
import org.jspecify.annotations.Nullable;

/** Another JVM, through the JDK's attach API, which Byte Buddy finds on Java 8 and later alike. */
@RequiredArgsConstructor(access = AccessLevel.PRIVATE)
final class RunningJvm {
  static final String RESTART = "restart it with -javaagent:rollcall.jar instead";

  private static final long TIMEOUT_MILLIS = 60_000;

  /** HotSpot drops a longer request without a word. */
  private static final int LONGEST_REQUEST = 1_024;

  /** Once, since Java 8 lets only one class loader have the API's native library. */
  private static final AttachmentProvider.Accessor JDK =
      new AttachmentProvider.Compound(
              AttachmentProvider.ForModularizedVm.INSTANCE,
              AttachmentProvider.ForStandardToolsJarVm.JVM_ROOT,
              AttachmentProvider.ForStandardToolsJarVm.JDK_ROOT,
              AttachmentProvider.ForStandardToolsJarVm.MACINTOSH)
          .attempt();

  private final String pid;
  private final Class<?> api;

  /** Fails, without any signal, unless the process is a JVM that this user may attach to. */
  static RunningJvm withPid(String pid) {
    Optional<LinuxProcess> process = LinuxProcess.ifOnLinux(pid);
    process.ifPresent(LinuxProcess::requireAttachable);
    if (!JDK.isAvailable()) {
      throw new CommandFailure(
          "Attaching needs a JDK, and " + System.getProperty("java.home") + " is only a JRE.");
    }
    RunningJvm jvm = new RunningJvm(pid, JDK.getVirtualMachineType());
    if (!process.isPresent() && !jvm.attempt(jvm::isListed)) {
      throw new CommandFailure("Process " + pid + " is not among this user's JVMs (see jps -m).");
    }
    return jvm;
  }

  private boolean isListed() throws ReflectiveOperationException {
    Method id = api.getClassLoader().loadClass(api.getName() + "Descriptor").getMethod("id");
    for (Object descriptor : (List<?>) api.getMethod("list").invoke(null)) {
      if (pid.equals(id.invoke(descriptor))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns null, or the JDK's complaint. That is no proof of failure: Java 8 and its successors
   * misread each other's word for success.
   */
  @Nullable String load(File jar, String arguments) {
    if (jar.getPath().contains("=")) {
      throw new CommandFailure("A JVM cannot load an agent whose path holds '=': " + jar);
    }
    if ((jar + "=" + arguments).getBytes(UTF_8).length >= LONGEST_REQUEST) {
      throw new CommandFailure(
          "The jar's path and the settings exceed the 1,024 bytes that a JVM accepts;"
              + " attach several times, with mode=repair last.");
    }
    return attempt(
            () -> {
              Object jvm = api.getMethod("attach", String.class).invoke(null, pid);
              try {
                requireJava8(jvm);
                return loadInto(jvm, jar, arguments);
              } finally {
                api.getMethod("detach").invoke(jvm);
              }
            })
        .orElse(null);
  }

  private void requireJava8(Object jvm) throws ReflectiveOperationException {
    Properties properties = (Properties) api.getMethod("getSystemProperties").invoke(jvm);
    String version = properties.getProperty("java.specification.version", "");
    if (version.matches("1\\.[0-7]")) {
      throw new CommandFailure(
          "Process " + pid + " runs Java " + version.substring(2) + ", and Rollcall needs Java 8.");
    }
  }

  private Optional<String> loadInto(Object jvm, File jar, String arguments)
      throws ReflectiveOperationException {
    try {
      api.getMethod("loadAgent", String.class, String.class).invoke(jvm, jar.getPath(), arguments);
      return Optional.empty();
    } catch (InvocationTargetException complaint) {
      String cause = Words.cause(complaint);
      if (cause.contains("EnableDynamicAgentLoading")) {
        throw forbids("-XX:-EnableDynamicAgentLoading");
      }
      return Optional.of(cause);
    }
  }

  private <T> T attempt(Callable<T> work) {
    try {
      return new Worker("rollcall-attach").call(work, TIMEOUT_MILLIS);
    } catch (TimeoutException hung) {
      throw new CommandFailure("Process " + pid + " did not answer within a minute.", hung);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof CommandFailure) {
        throw (CommandFailure) failure.getCause();
      }
      String cause = Words.cause(failure);
      throw cause.contains("does not support the attach mechanism")
          ? forbids("-XX:+DisableAttachMechanism")
          : new CommandFailure("Cannot attach to process " + pid + " (" + cause + ").", failure);
    }
  }

  private CommandFailure forbids(String option) {
    return new CommandFailure(
        "Process " + pid + " forbids attaching (" + option + "); " + RESTART + ".");
  }
}
