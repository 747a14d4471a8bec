package dev.rollcall;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of packages in {@code docs/how-it-works.md}, enforced. */
class PackageRulesTest {
  private static final JavaClasses AGENT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.rollcall");

  @ParameterizedTest
  @CsvSource({
    "settings, ''",
    "model, ''",
    "boot, settings",
    "reflect, model",
    "findings, model reflect",
    "rules, model settings findings",
    "ledger, model settings findings worker zookeeper org.apache.curator org.apache.zookeeper",
    "cluster, model settings findings reflect files worker zookeeper org.apache.zookeeper org.apache.kafka com.fasterxml.jackson",
    "watch, boot model settings findings rules cluster ledger worker",
    "spark, model settings findings rules cluster reflect watch",
    "consumer, model settings findings rules cluster reflect watch",
    "hooks, boot settings findings sinks watch spark consumer net.bytebuddy"
  })
  void aPackageUsesOnlyWhatItMay(String name, String mayUse) {
    String[] allowed =
        Stream.of((name + " " + mayUse + " java. javax. org.jspecify").split(" +"))
            .map(
                other ->
                    other.contains(".") ? other.replaceAll("\\.$", "") : "dev.rollcall." + other)
            .map(other -> other + "..")
            .toArray(String[]::new);

    classes()
        .that()
        .resideInAPackage("dev.rollcall." + name)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(AGENT);
  }

  @Test
  void rulesArePure() {
    noClasses()
        .that()
        .resideInAPackage("dev.rollcall.rules")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "java.io..", "java.nio..", "java.net..", "java.time..", "java.lang.reflect..")
        .check(AGENT);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.rollcall.(*)..").should().beFreeOfCycles().check(AGENT);
  }
}
