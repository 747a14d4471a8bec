package dev.rollcall.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The Java versions that stacks run on. */
public enum Jdk {
  JAVA_7(7),
  JAVA_8(8),
  JAVA_17(17),
  JAVA_25(25),
  /** The one that runs the build: 17 or newer. */
  CURRENT(Runtime.version().feature());

  static final List<String> SHORT_LIVED =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.net.preferIPv4Stack=true");

  private final int version;
  private Path home;

  Jdk(int version) {
    this.version = version;
  }

  public int version() {
    return version;
  }

  /** Finds or installs this JDK. */
  public synchronized Path home() {
    if (home == null) {
      home = JdkFinder.findOrInstall(version).orElseThrow(this::missing);
    }
    return home;
  }

  public Path java() {
    return home().resolve("bin/java");
  }

  /** The start of a command line, with the options that make a short-lived JVM cheap. */
  public List<String> command(String heap) {
    List<String> command = new ArrayList<>(List.of(java().toString(), "-Xmx" + heap));
    command.addAll(SHORT_LIVED);
    return command;
  }

  private SetUp.MissingProgram missing() {
    return new SetUp.MissingProgram(
        ("The scenarios need JDK %1$d. Set JAVA%1$d_HOME to one, or put micromamba or conda on the"
                + " PATH and they install it.")
            .formatted(version));
  }
}
