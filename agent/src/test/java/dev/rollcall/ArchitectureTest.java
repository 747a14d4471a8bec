package dev.rollcall;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasOwner;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.rollcall.core.reader.ReaderType;
import dev.rollcall.model.findings.FindingSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Date;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The picture of the modules in {@code docs/how-it-works.md}, enforced. */
class ArchitectureTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(
              place -> !place.contains("/test-classes/") && !place.contains("-tests.jar"))
          .importPackages("dev.rollcall");

  @ParameterizedTest
  @CsvSource({
    "boot, ''",
    "model, boot com.fasterxml.jackson",
    "core, boot model",
    "support, boot model org.apache.commons.io org.apache.curator org.apache.zookeeper",
    "kafka, boot model support com.fasterxml.jackson org.apache.kafka org.apache.zookeeper",
    "store, boot model support com.fasterxml.jackson org.apache.zookeeper",
    "readers, boot model support core kafka store net.bytebuddy",
    "cli, boot model support core kafka store com.fasterxml.jackson com.github.mustachejava net.bytebuddy.agent org.apache.commons.csv org.apache.commons.io picocli."
  })
  void aModuleUsesOnlyWhatItMay(String module, String mayUse) {
    String[] allowed =
        Stream.of((module + " " + mayUse + " java. javax. org.jspecify").split(" +"))
            .map(
                other ->
                    other.contains(".") ? other.replaceAll("\\.$", "") : "dev.rollcall." + other)
            .map(other -> other + "..")
            .toArray(String[]::new);

    classes()
        .that()
        .resideInAPackage("dev.rollcall." + module + "..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(AGENT);
  }

  @Test
  void packagesFormNoCircle() {
    slices().matching("dev.rollcall.(**)").should().beFreeOfCycles().check(AGENT);
  }

  /** A nested class counts as the class around it. */
  @Test
  void noCircleHasMoreThanSixClasses() {
    Map<String, Set<String>> uses = new HashMap<>();
    for (JavaClass type : AGENT) {
      Set<String> used = uses.computeIfAbsent(topLevel(type), name -> new TreeSet<>());
      type.getDirectDependenciesFromSelf().forEach(use -> used.add(topLevel(use.getTargetClass())));
    }
    Map<String, Set<String>> reaches = new HashMap<>();
    uses.keySet().forEach(type -> reaches.put(type, reachedFrom(type, uses)));

    Stream<List<String>> circles =
        uses.keySet().stream()
            .map(
                type ->
                    reaches.get(type).stream()
                        .filter(other -> reaches.get(other).contains(type))
                        .toList());

    assertThat(uses).hasSizeGreaterThan(100);
    assertThat(circles.filter(circle -> circle.size() > 6).distinct()).isEmpty();
  }

  private static String topLevel(JavaClass type) {
    return type.getBaseComponentType().getName().replaceAll("\\$.*", "");
  }

  private static Set<String> reachedFrom(String start, Map<String, Set<String>> uses) {
    Set<String> reached = new TreeSet<>();
    Deque<String> next = new ArrayDeque<>(uses.get(start));
    while (!next.isEmpty()) {
      String type = next.pop();
      if (uses.containsKey(type) && reached.add(type)) {
        next.addAll(uses.get(type));
      }
    }
    return reached;
  }

  @Test
  void theCoreHasNoThreadClockOrInputAndOutput() {
    noClasses()
        .that()
        .resideInAnyPackage("dev.rollcall.core..", "dev.rollcall.model")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..",
            "java.nio..",
            "java.net..",
            "java.time..",
            "java.lang.reflect..",
            "java.lang.ref..",
            "java.util.concurrent..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(
            Thread.class,
            ThreadLocal.class,
            System.class,
            Runtime.class,
            Date.class,
            java.util.Timer.class,
            Random.class,
            FindingSink.class)
        .check(AGENT);
  }

  /** ArchUnit does not see a synchronized block. */
  @Test
  void theCoreHasNoLock() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("core/src/main/java"))) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file -> assertThat(file).content().doesNotContain("synchronized", "volatile"));
    }
  }

  @Test
  void theCoreAsksWhatAReaderCanDoAndNeverForItsType() {
    noClasses()
        .that()
        .resideInAPackage("dev.rollcall.core..")
        .and()
        .doNotBelongToAnyOf(ReaderType.class)
        .and()
        .haveNameNotMatching(".*Findings(\\$.*)?")
        .should()
        .accessFieldWhere(
            JavaAccess.Predicates.target(
                HasOwner.Predicates.With.owner(
                    JavaClass.Predicates.equivalentTo(ReaderType.class))))
        .check(AGENT);
  }
}
