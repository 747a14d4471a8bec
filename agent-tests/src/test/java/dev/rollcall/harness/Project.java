package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;

import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Where things are: the checkout, what the build made, and the cache that outlives it. */
public final class Project {
  public static final Path ROOT = root();
  public static final Path CACHE = Path.of(System.getProperty("user.home"), ".cache", "rollcall");

  private Project() {}

  public static Path agentJar() {
    return built("agent/target/rollcall.jar");
  }

  public static Path built(String path) {
    Path file = ROOT.resolve(path);
    if (!Files.exists(file)) {
      throw new IllegalStateException(path + " is missing. Run `mvn package` in " + ROOT);
    }
    return file;
  }

  /** An empty folder under {@code target/scenarios}, kept after the run for its logs. */
  static Path emptyFolder(String name) {
    Path folder = ROOT.resolve("agent-tests/target/scenarios").resolve(name);
    delete(folder);
    return unchecked(() -> Files.createDirectories(folder));
  }

  static void delete(Path folder) {
    if (Files.exists(folder)) {
      try (Stream<Path> files = unchecked(() -> Files.walk(folder))) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  static Path resource(String name) {
    return built("agent-tests/target/test-classes/" + name);
  }

  private static Path root() {
    URL testClasses = Project.class.getProtectionDomain().getCodeSource().getLocation();
    return Path.of(unchecked(testClasses::toURI)).resolve("../../..").normalize();
  }
}
