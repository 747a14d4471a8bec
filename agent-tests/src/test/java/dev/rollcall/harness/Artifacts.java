package dev.rollcall.harness;

import static dev.rollcall.harness.Unchecked.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Class paths from Maven coordinates. Maven itself resolves them, so mirrors, proxies and
 * credentials work as they do for the build. Each answer is cached for as long as its jars exist.
 */
public final class Artifacts {
  private static final String BUILD_CLASSPATH =
      "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath";

  private Artifacts() {}

  /** The jars of {@code group:artifact:version[:classifier]} coordinates, with dependencies. */
  public static List<Path> resolve(List<String> coordinates) {
    String name = UUID.nameUUIDFromBytes(coordinates.toString().getBytes(UTF_8)).toString();
    Path cached = Project.CACHE.resolve("classpaths").resolve(name);
    if (!isUsable(cached)) {
      // One Maven at a time, but a download must not hold up a scenario that is under way.
      synchronized (Artifacts.class) {
        if (!isUsable(cached)) {
          Unchecked.run(() -> askMaven(coordinates, cached));
        }
      }
    }
    return read(cached);
  }

  /** The one jar of these coordinates, without its dependencies. */
  public static Path jar(String coordinates) {
    return resolve(List.of(coordinates)).get(0);
  }

  public static String classPath(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator));
  }

  private static boolean isUsable(Path cached) {
    return Files.exists(cached) && read(cached).stream().allMatch(Files::exists);
  }

  private static List<Path> read(Path file) {
    return Stream.of(unchecked(() -> Files.readString(file)).split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  private static void askMaven(List<String> coordinates, Path cached) throws IOException {
    System.err.println("Resolving " + String.join(" ", coordinates));
    Path folder =
        Files.createTempDirectory(Files.createDirectories(cached.getParent()), "resolving");
    Files.writeString(folder.resolve("pom.xml"), pom(coordinates));
    Child maven =
        Maven.start(
            folder.resolve("maven.log"),
            Map.of(),
            BUILD_CLASSPATH,
            "-Dmdep.outputFile=classpath",
            "-DincludeScope=runtime");
    if (maven.awaitExit(Duration.ofMinutes(30)) != 0) {
      throw maven.failure("Could not resolve " + coordinates);
    }
    Files.move(folder.resolve("classpath"), cached, StandardCopyOption.ATOMIC_MOVE);
    Project.delete(folder);
  }

  private static String pom(List<String> coordinates) {
    String dependency =
        """
        <dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
        <classifier>%s</classifier></dependency>
        """;
    return """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>dev.rollcall</groupId><artifactId>stack</artifactId><version>1</version>
        <dependencies>%s</dependencies></project>
        """
        .formatted(
            coordinates.stream()
                .map(each -> dependency.formatted((Object[]) (each + ":").split(":", -1)))
                .collect(Collectors.joining()));
  }
}
