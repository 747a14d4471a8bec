package dev.rollcall.boot;

import dev.rollcall.boot.settings.Mode;
import dev.rollcall.boot.settings.SettingSources;
import dev.rollcall.boot.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Starts the agent once per JVM, and holds its settings. */
public final class Launcher {
  private static final Map<String, String> GIVEN = new TreeMap<>();
  private static volatile Settings settings = Settings.defaults();
  private static boolean started;
  private static long replayAttachedAt;
  private static @Nullable NameFilter filter;

  private Launcher() {}

  /** The settings in force. A later attach replaces them. */
  public static Settings settings() {
    return settings;
  }

  /** This release's version. */
  public static String version() {
    String version = Launcher.class.getPackage().getImplementationVersion();
    return version == null ? versionInJar() : version;
  }

  /** The agent's own file. */
  public static File jar() throws IOException {
    return PrivateLoader.jarFile();
  }

  /** The classes of an unpacked copy have no manifest. */
  private static String versionInJar() {
    try (JarFile jar = new JarFile(jar())) {
      Manifest manifest = jar.getManifest();
      String version =
          manifest == null ? null : manifest.getMainAttributes().getValue("Implementation-Version");
      return version == null ? "(unpackaged)" : version;
    } catch (IOException noJar) {
      return "(unpackaged)";
    }
  }

  static synchronized void start(String arguments, Instrumentation jvm, boolean late) {
    if (started && !late) {
      return;
    }
    Map<String, String> passed = SettingSources.fromArguments(arguments);
    String replyTo = late ? passed.remove(Engine.REPLY_ARGUMENT) : null;
    if (!started) {
      GIVEN.putAll(passed);
      GIVEN.putAll(SettingSources.fromProperties(System.getProperties()));
    }
    if (late) {
      // The operator who attaches now knows better than the command line of months ago.
      GIVEN.putAll(passed);
      replayAttachedAt =
          passed.containsKey("replay") ? System.currentTimeMillis() : replayAttachedAt;
    }
    started = true;
    settings = new Settings(GIVEN, replayAttachedAt);
    announce();
    if (late) {
      Engines.get().attached(replyTo, passed.containsKey("replay"));
    }
    if (filter == null && settings.mode() != Mode.OFF) {
      filter = new NameFilter();
      jvm.addTransformer(filter, true);
      weaveLoadedClasses(jvm);
    }
  }

  static void runCommandLine(String[] arguments) throws IOException, ReflectiveOperationException {
    ClassLoader loader = PrivateLoader.open();
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass("dev.rollcall.cli.Main")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
  }

  private static void announce() {
    System.err.println("Rollcall " + version() + " mode=" + settings.mode().keyword());
    for (String problem : settings.warnings()) {
      StandardError.warn(problem);
    }
  }

  /** Even at the start there may be some: an earlier agent can have loaded them. */
  private static void weaveLoadedClasses(Instrumentation jvm) {
    for (Class<?> type : jvm.getAllLoadedClasses()) {
      // Skipping the JDK's classes keeps this quick.
      if (type.getClassLoader() != null && Target.named(type.getName().replace('.', '/')) != null) {
        try {
          jvm.retransformClasses(type);
        } catch (UnmodifiableClassException | RuntimeException | LinkageError refusal) {
          Engines.get().leftAlone(type.getName(), refusal.toString());
        }
      }
    }
  }
}
