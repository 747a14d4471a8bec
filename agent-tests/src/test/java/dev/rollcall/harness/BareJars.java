package dev.rollcall.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The jars of every {@link Library}, without their dependencies. One Maven run fetches them all.
 */
public final class BareJars {
  private static final String COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy";
  private static final Path FOLDER = Project.CACHE.resolve("jars");

  private BareJars() {}

  public static synchronized List<Path> of(Library library, String release) {
    List<Path> jars = library.coordinates(release).stream().map(BareJars::file).toList();
    if (!jars.stream().allMatch(Files::exists)) {
      Unchecked.run(BareJars::fetchMissing);
    }
    return jars;
  }

  private static Path file(String coordinates) {
    return FOLDER.resolve(coordinates.replaceAll(".*:(.*):(.*)", "$1-$2.jar"));
  }

  private static void fetchMissing() throws IOException {
    List<String> missing =
        Stream.of(Library.values())
            .flatMap(library -> library.releases().stream().map(library::coordinates))
            .flatMap(List::stream)
            .filter(coordinates -> !Files.exists(file(coordinates)))
            .toList();
    System.err.println("Fetching " + missing.size() + " jars");
    Path folder = Files.createTempDirectory(Files.createDirectories(FOLDER), "fetching");
    Files.writeString(folder.resolve("pom.xml"), pom(missing));
    Child maven = Maven.start(folder.resolve("maven.log"), Map.of(), COPY, "-DoutputDirectory=.");
    if (maven.awaitExit(Duration.ofMinutes(30)) != 0) {
      throw maven.failure("Could not fetch the libraries' releases");
    }
    for (String coordinates : missing) {
      Path jar = file(coordinates);
      Files.move(folder.resolve(jar.getFileName()), jar, StandardCopyOption.ATOMIC_MOVE);
    }
    Project.delete(folder);
  }

  private static String pom(List<String> coordinates) {
    String item =
        """
        <artifactItem><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>
        </artifactItem>
        """;
    return """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>dev.rollcall</groupId><artifactId>releases</artifactId><version>1</version>
        <build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId>
        <configuration><artifactItems>%s</artifactItems></configuration>
        </plugin></plugins></build></project>
        """
        .formatted(
            coordinates.stream()
                .map(each -> item.formatted((Object[]) each.split(":", -1)))
                .collect(Collectors.joining()));
  }
}
