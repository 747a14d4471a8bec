package dev.rollcall.harness;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the Maven of this build, with its settings and its local repository. */
public final class Maven {
  private Maven() {}

  /** Starts it in the log's folder. */
  public static Child start(Path log, Map<String, String> environment, String... arguments) {
    String home = System.getProperty("maven.home");
    List<String> command = new ArrayList<>(List.of(home == null ? "mvn" : home + "/bin/mvn", "-B"));
    command.addAll(List.of(arguments));
    Optional.ofNullable(System.getProperty("maven.repo.local"))
        .ifPresent(path -> command.add("-Dmaven.repo.local=" + path));
    Optional.ofNullable(System.getProperty("maven.settings"))
        .filter(path -> new File(path).isFile())
        .ifPresent(path -> command.addAll(List.of("--settings", path)));
    Map<String, String> variables = new HashMap<>(environment);
    variables.put(
        "MAVEN_OPTS", System.getenv().getOrDefault("MAVEN_OPTS", "") + " -XX:TieredStopAtLevel=1");
    return new Child(command, variables, log);
  }
}
