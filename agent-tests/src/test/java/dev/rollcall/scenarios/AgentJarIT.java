package dev.rollcall.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.harness.Project;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

/** What the jar puts on a job's class path, and what it says about the libraries in it. */
class AgentJarIT {
  @Test
  void jobSeesOnlyTheAgentsOwnClasses() throws IOException {
    assertThat(entries())
        .filteredOn(name -> name.endsWith(".class"))
        .isNotEmpty()
        .allMatch(name -> name.startsWith("dev/rollcall/"));
  }

  @Test
  void theDirectoryThatEveryJvmReadsIsShort() throws IOException {
    assertThat(entries()).hasSizeLessThan(100);
  }

  @Test
  void jobSeesNoServiceAndNoResourceOfALibrary() throws IOException {
    assertThat(entries())
        .noneMatch(
            name ->
                name.matches(
                    "(META-INF/(services|versions)|kafka|org|net|common)/.+|log4j.*|logback.*"));
  }

  @Test
  void keepsTheLicencesAndNoticesOfItsLibraries() throws IOException {
    List<String> legal =
        entries().stream()
            .map(name -> name.toLowerCase(Locale.ROOT))
            .filter(name -> name.matches(".*(licen[cs]e|notice).*"))
            .toList();

    for (String library : List.of("byte-buddy", "kafka", "curator", "zookeeper", "slf4j")) {
      assertThat(legal).as(library).anyMatch(name -> name.contains(library));
    }
    // Its jar has no such file, and its licence is the agent's own.
    try (JarFile jar = new JarFile(Project.agentJar().toFile())) {
      assertThat(jar.getInputStream(jar.getEntry("META-INF/licenses/rollcall/NOTICE")))
          .asString(UTF_8)
          .contains("picocli");
    }
  }

  private static List<String> entries() throws IOException {
    try (JarFile jar = new JarFile(Project.agentJar().toFile())) {
      return jar.stream().filter(entry -> !entry.isDirectory()).map(JarEntry::getName).toList();
    }
  }
}
